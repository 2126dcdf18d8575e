// The light of white water in the air.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/phase_function.h"
#include "kernels/math/vector.h"
#include "kernels/sky/sky_map.h"
#include "kernels/spray/fragments.h"
#include "kernels/surface/view.h"

namespace spindrift {

template <class F>
struct Veil {
  Vec3<F> radiance;  // premultiplied
  F opacity;

  [[nodiscard]] KERNEL_FN Veil over(const Veil& behind) const {
    return {radiance + behind.radiance * (1.0f - opacity), opacity + behind.opacity * (1.0f - opacity)};
  }
};

// All the mist and drops along a ray. The last three are means over its optical depth.
template <class F>
struct Mist {
  F optical_depth, sun, sky, air_transmittance;
};

// Spray too fine to fall, which thins exponentially with height.
struct SprayHaze {
  float extinction;    // 1/m at sea level; 0 for none
  float scale_height;  // m

  // Along a ray that starts at this height and rises by `sine`.
  template <class F>
  [[nodiscard]] KERNEL_FN F optical_depth(F height, F sine, F distance) const {
    const F from = max(height, 0.0f) * (1 / scale_height);
    const F to = max(height + sine * distance, 0.0f) * (1 / scale_height);
    const F span = max(abs(to - from), 1e-2f);  // below which the quotient would cancel
    return extinction * distance * exp(-min(from, to)) * (1.0f - exp(-span)) * reciprocal(span);
  }
};

struct SprayLight {
  Sky sky;
  Vec3f skylight;  // irradiance
  float sunlit_fraction;
  Vec3f tint;  // of light that has come through the water
  SprayHaze haze;

  // `depth` is that of what lies behind, and is far below zero under water.
  template <class F>
  [[nodiscard]] KERNEL_FN Veil<F> veil(const View& view, const Vec2<F>& film, F depth, const LitLayer<F>& froth,
                                       F froth_depth, const Mist<F>& mist) const {
    const Vec3<F> direction = view.ray_through(film);
    const F per_depth = reciprocal(dot(direction, view.ahead));
    const Vec3<F> airlight = sky.airlight(direction);
    constexpr float kAsymmetry = 0.85f;  // measured: Mie theory, for drops much larger than light's wavelength
    const F forward = henyey_greenstein(dot(direction, sky.sun_direction), kAsymmetry);

    const F froth_distance = clamp(froth_depth, 0.0f, kFurthest) * per_depth;
    const Vec3<F> froth_airlight = airlight * froth.opacity;
    Veil<F> result{
        froth_airlight + (froth_radiance(froth) - froth_airlight) * exp(sky.air_extinction * -froth_distance),
        froth.opacity};
    if (haze.extinction > 0) {
      const F height =
          view.projection.is_perspective() ? F(view.eye.y) : view.eye.y + view.right.y * film.x + view.down.y * film.y;
      const auto haze_within = [&](F distance) {
        const F optical_depth = haze.optical_depth(height, direction.y, distance);
        const F opacity = select(optical_depth > 0.0f, 1.0f - exp(-optical_depth), F(0.0f));
        return Veil<F>{
            mix(mist_radiance(optical_depth, forward, F(sunlit_fraction), F(1.0f)), airlight, kHazeAirlight) * opacity,
            opacity};
      };
      const Veil<F> before = haze_within(froth_distance);
      result.radiance = result.radiance * (1.0f - before.opacity) + before.radiance * result.opacity;
      result = result.over(haze_within(clamp(depth, 0.0f, kFurthest) * per_depth));
    }
    const F opacity = select(mist.optical_depth > 0.0f, 1.0f - exp(-mist.optical_depth), F(0.0f));
    return Veil<F>{
        mix(airlight, mist_radiance(mist.optical_depth, forward, mist.sun, mist.sky), mist.air_transmittance) * opacity,
        opacity}
        .over(result);
  }

 private:
  static constexpr float kFurthest = 3e4f;      // m, past which the earth's curvature lifts a ray out of the haze
  static constexpr float kHazeAirlight = 0.4f;  // the share of the haze's light that is the horizon's; taste

  // Deep in a heap, the light has come through water.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> froth_radiance(const LitLayer<F>& froth) const {
    constexpr float kTinted = 0.1f, kWhite = 0.7f;  // shares of the sky; taste
    const F whiteness = smoothstep(kTinted, kWhite, froth.sky * reciprocal(max(froth.opacity, 1e-4f)));
    return (sky.sun_irradiance * froth.sun + skylight * froth.sky) * mix(tint, grey(1.0f), whiteness) * (1 / kPi);
  }

  // Thin spray scatters once, and mostly forward. Dense spray scatters many times, and is a matt white.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> mist_radiance(F optical_depth, F forward, F sun, F sky_share) const {
    // Taste: light from the side is what drops reflect, and what the foam below them sends up.
    constexpr float kSideways = 0.25f / kPi, kMatt = 0.7f / kPi, kForwardShare = 0.5f, kRescattering = 0.7f;
    const F once = exp(-kRescattering * optical_depth);
    return sky.sun_irradiance * (sun * mix(F(kMatt), kSideways + kForwardShare * forward, once)) +
           skylight * (sky_share * (1 / kPi));
  }
};

}  // namespace spindrift
