// Lamps: points that shine evenly all round, through the air.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/trace.h"

namespace spindrift {

// Nothing this near a lamp hides it, so it may sit on a mast or in a fitting.
inline constexpr float kLampClearance = 0.2f;  // m; taste
inline constexpr float kLampRadius = 0.06f;    // m; taste

struct Lamp {
  Vec3f position;   // m from the anchor, lowered by the earth's curvature
  Vec3f intensity;  // the irradiance at one metre
};

template <class F>
struct Lamplight {
  Vec3<F> direction;  // unit, toward the lamp
  F distance;
  Vec3<F> irradiance;  // on a plane that faces it
};

struct Lamps {
  const Lamp* list;
  int count;
  float extinction;  // of the air, per metre

  // `spread` is the variance of the receiver's position, in m^2, which keeps a near lamp's light finite.
  template <class F>
  [[nodiscard]] KERNEL_FN Lamplight<F> light_at(int lamp, const Vec3<F>& position, Like<F> spread) const {
    const Vec3<F> offset = list[lamp].position - position;
    const F squared = dot(offset, offset);
    const F per_distance = rsqrt(squared + 1e-8f);
    const F distance = squared * per_distance;
    return {offset * per_distance, distance,
            list[lamp].intensity * (exp(-extinction * distance) * reciprocal(squared + spread + square(kLampRadius)))};
  }

  // The sum over all lamps of their irradiance, less the objects' shadows, times what `reflect` gives for a Lamplight.
  // No ray is traced for a radiance below `negligible`.
  template <class F, class Reflect>
  [[nodiscard]] KERNEL_FN Vec3<F> reflected(const Instances& instances, const Vec3<F>& position, Like<F> spread,
                                            float negligible, const Reflect& reflect) const {
    Vec3<F> sum{};
    KERNEL_NO_UNROLL
    for (int lamp = 0; lamp < count; ++lamp) {
      const Lamplight<F> light = light_at(lamp, position, spread);
      Vec3<F> radiance = light.irradiance * reflect(light);
      const F matters = saturate(luminance(radiance) * (1 / negligible) - 1.0f);
      if (instances.poses != nullptr && any(matters > 0.0f)) {
        const F length = select(matters > 0.0f, light.distance - kLampClearance, F(-1.0f));
        radiance =
            radiance *
            (1.0f - matters * trace<RayKind::kShadow>(instances, Ray<F>{position, light.direction}, length).found);
      }
      sum = sum + radiance;
    }
    return sum;
  }
};

// The radiance below which a lamp's light is lost beside the sky's.
KERNEL_FN float negligible_beside(const Vec3f& sky_irradiance) { return 2e-4f * luminance(sky_irradiance) + 1e-16f; }

}  // namespace spindrift
