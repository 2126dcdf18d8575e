// Resolves the film into the output image: edge antialiasing, bloom, exposure and the display transform.
#pragma once

#include "kernels/device/kernel.h"
#include "kernels/film/bloom.h"
#include "kernels/film/display.h"
#include "kernels/film/edge_blend.h"
#include "kernels/film/film.h"
#include "kernels/film/grade.h"
#include "kernels/film/halation.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/film/skyline.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// From the film's colour to that of linear output, by rows.
struct ColourMatrix {
  Vec3f red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1};

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> operator()(const Vec3<F>& light) const {
    return {dot(light, red), dot(light, green), dot(light, blue)};
  }
};

struct ResolveFilm {
  Film film;
  FilmLayers layers;
  PixelRect rect;  // of the image, within the film's
  bool antialiases_edges;
  Skyline skyline;
  BloomLevel bloom_image;  // half the size of the image
  float bloom;             // the fraction of light that goes into it
  float exposure;          // for a display
  ColourMatrix to_linear;
  Vec3f glint_colour;  // with a red of 1
  ToneCurve tone_curve;
  Grade grade;
  OutputImage image;
  bool wraps = false;            // whether the picture's left and right edges meet
  Vec2<int> window_corner = {};  // of the picture within the canvas, from which grain and dither count

  [[nodiscard]] KERNEL_FN Extent extent() const { return {rect.width, rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> out) const {
    const Items<F> at{out.x + rect.x - film.rect.x, out.y + rect.y - film.rect.y, out.count};
    Vec3<F> light = film.light(at);  // premultiplied by alpha
    F cover = film.alpha(at);
    const EdgeBlend<F> edge = antialiases_edges ? edge_blend(film, skyline, exposure, at, light) : EdgeBlend<F>{};
    const bool is_blended = any(edge.share > 0.0f);
    const Items<F> up{at.x, max(at.y - 1, 0), at.count};
    const Items<F> down{at.x, min(at.y + 1, film.rect.height - 1), at.count};
    if (is_blended) {
      light = mix(light, select(edge.is_up, film.light(up), film.light(down)), edge.share);
      cover = mix(cover, select(edge.is_up, film.alpha(up), film.alpha(down)), edge.share);
    }
    const int y = out.y + rect.y;
    if (bloom > 0) {
      const auto bloom_at = [&](int plane) {
        return bloom_image.upsampled(plane, Items<F>{out.x + rect.x, y, out.count}, wraps);
      };
      light = mix(light, Vec3<F>{bloom_at(0), bloom_at(1), bloom_at(2)}, bloom);
    }
    if (image.layout.format == PixelFormat::kLinear) {
      image.store_vector(out, 0, to_linear(light));
      store(out, image.words(out.y, 3), cover);
      store_layers(out, [&](int plane) KERNEL_INLINE {
        const auto read = [&](Items<F> from) { return load(from, layers.row(plane, from.y)); };
        return is_blended ? mix(read(at), select(edge.is_up, read(up), read(down)), edge.share) : read(at);
      });
      return;
    }
    constexpr float kHalationStart = 2.0f;  // of exposed radiance, about where the tone curve ends; taste
    if (!film.is_sky_clear) light = light + glint_colour * halation(film, at, kHalationStart / exposure);
    const IntOf<F> alpha = round_to_int(cover * 255.0f);
    // Eight-bit output has straight alpha. The floor only guards lanes whose alpha rounds to zero.
    const F gain = film.has_alpha ? select(alpha > 0, reciprocal(max(cover, 1e-3f)), F(0.0f)) : F(1.0f);
    const IntOf<F> rgb = display_bytes(light * (gain * exposure), tone_curve, columns(out) + (rect.x - window_corner.x),
                                       y - window_corner.y, grade);
    if (image.layout.format == PixelFormat::kRgb) {
      store_rgb(out, image.row(out.y), rgb);
    } else {
      store(out, image.words(out.y), float_from_bits(rgb | alpha << 24));
    }
  }

 private:
  // `read` takes a plane of the layers.
  template <class F, class Read>
  KERNEL_FN void store_layers(Items<F> out, const Read& read) const {
    if (layers.planes == nullptr) return;
    int channel = image.layout.first_channel(Aov::kReflection);
    KERNEL_NO_UNROLL
    for (int plane = 0; plane < layers.light_planes; plane += 3) {
      if (!image.layout.has(static_cast<Aov>(static_cast<int>(Aov::kReflection) + plane / 3))) continue;
      image.store_vector(out, channel, to_linear(Vec3<F>{read(plane), read(plane + 1), read(plane + 2)}));
      channel += 3;
    }
    KERNEL_NO_UNROLL
    for (int matte = 0; matte < layers.matte_count; ++matte)
      store(out, image.words(out.y, channel + matte), min(read(layers.light_planes + matte), 1.0f));
  }
};

template <>
inline constexpr Extent kCpuTaskItems<ResolveFilm> = kStreamingTaskItems;

}  // namespace spindrift
