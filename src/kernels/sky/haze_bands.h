// Haze lies in layers, which show as faint bands and smudges in the low sky.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/environment_map.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

struct HazeBands {
  TexelPair* noise;  // the weather map; null for none
  Vec2f start;       // periods

  // Thicker haze is greyer. It is brighter than the blue above, and darker than the horizon.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> over(const Vec3<F>& sky, const Vec3<F>& direction) const {
    using I = IntOf<F>;
    // Taste: the bands' spacing, which closes toward the horizon, their tilt, and their strength, which ends at a sine.
    constexpr float kRows = 0.2f, kLowSine = 0.15f, kTilt = 0.4f, kEndSine = 0.5f;
    constexpr float kGreying = 0.1f, kContrast = 0.06f, kBrightSine = 0.035f;
    constexpr Vec3f kTint{0.9f, 1.02f, 1.1f};  // taste
    const F sine = max(direction.y, 0.0f);
    if (noise == nullptr || !any(sine < kEndSine)) return sky;
    const F nearness = rough_rsqrt(sine + kLowSine);
    const Vec2<F> place{2.0f * env_map_column(direction) + start.x,
                        kRows * nearness + kTilt * direction.x * sine + start.y};
    Channels<I> sums{};
    noise_map(noise).add_bilinear(sums, fixed_position(place), kFullWeight);
    const Channels<F> texel = weather_format().decode(sums);
    const F excess = max(0.15f * texel.a + 0.55f * texel.b + 0.45f * texel.c + 0.7f, 0.0f);
    const F layer = excess * min(excess, 1.0f) * saturate(2.0f - sine * (2 / kEndSine));
    return mix(sky, kTint * luminance(sky), kGreying * layer) *
           (1.0f + kContrast * layer * clamp(sine * (1 / kBrightSine) - 1.0f, -1.0f, 1.0f));
  }
};

}  // namespace spindrift
