// Far rain falls in shafts, which are denser than the even haze that the rest of it makes.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

struct RainVeils {
  static constexpr float kPeriod = 6000;  // m; taste

  TexelPair* noise;  // the weather map; null for no rain
  Drift drift;
  Vec2f slant;       // m upwind, for each metre of height
  float extinction;  // per metre, in a shaft of ordinary density

  // The noise is sampled on a few spheres about the eye. Each counts only as much as the air before it lets through.
  template <class F>
  [[nodiscard]] KERNEL_FN F optical_depth(const Vec3f& eye, const Vec3<F>& direction, F distance, float air) const {
    using I = IntOf<F>;
    // Taste: the spheres, in metres; the heights between which shafts merge into the cloud; and their noise.
    constexpr int kSpheres = 4;
    constexpr float kNearest = 160, kGrowth = 2.2f, kFadeHeight = 100, kTopHeight = 700;
    constexpr float kOfBroad = 0.8f, kOfFine = 0.25f, kBias = 0.3f, kFilter = 0.03f;
    F sum = 0.0f;
    float radius = kNearest;
    KERNEL_NO_UNROLL
    for (int sphere = 0; sphere < kSpheres; ++sphere, radius *= kGrowth) {
      const Vec3<F> point = eye + direction * radius;
      const F weight =
          smoothstep(0.5f * radius, 1.5f * radius, distance) * smoothstep(kTopHeight, kFadeHeight, point.y);
      if (!any(weight > 0.0f)) continue;
      const Vec2<I> place = fixed_position((horizontal(point) - slant * point.y) * (1 / kPeriod));
      const F level = drift.blend([&](const Vec2<int>& offset) KERNEL_INLINE {
        const Channels<F> texel = noise_map(noise).sample(weather_format(), wrapping_sum(place, convert<I>(offset)),
                                                          F(rough_log2(radius * (kFilter / kPeriod))));
        return kOfBroad * texel.a + kOfFine * texel.c;
      });
      sum = sum + weight * square(max(level + kBias, 0.0f)) * (extinction * radius * exp(-air * radius));
    }
    return sum;
  }
};

}  // namespace spindrift
