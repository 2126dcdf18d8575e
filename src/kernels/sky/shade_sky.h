// Skies with clouds, a moon or an HDR image. Each is evaluated for the sky's pixels, and for the reflected environment
// map.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/sky/cloud_layer.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/environment_map.h"
#include "kernels/sky/high_clouds.h"
#include "kernels/sky/panorama.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/view.h"
#include "kernels/texture/table.h"

namespace spindrift {

struct CloudySky {
  Sky clear;
  Clouds clouds;
  HighClouds high_clouds;
  Fog fog;
  Sky twilight;  // the sun's share of a moonlit sky; its map is null if there is none

  // The radiance without the sun's disc, then the fraction of the disc that shows.
  template <class F>
  [[nodiscard]] KERNEL_FN Quad<F> backdrop(const Vec3<F>& direction, float pixel_angle) const {
    constexpr float kHorizonBand = 0.12f;  // the sine of elevation below which overcast closes all gaps; taste
    CloudSample<F> view = clouds.march(direction, pixel_angle);
    high_clouds.add(view, clouds, direction, pixel_angle);
    Vec3<F> clear_sky = clear.clear_radiance(direction);
    if (twilight.map != nullptr) clear_sky = clear_sky + twilight.clear_radiance(direction);
    clear_sky = clear_sky * sunbeams(direction);
    // Under overcast, the air is lit by the cloud deck, and not by the sun.
    const Vec3<F> airlight =
        mix(clear_sky, fog.over(clouds.light.deck * overcast_gradient(max(direction.y, 0.0f)), direction.y),
            clouds.light.overcast);
    const F gap = view.transmittance * (1.0f - smoothstep(kHorizonBand, 0.0f, direction.y) * clouds.light.overcast);
    const Vec3<F> sum = view.radiance + airlight * (view.airlight_weight + view.transmittance - gap) + clear_sky * gap;
    return {sum.x, sum.y, sum.z, gap};
  }

  // For the environment map. The water has the sun as a light.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(const Vec3<F>& direction, float pixel_angle) const {
    return xyz(backdrop(direction, pixel_angle));
  }

 private:
  // Crepuscular rays: the share of the air's light that the low clouds' shadows leave. Samples lie on cylinders about
  // the sunbeam through the eye, so that the rays are straight.
  template <class F>
  [[nodiscard]] KERNEL_FN F sunbeams(const Vec3<F>& direction) const {
    // Taste: the cylinders, and the share of the light that a shadow takes.
    constexpr int kCylinders = 8;
    constexpr float kFirstRadius = 0.22f, kGrowth = 1.35f, kShadowLoss = 0.55f;  // the radius is in cloud bases
    constexpr float kUmbra = 700.0f, kLit = -400.0f;                             // m of cloud top
    const CloudLayer& layer = clouds.layer;
    const Vec3f& sun = clouds.light.sun_direction;
    if (layer.map == nullptr || layer.overcast == 1) return 1.0f;
    const F rise = max(direction.y, 0.0f);
    const F end = distance_to_height(rise, layer.base - clouds.eye.y);
    F distance = kFirstRadius * layer.base * rough_rsqrt(max(1.0f - square(dot(direction, sun)), 1e-4f));
    F near = 1.0f;  // the air's transmittance up to a sample
    F lost = 0.0f;
    KERNEL_NO_UNROLL
    for (int cylinder = 0; cylinder < kCylinders; ++cylinder, distance = distance * kGrowth) {
      const F far = exp(min(distance * (cylinder + 1 < kCylinders ? 1.16f : 3.0f), end) * -clouds.light.air_extinction);
      const Vec3<F> beam = layer.toward_sun(horizontal(direction) * distance + horizontal(clouds.eye),
                                            clouds.eye.y + rise * distance, sun);
      lost = lost + (near - far) * smoothstep(kLit, kUmbra, layer.column_at(beam).top);
      near = far;
    }
    // The air under the clouds gives only part of the sky's light.
    constexpr float kHigherAir = 0.12f;  // its optical depth, beside the rest; taste
    return 1.0f - kShadowLoss * clouds.light.beams * lost * rough_reciprocal(1.0f - near + kHigherAir);
  }
};

struct PanoramaInFog {
  Panorama panorama;
  Fog fog;

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(const Vec3<F>& direction, float pixel_angle) const {
    return fog.over(panorama.radiance(direction, pixel_angle), max(direction.y, 0.0f));
  }
};

template <class Source>
struct BakeEnvMap {
  Source source;
  Quad<float>* env_map;

  [[nodiscard]] static KERNEL_FN Extent extent() { return {kEnvMapWidth, kEnvMapHeight}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    store(at, row_of(env_map, at.y, kEnvMapWidth), as_quad(source.radiance(env_map_direction(at), kEnvMapTexelAngle)));
  }
};

// Adds a picture of the sky to the pixels that shading left black.
struct ShadePanorama {
  PanoramaInFog panorama;
  const int* visibility;
  View view;
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const MaskOf<F> shows_sky = load(at, row_of(visibility, at.y, film.rect.width)) == kSkyId;
    if (!any(shows_sky)) return;
    const Vec3<F> radiance = panorama.radiance(view.ray_through(view.film_position(at)), 1.0f / view.projection.scale);
    film.add(at, select(shows_sky, radiance, Vec3<F>{}));
  }
};

