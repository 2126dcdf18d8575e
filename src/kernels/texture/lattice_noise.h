// Tileable noise with a period of 1, on a lattice of `cells` a side, a power of two. Each seed gives independent noise.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Three uniform variates from 0 to 1 for a cell of the lattice.
template <class I>
KERNEL_FN auto hash_cell(I x, I y, I z, int cells, int seed) {
  const I bits = hash((x & (cells - 1)) | (y & (cells - 1)) << 10 | (z & (cells - 1)) << 20, seed * 1024 + cells);
  return Vec3{to_float(bits & 1023), to_float(bits >> 10 & 1023), to_float(bits >> 20 & 1023)} * (1.0f / 1023);
}

// Far faster than `floor` on baseline x86-64.
template <class F>
KERNEL_FN IntOf<F> lattice_floor(F x) {
  return select(x < to_float(to_int(x)), to_int(x) - 1, to_int(x));
}

// Perlin 2002.
template <class F>
KERNEL_FN F gradient_noise(const Vec2<F>& position, int cells, int seed) {
  constexpr Vec2f kLatticeShift{0.37f, 0.61f};  // cells; taste: keeps the lattices of octaves and seeds out of line
  const Vec2<F> scaled = position * to_float(cells) + kLatticeShift * to_float(seed + cells);
  const Vec2<IntOf<F>> cell{lattice_floor(scaled.x), lattice_floor(scaled.y)};
  const Vec2<F> local{scaled.x - to_float(cell.x), scaled.y - to_float(cell.y)};
  const auto corner = [&](int right, int down) {
    const Vec3<F> gradient = hash_cell(cell.x + right, cell.y + down, IntOf<F>(0), cells, seed);
    return (gradient.x - 0.5f) * (local.x - to_float(right)) + (gradient.y - 0.5f) * (local.y - to_float(down));
  };
  const auto fade = [](F t) { return t * t * t * (t * (6.0f * t - 15.0f) + 10.0f); };
  const auto row = [&](int down) { return mix(corner(0, down), corner(1, down), fade(local.x)); };
  return 4.0f * mix(row(0), row(1), fade(local.y));
}

// Fractional Brownian motion (fBm). Each octave has `gain` times the amplitude of the one before, and the first has a
// standard deviation of about 0.5.
template <class F>
KERNEL_FN F fractal_noise(const Vec2<F>& position, int cells, int octaves, float gain, int seed) {
  F sum = 0.0f;
  KERNEL_NO_UNROLL
  for (int octave = octaves - 1; octave >= 0; --octave)
    sum = gradient_noise(position, cells << octave, seed) + gain * sum;
  return sum;
}

// Calls `visit` with the squared distance, in cells, to each nearby feature point (Worley 1996). `depth` is 0 for 2D
// noise, and 1 for 3D.
template <class F, class Visit>
KERNEL_FN void for_each_feature(const Vec3<F>& position, int cells, int depth, int seed, const Visit& visit) {
  using I = IntOf<F>;
  const Vec3<F> scaled = position * to_float(cells);
  const Vec3<I> home{lattice_floor(scaled.x), lattice_floor(scaled.y), lattice_floor(scaled.z)};
  // In 2D, a feature point's distance from the plane weakens it, which varies the size of the cells.
  constexpr float kOffPlaneWeight = 0.3f;  // taste
  const float z_weight = depth > 0 ? 1 : kOffPlaneWeight;
  KERNEL_NO_UNROLL
  for (int neighbour = 0; neighbour < 9 * (1 + 2 * depth); ++neighbour) {
    const Vec3<I> cell = home + Vec3<int>{neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - depth};
    const Vec3<F> offset = Vec3<F>{to_float(cell.x), to_float(cell.y), to_float(cell.z)} +
                           hash_cell(cell.x, cell.y, cell.z, cells, seed) - scaled;
    visit(square(offset.x) + square(offset.y) + square(offset.z) * z_weight);
  }
}

// The distance to the nearest.
template <class F>
KERNEL_FN F worley_noise(const Vec3<F>& position, int cells, int depth, int seed) {
  F nearest = 9.0f;
  for_each_feature(position, cells, depth, seed, [&](F squared) { nearest = min(nearest, squared); });
  return sqrt(nearest);
}

// About twice the distance to the nearest wall between two points' cells, with the corners rounded.
template <class F>
KERNEL_FN F wall_distance(const Vec2<F>& position, int cells, int seed) {
  Vec3<F> nearest{9.0f, 9.0f, 9.0f};
  for_each_feature(Vec3<F>{position.x, position.y, 0.0f}, cells, 0, seed, [&](F squared) {
    nearest = {min(nearest.x, squared), clamp(squared, nearest.x, nearest.y), clamp(squared, nearest.y, nearest.z)};
  });
  const F first = sqrt(nearest.y) - sqrt(nearest.x);
  const F second = sqrt(nearest.z) - sqrt(nearest.x);
  return 2.0f * first * second * reciprocal(first + second + 1e-3f);
}

}  // namespace spindrift
