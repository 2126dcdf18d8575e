// A parcel of white water in the air, and its path.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

enum class ParticleKind : int {
  kFroth,  // an opaque, ragged lump
  kMist,   // a wisp of many small drops
  kDrop,
  kSheet,  // a film of water that is tearing into strands; it is drawn with the froth
};

// A thrown parcel of water is drawn as a sheet, a wisp of mist and a drop, which are its parts 0 to 2.
KERNEL_FN ParticleKind part_of_splash(int part) {
  return part == 0 ? ParticleKind::kSheet : static_cast<ParticleKind>(part);
}

// A value for each of those parts.
struct ByPart {
  float sheet, mist, drop;

  [[nodiscard]] KERNEL_FN float operator[](int part) const { return part == 0 ? sheet : part == 1 ? mist : drop; }
};

// No particle is drawn with less. An emitter may skip a batch below it, and must only lower the presence afterwards.
inline constexpr float kLeastPresence = 0.01f;

// An ellipsoid, in metres from the anchor and above mean sea level.
template <class F>
struct Particle {
  Vec3<F> position, velocity;
  F radius, half_height;
  Vec3<F> stretch;  // a further semi-axis
  F presence;       // 0 to 1. Froth is eroded as it falls, and the other kinds thin out.
  F density;        // of froth, its greatest opacity; of the other kinds, their cross-section in m^2
  F sun, sky;       // the shares of their light that reach it
  Vec2<F> pattern;  // its place in the noise map, in periods
};

template <class F>
struct Motion {
  Vec3<F> position, velocity;
};

// Under gravity, and linear drag toward the air's velocity. `terminal_speed` is that of a fall through still air.
template <class F>
KERNEL_FN Motion<F> after_flight(const Motion<F>& start, const Vec3<F>& air, Like<F> terminal_speed, float gravity,
                                 Like<F> age) {
  const F relaxation = terminal_speed * (1 / gravity);  // s
  const Vec3<F> settled{air.x, air.y - terminal_speed, air.z};
  const F left = exp(-age * reciprocal(relaxation));
  return {start.position + settled * age + (start.velocity - settled) * (relaxation * (1.0f - left)),
          settled + (start.velocity - settled) * left};
}

// A stream of random numbers for each lane. Draw one in each statement, or in a braced list: compilers differ in the
// order of operands.
template <class F>
class RandomStream {
 public:
  KERNEL_FN RandomStream(IntOf<F> item, IntOf<F> seed) : state_(hash(item, seed)) {}

  // From 0 to 1: a linear congruential step (Knuth 1997), mixed by one more product.
  KERNEL_FN F uniform() {
    using I = IntOf<F>;
    state_ = wrapping_sum(wrapping_product(state_, I(1664525)), I(1013904223));
    return to_float(wrapping_product(state_ ^ logical_shift_right(state_, 15), I(0x2C1B3C6D))) * 0x1p-32f + 0.5f;
  }
  KERNEL_FN F between(float low, float high) { return mix(low, high, uniform()); }
  // In the cube from -1 to 1.
  KERNEL_FN Vec3<F> scatter() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
  KERNEL_FN Vec2<F> in_square() { return {uniform(), uniform()}; }

 private:
  IntOf<F> state_;
};

template <class F>
KERNEL_FN Vec3<F> level_vector(const Vec2<F>& v, Like<F> up = 0.0f) {
  return {v.x, up, v.y};
}

}  // namespace spindrift
