// The shadows of froth upon itself, from the film's depths: ambient occlusion (after Bavoil, Sainz and Dimitrov 2008),
// and a short march toward the sun.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/spray/fragments.h"

namespace spindrift {

// In pixels: the furthest that a pixel looks. It bounds the margin round a region.
KERNEL_FN int froth_shadow_reach(int picture_width) { return min(picture_width / 24, 160); }

struct FrothShadows {
  Vec3f sun_in_view;

  float reach;  // pixels

  template <class F>
  [[nodiscard]] KERNEL_FN LitLayer<F> shade(const LitLayer<F>& froth, F depth, const Film& film,
                                            const Projection& projection, Items<F> at) const {
    using I = IntOf<F>;
    const F per_metre = projection.scale * reciprocal(projection.divisor(max(depth, 0.01f)));
    constexpr float kLength = 1.1f;  // m, of the longest; taste
    const F pixels = min(kLength * per_metre, reach);
    const F per_length = per_metre * reciprocal(pixels + 1.0f);

    F level = 0.0f;
    // How much nearer the eye the surface is at this offset. Both are in lengths.
    const auto nearer = [&](const Vec2f& offset) KERNEL_INLINE {
      const I x = clamp(columns(at) + nearest_int(pixels * offset.x), 0, film.rect.width - 1);
      const I y = clamp(nearest_int(pixels * offset.y) + at.y, 0, film.rect.height - 1);
      const F inverse_depth = abs(gather(film.row(kInverseDepthPlane, 0), y * film.rect.width + x));
      return (depth - depth_of(inverse_depth, kBeyondAll)) * per_length - level;
    };
    // All taste. What is far in front is another heap, and casts nothing here.
    constexpr float kNearEnough = 2.0f, kTooFar = 4.0f;
    constexpr int kPairs = 6, kSteps = 6;
    constexpr float kOcclusion = 0.42f, kOpenness = 0.2f, kShadow = 0.6f, kPassed = 0.2f;
    constexpr float kSoftening = 0.15f, kSharpness = 1.5f, kPenumbra = 0.35f;
    // Light diffuses into the smallest hollows, so they are lit as their rims are.
    constexpr float kDiffusion = 0.03f, kRimWeight = 0.4f;
    F rim = 0.0f;
    Vec2f offset{kDiffusion, 0.3f * kDiffusion};
    KERNEL_NO_UNROLL
    for (int side = 0; side < 4; ++side, offset = {-offset.y, offset.x})
      rim = rim + clamp(nearer(offset), 0.0f, kNearEnough);
    level = kRimWeight * rim;
    F hollowness = 0.0f;
    offset = {0.13f, 0.03f};
    KERNEL_NO_UNROLL
    for (int pair = 0; pair < kPairs; ++pair) {
      const auto sine = [&](const Vec2f& to) KERNEL_INLINE {
        const F gap = nearer(to);
        return gap * rough_rsqrt(square(gap) + dot(to, to) + kSoftening) *
               select(gap > 0.0f, smoothstep(kTooFar, kNearEnough, gap), F(1.0f));
      };
      hollowness = hollowness + max(sine(offset) + sine(offset * -1.0f), -kOpenness);
      offset = {-1.1f * offset.x - offset.y, offset.x - 1.1f * offset.y};  // a spiral, near the golden angle
    }
    F blocked = 0.0f;
    KERNEL_NO_UNROLL
    for (int step = 1; step <= kSteps; ++step) {
      const float along = to_float(step * (step + 4)) / (kSteps * (kSteps + 4));
      const F gap = nearer(Vec2f{sun_in_view.x, sun_in_view.y} * along) + sun_in_view.z * along;
      blocked = blocked +
                saturate(gap * (kSharpness / (along + kPenumbra))) * smoothstep(kNearEnough, 0.5f * kNearEnough, gap);
    }
    const F open = saturate(1.0f - hollowness * (kOcclusion / kPairs));
    return {froth.opacity, froth.sun * open * mix(kPassed, 1.0f, exp(-kShadow * blocked)), froth.sky * open};
  }
};

}  // namespace spindrift
