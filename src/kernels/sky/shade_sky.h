// Skies with clouds or an HDR image. Each is evaluated for the sky's pixels, and for the reflected environment map.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/environment_map.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/view.h"

namespace spindrift {

struct CloudySky {
  Sky clear;
  Clouds clouds;
  Fog fog;

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(const Vec3<F>& direction, float pixel_angle) const {
    constexpr float kHorizonBand = 0.12f;  // the sine of elevation below which overcast closes all gaps; taste
    const CloudSample<F> view = clouds.march(direction, pixel_angle);
    // Under overcast, the air is lit by the cloud deck, and not by the sun.
    const Vec3<F> airlight = mix(clear.clear_radiance(direction),
                                 fog.over(clouds.light.deck * overcast_gradient(max(direction.y, 0.0f)), direction.y),
                                 clouds.light.overcast);
    const Vec3<F> behind = mix(clear.radiance_with_sun(direction, pixel_angle), airlight,
                               smoothstep(kHorizonBand, 0.0f, direction.y) * clouds.light.overcast);
    return view.radiance + airlight * view.airlight_weight + behind * view.transmittance;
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

// Adds to the pixels that shading left black.
template <class Source>
struct ShadeSky {
  Source source;
  const int* visibility;
  View view;
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const MaskOf<F> shows_sky = load(at, row_of(visibility, at.y, film.rect.width)) == kSkyId;
    if (!any(shows_sky)) return;
    const Vec3<F> radiance = source.radiance(view.ray_through(view.film_position(at)), 1.0f / view.projection.scale);
    film.add(at, select(shows_sky, radiance, Vec3<F>{}));
  }
};

}  // namespace spindrift
