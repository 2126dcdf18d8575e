// The size and speed of breaking crests, in open water and in surf.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct Breakers {
  Vec2f whitecap_velocity;  // m/s
  float whitecap_height;    // m, of the heap of white water on one; 0 for none
  float surf_depth;         // m, past which no shore wave breaks; 0 for no surf
  float surf_steepness;     // the root of the shore waves' height over their length, in deep water
  float gravity;

  // 1 where shore waves may break, and 0 in open water.
  template <class F>
  [[nodiscard]] KERNEL_FN F surf_share(F depth) const {
    return surf_depth > 0 ? smoothstep(surf_depth, 0.7f * surf_depth, depth) : F(0.0f);
  }

  // The bed's gradient, smoothed over the width of the surf.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> uphill(const CoastField& coast, const Vec2<F>& place) const {
    return coast.ground.slope(place, F(4 * surf_depth));
  }
  // That of a bore, which runs up the slope.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> surf_velocity(F depth, const Vec2<F>& gradient) const {
    return gradient * (surf_speed(depth) * rsqrt(dot(gradient, gradient) + 1e-6f));
  }

  // Of a bore, which runs at the speed of a long wave as deep as its crest.
  template <class F>
  [[nodiscard]] KERNEL_FN F surf_speed(F depth) const {
    constexpr float kLeastDepth = 0.1f;  // m
    return sqrt(gravity * max(depth, kLeastDepth));
  }

  // Of the white water on a bore, which grows as the break goes on. `unevenness` is standard normal.
  template <class F>
  static KERNEL_FN F heap_height(const CoastField& coast, const Surf<F>& surf, F unevenness) {
    constexpr float kOfAmplitude = 0.58f, kPerUnevenness = 0.35f, kLeast = 0.3f, kMost = 1.6f,
                    kPerProgress = 3.5f;  // taste
    return kOfAmplitude * coast.breaking_amplitude(surf.depth) * min(surf.size(), 1.0f) *
           clamp(1.0f + kPerUnevenness * unevenness, kLeast, kMost) *
           clamp(kLeast + kPerProgress * surf.progress(unevenness), kLeast, 1.0f);
  }

  // A plunging breaker has no roller until its lip has landed.
  template <class F>
  static KERNEL_FN F roller(const Surf<F>& surf, F unevenness, F plunging) {
    return surf.roller(unevenness) *
           mix(F(1.0f), smoothstep(kLipLands - 0.05f, kLipLands + 0.03f, surf.progress(unevenness)), plunging);
  }

  // 0 for a breaker that spills, and 1 for one that plunges, by the Iribarren number (Battjes 1974).
  template <class F>
  [[nodiscard]] KERNEL_FN F plunging(const Vec2<F>& bed_slope) const {
    constexpr float kSpills = 0.35f, kPlunges = 0.65f;  // round Battjes's 0.5
    return smoothstep(kSpills, kPlunges, rough_sqrt(dot(bed_slope, bed_slope)) * (1 / surf_steepness));
  }
};

}  // namespace spindrift
