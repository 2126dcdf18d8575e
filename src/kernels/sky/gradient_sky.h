// The textbook sky: a gradient, a warm band low down, and a soft sun.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct GradientSky {
  Vec3f zenith;
  Vec3f horizon;

  // `sine` is of the ray's elevation, and `sun_cosine` of its angle to the sun.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(F sine, F sun_cosine) const {
    // Taste: the warm band, the sun's disc and its halo.
    constexpr Vec3f kBandColor{0.9f, 0.65f, 0.3f}, kSunColor{1.0f, 0.95f, 0.7f}, kHaloColor{1.0f, 0.8f, 0.4f};
    constexpr float kBandExponent = 24.0f, kSunExponent = 200.0f, kHaloExponent = 12.0f;
    constexpr float kBandStrength = 0.35f, kHaloStrength = 0.4f;
    const F height = saturate(sine);
    const F warmth = kBandStrength * power(1.0f - height, kBandExponent);
    const Vec3<F> gradient = mix(mix(horizon, zenith, sqrt(height)), kBandColor, warmth);
    return gradient + kSunColor * power(sun_cosine, kSunExponent) +
           kHaloColor * (kHaloStrength * power(sun_cosine, kHaloExponent));
  }
};

}  // namespace spindrift
