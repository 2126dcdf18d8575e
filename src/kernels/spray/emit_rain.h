// The raindrops near the eye. They fill a box that repeats through the world, and each is drawn as a streak.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/sprite.h"

namespace spindrift {

struct EmitRain {
  // Drops fall at whole multiples of one speed, so that their places stay exact however late the time.
  static constexpr int kLeastSpeed = 5, kSpeeds = 4;

  int count;
  float size;        // m, of the box
  float nearest;     // m, within which a smaller box takes over
  Vec3<int> offset;  // of the box from the eye, in 2^-32 of it
  int fallen;        // at that one speed, likewise
  int seed;
  Vec3f wind;           // m/s
  float unit_speed;     // m/s
  float share;          // of the drops that fall
  float cross_section;  // m^2, of an ordinary one
  float streak_time;    // s
  SpriteProjector projector;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    using I = IntOf<F>;
    const auto bits = [&](int which) { return hash(columns(at) * 4 + which, I(seed)); };
    const I kind = bits(3);
    const I speed = (kind & (kSpeeds - 1)) + kLeastSpeed;
    const auto along = [&](int axis, I moved) { return to_float(wrapping_sum(bits(axis), moved)) * (size * 0x1p-32f); };
    const Vec3<F> from_eye{along(0, I(offset.x)),
                           along(1, wrapping_sum(wrapping_product(speed, I(fallen)), I(offset.y))),
                           along(2, I(offset.z))};
    const F distance = sqrt(dot(from_eye, from_eye));
    const auto uniform = [&](int shift) { return to_float(kind >> shift & 4095) * (1.0f / 4096); };
    const F presence = smoothstep(0.5f * size, 0.3f * size, distance) * smoothstep(0.6f * nearest, nearest, distance) *
                       saturate(20.0f * (share - uniform(2)));
    const Vec3<F> velocity{wind.x, to_float(speed) * -unit_speed, wind.z};
    constexpr float kRadius = 0.0009f, kSizeSpreadLog2 = 2.6f;  // m, and octaves of cross-section; taste
    projector.add(ParticleKind::kDrop,
                  Particle<F>{.position = projector.view.eye + from_eye,
                              .velocity = velocity,
                              .radius = kRadius,
                              .half_height = kRadius,
                              .stretch = (velocity - projector.eye_velocity) * (0.8f * streak_time),
                              .presence = presence,
                              .density = cross_section * exp2(kSizeSpreadLog2 * (square(uniform(14)) - 0.5f)),
                              .sun = 0.5f,
                              .sky = 1.0f,
                              .pattern = {}});
  }
};

}  // namespace spindrift
