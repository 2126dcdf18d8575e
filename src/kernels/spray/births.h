// What the particles that are born round one lattice time share.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/spray/particle.h"

namespace spindrift {

struct Births {
  WaveField waves;  // as they were then, but for the shore waves, which are the frame's
  float age;        // s since then
  float step;       // s between lattice times
  int seed;
  Vec3f wind;  // m/s, just above the waves
  float amount;

  // From the lattice time to a particle's own birth. They fill the step evenly, so that spray does not pulse.
  template <class F>
  [[nodiscard]] KERNEL_FN F lag(RandomStream<F>& random) const {
    return random.between(-0.5f * step, 0.5f * step);
  }

  // A particle comes in while it leaves the water, and fades before its life ends.
  template <class F>
  static KERNEL_FN F envelope(F own_age, float life) {
    constexpr float kFadeIn = 0.06f;     // s; taste
    constexpr float kFadeStart = 0.55f;  // of its life; taste
    return smoothstep(0.0f, kFadeIn, own_age) * smoothstep(life, kFadeStart * life, own_age);
  }

  // In metres: a different part of a pattern for each lattice time.
  [[nodiscard]] KERNEL_FN Vec2f shift() const { return {to_float(seed & 31), to_float(seed >> 5 & 31)}; }
};

}  // namespace spindrift
