// Resolves the film into the output image: edge antialiasing, bloom, exposure and the display transform.
#pragma once

#include "kernels/device/kernel.h"
#include "kernels/film/bloom.h"
#include "kernels/film/display.h"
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

// How far antialiasing searches left and right along a silhouette.
inline constexpr int kEdgeSearchRadius = 4;  // pixels; taste
// It reads one row above and one below, and the skyline a little further.
inline constexpr int kEdgeSearchRows = 3;

// How much of the pixel above or below a pixel takes.
template <class F>
struct EdgeBlend {
  MaskOf<F> is_up;
  F share;
};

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
  Layers layers;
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
  bool wraps = false;  // whether the picture's left and right edges meet

  [[nodiscard]] KERNEL_FN Extent extent() const { return {rect.width, rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> out) const {
    const Items<F> at{out.x + rect.x - film.rect.x, out.y + rect.y - film.rect.y, out.count};
    Vec3<F> light = film.light(at);  // premultiplied by alpha
    F cover = film.alpha(at);
    const EdgeBlend<F> edge = antialiases_edges ? edge_at(at, light) : EdgeBlend<F>{};
    const bool is_blended = any(edge.share > 0.0f);
    const Items<F> up{at.x, max(at.y - 1, 0), at.count};
    const Items<F> down{at.x, min(at.y + 1, film.rect.height - 1), at.count};
    if (is_blended) {
      light = mix(light, select(edge.is_up, film.light(up), film.light(down)), edge.share);
      cover = mix(cover, select(edge.is_up, film.alpha(up), film.alpha(down)), edge.share);
    }
    const IntOf<F> x = columns(out) + rect.x;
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
    if (!film.has_alpha) light = light + glint_colour * halation(film, at, kHalationStart / exposure);
    const IntOf<F> alpha = round_to_int(cover * 255.0f);
    // Eight-bit output has straight alpha. The floor only guards lanes whose alpha rounds to zero.
    const F gain = film.has_alpha ? select(alpha > 0, reciprocal(max(cover, 1e-3f)), F(0.0f)) : F(1.0f);
    const IntOf<F> rgb = display_bytes(light * (gain * exposure), tone_curve, x, y, grade);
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

  template <class F>
  [[nodiscard]] KERNEL_FN F inverse_depth(Items<F> at, int right, int down) const {
    return film.beside(at, kInverseDepthPlane, right, down);
  }

  // Morphological antialiasing (after Reshetov 2009) for the sea's silhouettes, which are nearly horizontal. A pixel
  // blends with its neighbour across the edge, by the fraction of its nearby row that the neighbour's surface covers.
  template <class F>
  [[nodiscard]] KERNEL_FN EdgeBlend<F> edge_at(Items<F> at, const Vec3<F>& light) const {
    constexpr float kEdgeStart = 0.08f, kEdgeFull = 0.2f;  // relative second differences; taste
    const F own = inverse_depth(at, 0, 0);
    const F above = inverse_depth(at, 0, -1);
    const F below = inverse_depth(at, 0, 1);
    // Inverse depth is linear across a plane, so its second difference finds silhouettes. The epsilons are for the sky.
    const F curvature = abs(above + below - 2.0f * own) * reciprocal(max(max(own, 1e-20f), max(above, below)));
    const F strength =
        select(min(own, min(above, below)) < 0.0f, F(0.0f), smoothstep(kEdgeStart, kEdgeFull, curvature));
    const MaskOf<F> is_top = above == 0.0f && own > 0.0f;
    if (!any(strength > 0.0f || is_top)) return {};
    const MaskOf<F> is_over_top = own == 0.0f && above == 0.0f && below > 0.0f;
    const MaskOf<F> is_up = abs(above - own) > abs(below - own) || is_top;
    const F gap = select(is_up, above, below) - own;
    const F inverse_gap = gap * reciprocal(square(gap) + 1e-30f);
    F coverage = 0.0f;
    for (int right = -kEdgeSearchRadius; right <= kEdgeSearchRadius; ++right)
      coverage = coverage + saturate((inverse_depth(at, right, 0) - own) * inverse_gap);
    coverage = min(coverage * (1.0f / (2 * kEdgeSearchRadius + 1)), 0.5f) * strength;
    const Items<F> up{at.x, max(at.y - 1, 0), at.count};
    const Items<F> down{at.x, min(at.y + 1, film.rect.height - 1), at.count};
    const Vec3<F> other = select(is_up, film.light(up), film.light(down));
    // Tone-mapped weights, or one glint would whiten its neighbour. With alpha, the weight must be the true coverage.
    const F own_weight = (1.0f - coverage) * reciprocal(1.0f + luminance(light) * exposure);
    const F other_weight = coverage * reciprocal(1.0f + luminance(other) * exposure);
    F blend = film.has_alpha ? coverage : other_weight * reciprocal(own_weight + other_weight);
    // Where the skyline passes between this pixel's centre and the next, it gives the true coverage.
    if (skyline.heights != nullptr && any(is_top || is_over_top)) {
      const F drop = skyline.drop<F>(columns(at) + film.rect.x, at.y + film.rect.y);
      const F share = select(is_top, drop, 1.0f - drop);
      constexpr float kTolerance = 0.6f;  // pixels: a half, and what steps across the picture miss
      blend = select((is_top || is_over_top) && abs(share) < kTolerance, max(share, 0.0f), blend);
    }
    return {is_up, blend};
  }
};

template <>
inline constexpr Extent kCpuTaskItems<ResolveFilm> = kStreamingTaskItems;

}  // namespace spindrift
