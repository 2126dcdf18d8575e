// The anti-aliased edge of the sun or the moon.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

namespace spindrift {

// In pixels past a disc's rim.
inline constexpr float kDiscReach = 2;

// The share of a disc's radiance that a pixel gets, whose centre is `inside` pixels within the rim. However few pixels
// it covers, they share the same light, so that a panorama can serve as an HDRI.
template <class F>
KERNEL_FN F disc_cover(F inside, float radius) {
  // Disc and sky differ a thousandfold, so only a steep ramp still looks like an edge after the tone curve. The mean of
  // x^8 is 1/9.
  const F steep = square(square(square(saturate(inside + 8.0f / 9))));
  // The sum over a small disc would flicker, so its ramp is 2 pixels wide, which adds 1/3 to its squared radius.
  constexpr float kSmall = 3.5f, kLarge = 6, kLeastRadius = 1;  // pixels; taste
  const float drawn = max(radius, kLeastRadius);
  const F gentle = saturate(0.5f * (inside + (drawn - radius)) + 0.5f) * (square(radius) / (square(drawn) + 1.0f / 3));
  return mix(gentle, steep, smoothstep(kSmall, kLarge, radius));
}

}  // namespace spindrift
