// Tables of noise, which the host makes once (host/noise/noise_tables.h), and how they drift.
#pragma once

#include "kernels/math/mip_map.h"

namespace spindrift {

// Channels that are normally distributed have a deviation of 1, and are stored over this range.
inline constexpr float kNoiseRange = 4.5f;
inline constexpr float kNoiseStep = kNoiseRange / kChannelRange;
// A square less one, whose mean over a footprint gives the variance that filtering removed.
inline constexpr float kNoiseSquareStep = kNoiseRange * kNoiseStep;
using NoiseFormat = TexelFormat<11, 11>;

inline constexpr int kNoiseMapSize = 512;
inline constexpr int kNoiseMapLevels = 8;
inline constexpr int kWhiteNoiseSize = 128;
inline constexpr int kBillowSize = 64;

template <class F>
KERNEL_FN Vec2<F> wrapped(const Vec2<F>& position) {
  return {fraction(position.x), fraction(position.y)};
}

// `position` is in periods of the map, and `octave` the log2 of the footprint's size in periods.
template <class F>
KERNEL_FN Channels<F> sample_noise(const Texel* map, const Vec2<F>& position, F octave) {
  static_assert(kNoiseMapSize == 1 << 9);
  return sample_trilinear<NoiseFormat>(map, mip_blend(kNoiseMapSize, kNoiseMapLevels, octave + 9.0f),
                                       wrapped(position));
}

// Maps that kernels make, one after another.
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

// A value, and the variance that is left within its footprint.
template <class F>
struct Filtered {
  F mean, variance;
};

// From channels a and b of a map that holds a unit normal value and its square less one.
template <class F>
KERNEL_FN Filtered<F> filtered_normal(const Channels<F>& texel) {
  const F mean = texel.a * kNoiseStep;
  return {mean, max(1.0f + texel.b * kNoiseSquareStep - square(mean), 0.0f)};
}

template <class F>
KERNEL_FN Filtered<F> add_weighted(const Filtered<F>& sum, const Filtered<F>& term, Like<F> weight) {
  return {sum.mean + term.mean * weight, sum.variance + term.variance * square(weight)};
}

// Each cell of the volume holds its eight corners as signed bytes, x running fastest. `position` is in periods.
template <class F>
KERNEL_FN F sample_billows(const Pair<int>* volume, const Vec3<F>& position) {
  static_assert(kBillowSize == 1 << 6);
  const Vec3<F> scaled = position * to_float(kBillowSize);
  const Vec3<F> cell{floor(scaled.x), floor(scaled.y), floor(scaled.z)};
  const auto index = [](F coordinate) { return to_int(coordinate) & (kBillowSize - 1); };
  const Pair<IntOf<F>> words = gather(volume, index(cell.x) | index(cell.y) << 6 | index(cell.z) << 12);
  const Vec3<F> share = scaled - cell;
  const auto face = [&](IntOf<F> word) {
    const auto corner = [&](int which) { return to_float((word << (24 - 8 * which)) >> 24); };
    return mix(mix(corner(0), corner(1), share.x), mix(corner(2), corner(3), share.x), share.y);
  };
  return mix(face(words.x), face(words.y), share.z) * (kNoiseRange / 127);
}

// A pattern carried by the wind. In a loop, two copies take turns, each jumping back while its weight is zero; the
// weights' squares add to 1.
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

// A pattern laid on the sea, turned and stretched.
struct PatternFrame {
  Vec2f u, v;    // periods per metre
  Vec2f anchor;  // periods

  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> at(const Vec2<F>& rest) const {
    return {dot(rest, u) + anchor.x, dot(rest, v) + anchor.y};
  }
};

}  // namespace spindrift
