// Lambertian lighting of the ground: as land, and as the seabed under some depth of water.
#pragma once

#include "kernels/coast/ground_material.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/caustics.h"
#include "kernels/shading/water_optics.h"

namespace spindrift {

template <class F>
struct SeabedRadiance {
  Vec3<F> sharp;
  Vec3<F> blurred;  // with no caustics or relief
};

// Shares of the sunlight, from 0 to 1.
template <class F>
struct Sunlit {
  F past_all, past_clouds;
};

struct GroundLighting {
  GroundCover cover;
  Caustics caustics;
  WaterOptics optics;
  Vec3f sun_direction, sun_irradiance, sky_irradiance, cloud_glow;

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> land(const GroundMaterial<F>& material, const Sunlit<F>& sunlit) const {
    const Vec3<F> normal = normal_of(material.slope);
    const Vec3<F> sun = sun_irradiance * (sunlit.past_all * max(dot(normal, sun_direction), 0.0f));
    return (sun + (sky_irradiance + cloud_glow * (1.0f - sunlit.past_clouds)) * (0.5f + 0.5f * normal.y)) *
           material.albedo * (1 / kPi);
  }

  // Radiance within the water. `caustic_strength` is from 0 to 1.
  template <class F>
  [[nodiscard]] KERNEL_FN SeabedRadiance<F> bed(const WaveField& waves, const Vec2<F>& position, F height, F depth,
                                                F width, const Sunlit<F>& sunlit, F caustic_strength,
                                                const Vec2<F>& relief_slope = {}) const {
    const GroundMaterial<F> material = cover.at(waves.coast.ground, position, height, width);
    const Vec3<F> normal = normal_of(material.slope + relief_slope);
    constexpr float kSunBlur = 0.006f;       // m of blur per metre of depth, from the sun's angular size; taste
    constexpr float kScatteringLoss = 0.5f;  // of caustic contrast, per scattering length; taste
    const F pattern =
        caustics.light(waves, optics.sun_entry_point(position, depth), depth, max(width, kSunBlur * depth));
    const F caustic_gain =
        mix(F(1.0f), pattern, caustic_strength * exp(-luminance(optics.scattering) * kScatteringLoss * depth));
    const Vec3<F> sun = optics.sunlight_at(depth) * sunlit.past_all;
    const Vec3<F> sky = optics.skylight_at(depth, cloud_glow * (1.0f - sunlit.past_clouds));
    const Vec3<F> brdf = material.albedo * (1 / kPi);
    const F sun_cosine_ratio = max(dot(normal, optics.sun_ray) * (1 / optics.sun_ray.y), 0.0f);
    return {(sun * (sun_cosine_ratio * caustic_gain) + sky * (0.5f + 0.5f * normal.y)) * brdf, (sun + sky) * brdf};
  }
};

}  // namespace spindrift
