// Noise textures, which the host makes once (host/noise/noise_tables.h), and their UV transforms and scrolling.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// Normally distributed channels have a standard deviation of 1, and are stored over plus or minus this.
inline constexpr float kNoiseRange = 4.5f;
inline constexpr float kNoiseStep = kNoiseRange / kChannelRange;
// For a channel of x^2 - 1, whose filtered value gives the variance that filtering removed.
inline constexpr float kNoiseSquareStep = kNoiseRange * kNoiseStep;
using NoiseFormat = TexelFormat<11, 11>;

inline constexpr int kNoiseMapSize = 512;
inline constexpr int kNoiseMapLevels = 8;
inline constexpr int kWhiteNoiseSize = 128;
inline constexpr int kNoiseVolumeSize = 64;

template <class F>
KERNEL_FN Vec2<F> wrapped(const Vec2<F>& position) {
  return {fraction(position.x), fraction(position.y)};
}

// `position` is in periods of the map, and so is the footprint.
template <class F>
KERNEL_FN Channels<F> sample_noise(const Texel* map, const Vec2<F>& position, F footprint_log2) {
  static_assert(kNoiseMapSize == 1 << 9);
  return sample_trilinear<NoiseFormat>(map, mip_blend(kNoiseMapSize, kNoiseMapLevels, footprint_log2 + 9.0f),
                                       wrapped(position));
}

// An array of mip maps that kernels fill.
struct NoiseMaps {
  Texel* texels;  // [layer][mip map]
  int size;
  int level_count;
  int layer_count;

  [[nodiscard]] KERNEL_FN Texel* layer(int index) const {
    return row_of(texels, index, level_offset(size, level_count));
  }
};

struct ReduceNoiseMaps {
  NoiseMaps maps;
  int level;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {maps.size >> level, (maps.size >> level) * maps.layer_count};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int size = maps.size >> level;
    reduce_texels<NoiseFormat>(Items<F>{stacked.x, stacked.y % size, stacked.count}, maps.layer(stacked.y / size),
                               maps.size, level);
  }
};

// The mean and variance of a value over a footprint.
template <class F>
struct Filtered {
  F mean, variance;
};

// From channels a and b of a map that holds a standard normal x, and x^2 - 1.
template <class F>
KERNEL_FN Filtered<F> filtered_normal(const Channels<F>& texel) {
  const F mean = texel.a * kNoiseStep;
  return {mean, max(1.0f + texel.b * kNoiseSquareStep - square(mean), 0.0f)};
}

template <class F>
KERNEL_FN Filtered<F> add_weighted(const Filtered<F>& sum, const Filtered<F>& term, Like<F> weight) {
  return {sum.mean + term.mean * weight, sum.variance + term.variance * square(weight)};
}

// Trilinear 3D noise. Each cell holds its eight corners as signed bytes, x running fastest. `position` is in periods.
template <class F>
KERNEL_FN F sample_noise_volume(const Pair<int>* volume, const Vec3<F>& position) {
  static_assert(kNoiseVolumeSize == 1 << 6);
  const Vec3<F> scaled = position * to_float(kNoiseVolumeSize);
  const Vec3<F> cell{floor(scaled.x), floor(scaled.y), floor(scaled.z)};
  const auto index = [](F coordinate) { return to_int(coordinate) & (kNoiseVolumeSize - 1); };
  const Pair<IntOf<F>> words = gather(volume, index(cell.x) | index(cell.y) << 6 | index(cell.z) << 12);
  const Vec3<F> t = scaled - cell;
  const auto face = [&](IntOf<F> word) {
    const auto corner = [&](int which) { return to_float((word << (24 - 8 * which)) >> 24); };
    return mix(mix(corner(0), corner(1), t.x), mix(corner(2), corner(3), t.x), t.y);
  };
  return mix(face(words.x), face(words.y), t.z) * (kNoiseRange / 127);
}

// The scrolling of a pattern with the wind. In a loop, two copies are cross-faded, and each resets while its weight is
// zero. The weights' squares add to 1, which preserves variance.
struct Drift {
  Vec2f first, second;  // offsets, in periods of the pattern
  float first_weight, second_weight;

  template <class Sample>
  [[nodiscard]] KERNEL_FN auto blend(const Sample& sample) const {
    auto sum = sample(first) * first_weight;
    if (second_weight > 0) sum = sum + sample(second) * second_weight;
    return sum;
  }
};

// The affine map from rest position to a pattern's UV.
struct PatternFrame {
  Vec2f u, v;    // periods per metre
  Vec2f anchor;  // periods

  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> at(const Vec2<F>& rest) const {
    return {dot(rest, u) + anchor.x, dot(rest, v) + anchor.y};
  }
};

}  // namespace spindrift
