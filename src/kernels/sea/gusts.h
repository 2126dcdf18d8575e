// Patches of stronger and weaker wind, which raise and calm the ripples: gusts, cat's paws and slicks.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// Two standard normal values.
template <class F>
struct Gust {
  F height;  // of ripples, in the surface's shape; whitecaps follow it too
  F wind;    // the same, with patches from metres to kilometres across; it sets the look
};

struct Gusts {
  TexelPair* noise;  // null for none
  PatternFrame frame;
  float period_log2;  // of the pattern's shorter period in metres
  Drift drift;
  float contrast = 0;       // the relative change in the ripples' slopes, per standard deviation of the wind
  float paw_gain = 0;       // the further relative change in their variance, in a cat's paw
  float least_ripples = 0;  // of their slopes, which the wind keeps up everywhere
  float slick_level = -9;   // of the wind, below which a film on the water smooths it
  Vec2f upwind = {};        // unit

  // `width` is the filter's, in metres.
  template <class F>
  [[nodiscard]] KERNEL_FN Gust<F> at(const Vec2<F>& rest, F width) const {
    using I = IntOf<F>;
    // Taste: the small patches repeat this often in the large ones' period, so they are drawn out along the wind.
    constexpr int kAlong = 9, kAcross = 16;
    constexpr float kAcrossLog2 = 4;
    constexpr float kOfHeight = 0.25f, kOfLarge = 0.5f, kOfSmall = 0.55f,
                    kOfLeast = 0.62f;  // whose squares add to 1; taste
    if (noise == nullptr) return {0.0f, 0.0f};
    const F width_log2 = rough_log2(width) - period_log2;
    const Vec2<I> position = fixed_position(frame.at(rest));
    const Vec2<F> sum = drift.blend([&](const Vec2<int>& offset) KERNEL_INLINE {
      const Vec2<I> place = wrapping_sum(position, convert<I>(offset));
      const Channels<F> large = patches(place, width_log2);
      const Channels<F> small =
          patches(Vec2<I>{wrapping_product(place.x, I(kAlong)), wrapping_product(place.y, I(kAcross))},
                  width_log2 + kAcrossLog2);
      return Vec2<F>{large.a, kOfHeight * large.a + kOfLarge * large.c + kOfSmall * small.c + kOfLeast * small.a};
    });
    return {sum.x, sum.y};
  }

  // Its `height` alone.
  template <class F>
  [[nodiscard]] KERNEL_FN F height_at(const Vec2<F>& rest, F width_log2) const {
    if (noise == nullptr) return 0.0f;
    const Vec2<IntOf<F>> position = fixed_position(frame.at(rest));
    return drift.blend([&](const Vec2<int>& offset) KERNEL_INLINE {
      return patches(wrapping_sum(position, convert<IntOf<F>>(offset)), width_log2 - period_log2).a;
    });
  }

  // Log-normal, with a mean square of 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F height_gain(F height) const {
    constexpr float kStrength = 0.2f;  // the standard deviation of its logarithm; taste
    return noise == nullptr ? F(1.0f) : exp((height - kStrength) * kStrength);
  }

  // The factor on the ripples' slope variance. Its mean is near 1, with most of the wind's own variance or less.
  template <class F>
  [[nodiscard]] KERNEL_FN F variance_gain(F wind) const {
    constexpr float kLeast = 0.06f, kSlickEdge = 2.5f;  // the edge is per standard deviation; taste
    constexpr float kPawStart = 0.3f, kPawFull = 1.0f;  // taste
    return max((square(max(1.0f + contrast * wind, 0.0f)) * (1 / (1 + 0.85f * square(contrast))) +
                paw_gain * smoothstep(kPawStart, kPawFull, wind)) *
                   saturate((wind - slick_level) * kSlickEdge),
               kLeast);
  }

  // The factor on the slopes of the ripples that a pixel resolves. The wind raises them only above a threshold (Donelan
  // and Pierson 1987), so between its patches the faces of waves are glassy.
  template <class F>
  [[nodiscard]] KERNEL_FN F ripple_gain(F variance) const {
    constexpr float kThreshold = 0.2f, kShare = 0.7f;  // taste
    return min(rough_sqrt(kShare * variance + square(least_ripples)), max(variance - kThreshold, 0.0f) + least_ripples);
  }

 private:
  template <class F>
  [[nodiscard]] KERNEL_FN Channels<F> patches(const Vec2<IntOf<F>>& place, F width_log2) const {
    return noise_map(noise).sample(weather_format(), place, width_log2);
  }
};

}  // namespace spindrift
