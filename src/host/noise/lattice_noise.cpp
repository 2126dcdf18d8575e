#include "host/noise/lattice_noise.h"

#include <array>

#include "kernels/math/functions.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// Three uniform variates from 0 to 1 for a cell of a lattice that repeats every `cells`, a power of two.
KERNEL_FN Vec3f hash_cell(int x, int y, int z, int cells, int seed) {
  const int bits = hash((x & (cells - 1)) | (y & (cells - 1)) << 10 | (z & (cells - 1)) << 20, seed * 1024 + cells);
  return {to_float(bits & 1023) * (1.0f / 1023), to_float(bits >> 10 & 1023) * (1.0f / 1023),
          to_float(bits >> 20 & 1023) * (1.0f / 1023)};
}

// Far faster than `floor` on baseline x86-64.
KERNEL_FN int lattice_floor(float x) { return to_int(x) - (x < to_float(to_int(x)) ? 1 : 0); }

// Perlin 2002.
KERNEL_FN float gradient_noise(const Vec2f& position, int cells, int seed) {
  constexpr Vec2f kLatticeShift{0.37f, 0.61f};  // cells; taste: keeps the lattices of octaves and seeds out of line
  const Vec2f scaled = position * to_float(cells) + kLatticeShift * to_float(seed + cells);
  const Vec2<int> cell{lattice_floor(scaled.x), lattice_floor(scaled.y)};
  const Vec2f local = scaled - convert<float>(cell);
  std::array<float, 4> corners{};
  for (int i = 0; i < 4; ++i) {
    const Vec3f gradient = hash_cell(cell.x + (i & 1), cell.y + (i >> 1), 0, cells, seed);
    corners[i] = (gradient.x - 0.5f) * (local.x - to_float(i & 1)) + (gradient.y - 0.5f) * (local.y - to_float(i >> 1));
  }
  const auto fade = [](float t) { return t * t * t * (t * (6 * t - 15) + 10); };
  return 4 * mix(mix(corners[0], corners[1], fade(local.x)), mix(corners[2], corners[3], fade(local.x)), fade(local.y));
}

}  // namespace

float fractal_noise(const Vec2f& position, int cells, int octaves, float gain, int seed) {
  float sum = 0;
  for (int octave = octaves - 1; octave >= 0; --octave)
    sum = gradient_noise(position, cells << octave, seed) + gain * sum;
  return sum;
}

float worley_noise(const Vec3f& position, int cells, int depth, int seed) {
  const Vec3f scaled = position * to_float(cells);
  const Vec3<int> cell{lattice_floor(scaled.x), lattice_floor(scaled.y), lattice_floor(scaled.z)};
  // In 2D, a feature point's distance from the plane weakens it, which varies the size of the cells.
  constexpr float kOffPlaneWeight = 0.3f;  // taste
  const float z_weight = depth > 0 ? 1 : kOffPlaneWeight;
  float min_distance_squared = 9;
  for (int z = cell.z - depth; z <= cell.z + depth; ++z) {
    for (int y = cell.y - 1; y <= cell.y + 1; ++y) {
      KERNEL_UNROLL
      for (int x = cell.x - 1; x <= cell.x + 1; ++x) {
        const Vec3f offset = convert<float>(Vec3{x, y, z}) + hash_cell(x, y, z, cells, seed) - scaled;
        min_distance_squared =
            min(min_distance_squared, square(offset.x) + square(offset.y) + square(offset.z) * z_weight);
      }
    }
  }
  return sqrt(min_distance_squared);
}

}  // namespace spindrift
