// Light within the water (Mobley 1994). Depths are below mean sea level.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/phase_function.h"
#include "kernels/math/vector.h"

namespace spindrift {

// What is seen through water fades out from this fraction of the greatest distance that is followed.
inline constexpr float kUnderwaterFadeStart = 0.8f;  // taste
// A floor on the sine of a refracted view ray's descent, which bounds its path to the seabed.
inline constexpr float kMinRefractedDescent = 0.2f;  // taste

struct WaterOptics {
  // Per metre. Most scattering is so nearly forward that it neither blurs an image nor dims the light.
  Vec3f extinction;           // of an image-forming beam
  Vec3f diffuse_attenuation;  // of irradiance
  Vec3f scattering;           // that deflects a ray enough to matter
  Vec3f sun_ray;              // unit, downward
  // Downwelling irradiance just under the surface.
  Vec3f sunlight, skylight;
  Vec3f upwelling;  // radiance there, from deep water

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sunlight_at(F depth) const {
    return sunlight * exp(diffuse_attenuation * (depth * (1 / sun_ray.y)));
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> skylight_at(F depth, const Vec3<F>& more = {}) const {
    return (skylight + more) * exp(diffuse_attenuation * (-kSkySecant * depth));
  }
  // Where the sunbeam that reaches a point entered the water.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> sun_entry_point(const Vec2<F>& position, F depth) const {
    return position + horizontal(sun_ray) * (depth * (1 / sun_ray.y));
  }

  // The in-scattering integral along a ray, in metres: each point is weighted by the light there and its transmittance.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> inscatter_length(F depth, F rise, F length) const {
    const F end_depth = max(depth - rise * length, 0.0f);
    const auto channel = [&](float beam, float diffuse) {
      const F near = depth * (kSkySecant * diffuse);
      const F far = length * beam + end_depth * (kSkySecant * diffuse);
      const F gap = max(abs(far - near), 0.01f);  // (1 - e^-x) / x would cancel below this
      return length * exp(-min(near, far)) * (1.0f - exp(-gap)) * reciprocal(gap);
    };
    return {channel(extinction.x, diffuse_attenuation.x), channel(extinction.y, diffuse_attenuation.y),
            channel(extinction.z, diffuse_attenuation.z)};
  }

  // Radiance in-scattered per metre just under the surface, looking along `direction`: from the sun, and diffuse light.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sun_inscatter(const Vec3<F>& direction) const {
    constexpr float kAsymmetry = 0.72f;  // taste
    return sunlight * scattering * (henyey_greenstein(-dot(direction, sun_ray), kAsymmetry) * (-1 / sun_ray.y));
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> diffuse_inscatter(const Vec3<F>& direction) const {
    constexpr float kAsymmetry = 0.55f;      // taste
    constexpr float kLevelUpwelling = 1.6f;  // the gain on upwelling radiance in a level view; taste
    return skylight * scattering * henyey_greenstein(direction.y, kAsymmetry) +
           upwelling * extinction * (kLevelUpwelling + direction.y);
  }

 private:
  static constexpr float kSkySecant = 1.2f;  // the mean secant of refracted skylight; taste
};

}  // namespace spindrift
