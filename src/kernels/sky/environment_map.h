// The environment map that the water reflects when the sky has no symmetry: the upper hemisphere, mip-mapped. Columns
// run by diamond angle and rows by sqrt(tan(elevation / 2)), so that a lookup needs no inverse trigonometry.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"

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

// The four texels of a bilinear tap, for one read: a word of bytes for each of red, green and blue, in row-major order,
// and then the bits of the radiance of one step. A byte is 128 less than its number of steps.
using EnvBlock = Quad<int>;

// From 0 to 1. The epsilon is for a vertical direction.
template <class F>
KERNEL_FN F env_map_column(const Vec3<F>& direction) {
  const F quarters = 1.0f - direction.x * reciprocal(abs(direction.x) + abs(direction.z) + 1e-20f);
  return 0.5f + select(direction.z < 0.0f, -quarters, quarters) * 0.25f;
}

// `place` is from 0 to 1 on each axis.
template <class F>
KERNEL_FN Vec3<F> sample_env_level(const EnvBlock* blocks, const Vec2<F>& place, IntOf<F> level) {
  using I = IntOf<F>;
  // In 2^-16 of a texel.
  const I x = (to_int(place.x * (kEnvMapWidth * 0x1p16f)) >> level) - 0x8000;
  const I y = max((to_int(place.y * (kEnvMapHeight * 0x1p16f)) >> level) - 0x8000, I(0));
  const I width = I(kEnvMapWidth) >> level;
  const Quad<I> block = gather(blocks, env_map_offset(level) + (y >> 16) * width + ((x >> 16) & (width - 1)));
  const Pair<I> weights = bilinear_weights(x & 0xFFFF, y & 0xFFFF, I(kFullWeight));
  const auto channel = [&](I word) {
    const I bias = to_int(128 * kFullWeight * kFieldScale<I>);
    return to_float(dot_fields<0, 8>(word, weights.x, dot_fields<8, 8>(word, weights.y, bias)));
  };
  return Vec3<F>{channel(block.x), channel(block.y), channel(block.z)} *
         (float_from_bits(block.w) * (1 / (kFullWeight * kFieldScale<I>)));
}

// `direction` need not be of unit length.
template <class F>
KERNEL_FN Vec3<F> sample_env_map(const EnvBlock* blocks, const Vec3<F>& direction, F blur_angle) {
  const F level_length = sqrt(dot(horizontal(direction), horizontal(direction)));
  const Vec2<F> place{env_map_column(direction), sqrt(saturate(direction.y * rough_reciprocal(1.0f + level_length)))};
  // The epsilon keeps the logarithm finite. The clamp stops short, so that the next level exists.
  const F lod = clamp(log2(blur_angle * (1 / kEnvMapTexelAngle) + 1e-3f), 0.0f, kEnvMapLevels - 1.001f);
  return mix(sample_env_level(blocks, place, to_int(lod)), sample_env_level(blocks, place, to_int(lod) + 1),
             fraction(lod));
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

// Fills the blocks of one level.
struct PackEnvMap {
  const Quad<float>* env_map;
  EnvBlock* blocks;
  int level;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kEnvMapWidth >> level, kEnvMapHeight >> level}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const auto texel = [&](int right, int down) {
      return xyz(gather(row_of(env_map + env_map_offset(level), min(at.y + down, extent().height - 1), extent().width),
                        (columns(at) + right) & (extent().width - 1)));
    };
    const Quad<Vec3<F>> texels{texel(0, 0), texel(1, 0), texel(0, 1), texel(1, 1)};
    const auto peak = [](const Vec3<F>& colour) { return max(max(colour.x, colour.y), colour.z); };
    const F step =
        max(max(max(peak(texels.x), peak(texels.y)), max(peak(texels.z), peak(texels.w))), 1e-20f) * (1.0f / 255);
    const auto word = [&](F Vec3<F>::*channel) {
      const auto byte = [&](const Vec3<F>& colour) {
        return nearest_int(max(colour.*channel, 0.0f) * reciprocal(step)) ^ 128;
      };
      return byte(texels.x) | byte(texels.y) << 8 | byte(texels.z) << 16 | byte(texels.w) << 24;
    };
    store(at, row_of(blocks + env_map_offset(level), at.y, extent().width),
          Quad<IntOf<F>>{word(&Vec3<F>::x), word(&Vec3<F>::y), word(&Vec3<F>::z), bits_of(step)});
  }
};

}  // namespace spindrift
