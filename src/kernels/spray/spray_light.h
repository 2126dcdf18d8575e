// The light of white water in the air.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/phase_function.h"
#include "kernels/math/vector.h"
#include "kernels/shading/lamps.h"
#include "kernels/sky/sky_map.h"
#include "kernels/spray/fragments.h"
#include "kernels/spray/rain_veils.h"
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
  RainVeils rain;
  Lamps lamps;

  // Whether any pixel may be veiled, even with no sprite on it.
  [[nodiscard]] KERNEL_FN bool fills_air() const { return haze.extinction > 0 || rain.noise != nullptr; }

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
    const F furthest = clamp(depth, 0.0f, kFurthest) * per_depth;
    LitByLamps<F> lit{};
    if (lamps.count > 0) lit = lamplight(view, direction, froth_distance, furthest);
    result.radiance = result.radiance + lit.froth * froth.sky;
    if (rain.noise != nullptr) {
      constexpr float kShade = 0.72f;  // of the horizon's light, since a shaft hangs under the darkest cloud; taste
      const F opacity = 1.0f - exp(-rain.optical_depth(view.eye, direction, furthest, sky.air_extinction.y));
      result = result.over({airlight * (kShade * opacity), opacity});
    }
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
      result = result.over(haze_within(min(furthest, kSeenOpticalDepth / sky.air_extinction.y)));
    }
    const F opacity = select(mist.optical_depth > 0.0f, 1.0f - exp(-mist.optical_depth), F(0.0f));
    return Veil<F>{mix(airlight, mist_radiance(mist.optical_depth, forward, mist.sun, mist.sky) + lit.mist,
                       mist.air_transmittance) *
                       opacity,
                   opacity}
        .over(result);
  }

 private:
  static constexpr float kFurthest = 3e4f;       // m, past which the earth's curvature lifts a ray out of the haze
  static constexpr float kSeenOpticalDepth = 3;  // of the air, past which it hides the haze too
  static constexpr float kHazeAirlight = 0.4f;   // the share of the haze's light that is the horizon's; taste

  template <class F>
  struct LitByLamps {
    Vec3<F> froth, mist;  // radiances
  };

  // Mist keeps no depth of its own. It is taken to lie where the ray comes nearest to each lamp, give or take.
  template <class F>
  [[nodiscard]] KERNEL_FN LitByLamps<F> lamplight(const View& view, const Vec3<F>& direction, F froth_distance,
                                                  F furthest) const {
    // Taste: radiances per unit of irradiance, and that uncertainty, in metres and as a share of the lamp's distance.
    constexpr float kOfFroth = 0.45f / kPi, kOfMist = 0.5f / kPi, kLeastSpread = 1.5f, kSpread = 0.12f;
    LitByLamps<F> sum{};
    KERNEL_NO_UNROLL
    for (int lamp = 0; lamp < lamps.count; ++lamp) {
      const Vec3f to_lamp = lamps.list[lamp].position - view.eye;
      const auto irradiance = [&](F distance, float spread) KERNEL_INLINE {
        return lamps.light_at(lamp, view.eye + direction * distance, spread).irradiance *
               exp(-lamps.extinction * distance);
      };
      sum.froth = sum.froth + irradiance(froth_distance, 0.1f) * kOfFroth;
      sum.mist = sum.mist + irradiance(clamp(dot(direction, to_lamp), 0.0f, furthest),
                                       square(kLeastSpread) + square(kSpread) * dot(to_lamp, to_lamp)) *
                                kOfMist;
    }
    return sum;
  }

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
