// Skies with clouds or an HDR image. Each is evaluated for the sky's pixels, and for the reflected environment map.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/environment_map.h"
#include "kernels/sky/panorama.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/view.h"
#include "kernels/texture/table.h"

namespace spindrift {

struct CloudySky {
  Sky clear;
  Clouds clouds;
  Fog fog;

  // The radiance without the sun's disc, then the fraction of the disc that shows.
  template <class F>
  [[nodiscard]] KERNEL_FN Quad<F> backdrop(const Vec3<F>& direction, float pixel_angle) const {
    constexpr float kHorizonBand = 0.12f;  // the sine of elevation below which overcast closes all gaps; taste
    const CloudSample<F> view = clouds.march(direction, pixel_angle);
    const Vec3<F> clear_sky = clear.clear_radiance(direction);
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
  Panorama panorama;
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

// Clouds are foreshortened, so they have far less detail along a row than down a column. They are marched in the whole
// image's even columns alone, and interpolated between those.
struct CloudBackdrop {
  Quad<float>* samples;  // of CloudySky::backdrop; unset where no pixel needs them
  const int* visibility;
  View view;

  // With one more on the left and two on the right, for the interpolation.
  static KERNEL_FN Extent extent_of(const PixelRect& rect) { return {rect.width / 2 + 4, rect.height}; }
  [[nodiscard]] KERNEL_FN const PixelRect& rect() const { return view.projection.rect; }
  [[nodiscard]] KERNEL_FN int first_column() const { return (rect().x & ~1) - 2; }
  [[nodiscard]] KERNEL_FN Quad<float>* row(int y) const { return row_of(samples, y, extent_of(rect()).width); }
};

struct MarchClouds {
  CloudySky sky;
  CloudBackdrop out;

  [[nodiscard]] KERNEL_FN Extent extent() const { return CloudBackdrop::extent_of(out.rect()); }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const PixelRect& rect = out.rect();
    const IntOf<F> x = (columns(at) << 1) + out.first_column();
    const auto shows_sky = [&](int right) {
      return gather(row_of(out.visibility, at.y, rect.width), clamp(x + (right - rect.x), 0, rect.width - 1)) == kSkyId;
    };
    if (!any(shows_sky(0)) && !any(shows_sky(-1) || shows_sky(1) || shows_sky(-3) || shows_sky(3))) return;
    const Vec3<F> ray = out.view.ray_through(out.view.film_position(Vec2<F>{to_float(x), to_float(at.y + rect.y)}));
    store(at, out.row(at.y), sky.backdrop(ray, 1.0f / out.view.projection.scale));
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
    const IntOf<F> x = columns(at) + (backdrop.rect().x - backdrop.first_column());
    const IntOf<F> odd = x & 1;
    // A Catmull-Rom spline at its midpoint. In an even column, all four are the pixel's own sample.
    const auto sample = [&](int step) { return gather(backdrop.row(at.y), (x >> 1) + odd * step); };
    const Quad<F> inner = mix(sample(0), sample(1), F(0.5f));
    const Quad<F> value = mix(inner, mix(sample(-1), sample(2), F(0.5f)), F(-0.125f));
    const View& view = backdrop.view;
    const Vec3<F> sun = sky.sun_radiance(view.ray_through(view.film_position(at)), 1.0f / view.projection.scale);
    // The spline may undershoot beside a bright edge.
    const Vec3<F> radiance{max(value.x, 0.5f * inner.x), max(value.y, 0.5f * inner.y), max(value.z, 0.5f * inner.z)};
    film.add(at, select(shows_sky, radiance + sun * inner.w, Vec3<F>{}));
  }
};

}  // namespace spindrift
