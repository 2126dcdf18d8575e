#include "host/noise/lattice_noise.h"

#include <array>

#include "kernels/math/hash.h"

namespace spindrift {
namespace {

// Three numbers from 0 to 1 for a cell of a lattice that repeats every `cells`, a power of two.
KERNEL_FN Vec3f cell_draw(int x, int y, int z, int cells, int salt) {
  const int bits = hash((x & (cells - 1)) | (y & (cells - 1)) << 10 | (z & (cells - 1)) << 20, salt * 1024 + cells);
  return {to_float(bits & 1023) * (1.0f / 1023), to_float(bits >> 10 & 1023) * (1.0f / 1023),
          to_float(bits >> 20 & 1023) * (1.0f / 1023)};
}

// Far quicker than `floor` on plain x86-64.
KERNEL_FN int cell_holding(float x) { return to_int(x) - (x < to_float(to_int(x)) ? 1 : 0); }

// Perlin 2002.
KERNEL_FN float gradient_noise(const Vec2f& position, int cells, int salt) {
  const Vec2f scaled = position * to_float(cells) + Vec2f{0.37f, 0.61f} * to_float(salt + cells);
  const Vec2<int> home{cell_holding(scaled.x), cell_holding(scaled.y)};
  const Vec2f within = scaled - convert<float>(home);
  std::array<float, 4> corners{};
  for (int i = 0; i < 4; ++i) {
    const Vec3f draw = cell_draw(home.x + (i & 1), home.y + (i >> 1), 0, cells, salt);
    corners[i] = (draw.x - 0.5f) * (within.x - to_float(i & 1)) + (draw.y - 0.5f) * (within.y - to_float(i >> 1));
  }
  const auto ease = [](float t) { return t * t * t * (t * (6 * t - 15) + 10); };
  return 4 *
         mix(mix(corners[0], corners[1], ease(within.x)), mix(corners[2], corners[3], ease(within.x)), ease(within.y));
}

}  // namespace

float fractal_noise(const Vec2f& position, int cells, int octaves, float gain, int salt) {
  float sum = 0;
  for (int octave = octaves - 1; octave >= 0; --octave)
    sum = gradient_noise(position, cells << octave, salt) + gain * sum;
  return sum;
}

float cell_distance(const Vec3f& position, int cells, int depth, int salt) {
  const Vec3f scaled = position * to_float(cells);
  const Vec3<int> home{cell_holding(scaled.x), cell_holding(scaled.y), cell_holding(scaled.z)};
  // In a plane the third number makes some points weaker, and so their holes smaller.
  const float third_weight = depth > 0 ? 1 : 0.3f;
  float nearest = 9;
  for (int z = home.z - depth; z <= home.z + depth; ++z) {
    for (int y = home.y - 1; y <= home.y + 1; ++y) {
      KERNEL_UNROLL
      for (int x = home.x - 1; x <= home.x + 1; ++x) {
        const Vec3f offset = convert<float>(Vec3{x, y, z}) + cell_draw(x, y, z, cells, salt) - scaled;
        nearest = min(nearest, square(offset.x) + square(offset.y) + square(offset.z) * third_weight);
      }
    }
  }
  return sqrt(nearest);
}

}  // namespace spindrift
