// The environment map that the water reflects when the sky has no symmetry: the upper hemisphere, mip-mapped. Columns
// run by diamond angle and rows by sqrt(tan(elevation / 2)), so that a lookup needs no inverse trigonometry.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/table.h"

namespace spindrift {

inline constexpr int kEnvMapWidth = 512;
inline constexpr int kEnvMapHeight = 128;
inline constexpr int kEnvMapLevels = 6;
inline constexpr float kEnvMapTexelAngle = 0.012f;  // rad, about 2 pi / kEnvMapWidth

template <class I>
KERNEL_FN I env_map_offset(I level) {
  constexpr int kAllLevels = (4 * kEnvMapWidth * kEnvMapHeight - 1) / 3;
  return kAllLevels - (kAllLevels >> (level + level));
}

// Toward the centre of texels of level 0.
template <class F>
KERNEL_FN Vec3<F> env_map_direction(Items<F> at) {
  const F quarters = (to_float(columns(at)) + 0.5f) * (4.0f / kEnvMapWidth) - 2.0f;
  const F x = 1.0f - abs(quarters);
  const Vec2<F> flat{x, (1.0f - abs(x)) * select(quarters < 0.0f, F(-1.0f), F(1.0f))};
  const float tangent = square((to_float(at.y) + 0.5f) / kEnvMapHeight);
  const Vec2<F> level = flat * (rsqrt(dot(flat, flat)) * ((1 - square(tangent)) / (1 + square(tangent))));
  return {level.x, 2 * tangent / (1 + square(tangent)), level.y};
}

// `row` is from 0 at the horizon to 1 overhead.
template <class F>
KERNEL_FN Vec3<F> sample_env_map(const Quad<float>* env_map, const Vec2<F>& bearing, F row, F blur_angle) {
  using I = IntOf<F>;
  const F quarters = 1.0f - bearing.x * reciprocal(abs(bearing.x) + abs(bearing.y));
  const F column = 0.5f + select(bearing.y < 0.0f, -quarters, quarters) * 0.25f;
  const auto sample_level = [&](I level) {
    const I width = I(kEnvMapWidth) >> level;
    const F height = to_float(I(kEnvMapHeight) >> level);
    const F x = column * to_float(width) - 0.5f;
    const F y = clamp(row * height - 0.5f, 0.0f, height - 1.0001f);
    const I left = to_int(floor(x));
    const auto sample_row = [&](I start) {
      return mix(xyz(gather(env_map, start + (left & (width - 1)))),
                 xyz(gather(env_map, start + ((left + 1) & (width - 1)))), fraction(x));
    };
    const I upper = env_map_offset(level) + to_int(y) * width;
    return mix(sample_row(upper), sample_row(upper + width), fraction(y));
  };
  // The epsilon keeps the logarithm finite. Both clamps stop short, so that the next level or row exists.
  const F lod = clamp(log2(blur_angle * (1 / kEnvMapTexelAngle) + 1e-3f), 0.0f, kEnvMapLevels - 1.001f);
  return mix(sample_level(to_int(lod)), sample_level(to_int(lod) + 1), fraction(lod));
}

// Fills a level from the one before it.
struct ReduceEnvMap {
  Quad<float>* env_map;
  int level;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kEnvMapWidth >> level, kEnvMapHeight >> level}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int width = kEnvMapWidth >> level;
    const Quad<float>* source = row_of(env_map + env_map_offset(level - 1), 2 * at.y, 2 * width);
    const auto texel = [&](int offset) { return xyz(gather(source + offset, columns(at) << 1)); };
    store(at, row_of(env_map + env_map_offset(level), at.y, width),
          as_quad((texel(0) + texel(1) + texel(2 * width) + texel(2 * width + 1)) * 0.25f));
  }
};

}  // namespace spindrift