// Clouds are marched in the whole image's even columns alone, and interpolated between those. They are foreshortened,
// so they have more detail down a column, and only a large picture skips its odd rows too.
struct CloudBackdrop {
  static constexpr int kBorder = 3;  // pixels that the interpolation reads on each side

  Quad<float>* samples;  // of CloudySky::backdrop; unset where no pixel needs them
  const int* visibility;
  View view;
  bool skips_rows;

  static KERNEL_FN Extent extent_of(const PixelRect& rect) { return {rect.width / 2 + 4, rect.height + 2 * kBorder}; }
  [[nodiscard]] KERNEL_FN const PixelRect& rect() const { return view.projection.rect; }
  [[nodiscard]] KERNEL_FN int first_column() const { return (rect().x & ~1) - 2; }
  // `y` counts from the top of the rectangle.
  [[nodiscard]] KERNEL_FN Quad<float>* row(int y) const {
    return row_of(samples, y + kBorder, extent_of(rect()).width);
  }
  [[nodiscard]] KERNEL_FN bool is_marched(int y) const { return !skips_rows || ((rect().y + y) & 1) == 0; }

  // Whether any sky in this row of the rectangle is interpolated from these columns of samples.
  template <class F>
  [[nodiscard]] KERNEL_FN bool is_needed(Items<F> at, int y) const {
    if (y < 0 || y >= rect().height) return false;
    const int first = 2 * at.x + first_column() - rect().x;
    const int end = min(first + 2 * at.count + kBorder - 1, rect().width);
    const int count = min(at.count, rect().width);
    for (int x = max(first - kBorder, 0); x < end; x += count) {
      if (any(load(Items<F>{min(x, rect().width - count), y, count}, row_of(visibility, y, rect().width)) == kSkyId))
        return true;
    }
    return false;
  }

  // A Catmull-Rom spline at its midpoint. `sample` takes a step from -1 to 2.
  template <class Sample>
  static KERNEL_FN auto between(const Sample& sample) {
    const auto blend = [](auto before, auto left, auto right, auto after) {
      const auto inner = 0.5f * (left + right);
      return max(inner + 0.0625f * (2.0f * inner - before - after), 0.5f * inner);  // it may undershoot at an edge
    };
    const auto a = sample(-1);
    const auto b = sample(0);
    const auto c = sample(1);
    const auto d = sample(2);
    return decltype(a){blend(a.x, b.x, c.x, d.x), blend(a.y, b.y, c.y, d.y), blend(a.z, b.z, c.z, d.z),
                       0.5f * (b.w + c.w)};
  }

  // For pixels of the rectangle that show the sky.
  template <class F>
  [[nodiscard]] KERNEL_FN Quad<F> at(Items<F> pixels) const {
    const IntOf<F> x = columns(pixels) + (rect().x - first_column());
    const IntOf<F> odd = x & 1;
    // In an even column, all four are the pixel's own sample.
    return between([&](int step) { return gather(row(pixels.y), (x >> 1) + odd * step); });
  }
};

struct MarchClouds {
  CloudySky sky;
  CloudBackdrop out;

  [[nodiscard]] KERNEL_FN Extent extent() const { return CloudBackdrop::extent_of(out.rect()); }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int y = at.y - CloudBackdrop::kBorder;
    if (!out.is_marched(y)) return;
    bool is_needed = out.is_needed(at, y);
    for (int down = -3; down <= 3 && out.skips_rows && !is_needed; down += 2) is_needed = out.is_needed(at, y + down);
    if (!is_needed) return;
    const Vec2<F> pixel{to_float((columns(at) << 1) + out.first_column()), to_float(y + out.rect().y)};
    store(at, out.row(y),
          sky.backdrop(out.view.ray_through(out.view.film_position(pixel)), 1.0f / out.view.projection.scale));
  }
};

struct FillCloudRows {
  CloudBackdrop out;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {CloudBackdrop::extent_of(out.rect()).width, out.rect().height};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    if (out.is_marched(at.y) || !out.is_needed(at, at.y)) return;
    store(at, out.row(at.y), CloudBackdrop::between([&](int step) { return load(at, out.row(at.y + 2 * step - 1)); }));
  }
};

// Adds that backdrop and the sun to the pixels that shading left black.
struct ShadeClouds {
  Sky sky;
  CloudBackdrop backdrop;
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const MaskOf<F> shows_sky = load(at, row_of(backdrop.visibility, at.y, film.rect.width)) == kSkyId;
    if (!any(shows_sky)) return;
    const Quad<F> value = backdrop.at(at);
    const View& view = backdrop.view;
    const Vec3<F> sun = sky.sun_radiance(view.ray_through(view.film_position(at)), 1.0f / view.projection.scale);
    film.add(at, select(shows_sky, xyz(value) + sun * value.w, Vec3<F>{}));
  }
};

}  // namespace spindrift
