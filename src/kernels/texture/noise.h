// Noise textures, which the host makes once (host/noise/noise_tables.h), and their UV transforms and scrolling.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// Normally distributed channels have a standard deviation of 1, and are stored over plus or minus this.
inline constexpr float kNoiseRange = 4.5f;

// The weather map has gusts, mottling and patches of all sizes. The cloud map has cumulus, wisps and cloudlets.
KERNEL_FN ByteFormat weather_format() { return fine_format(kNoiseRange, kNoiseRange, kNoiseRange); }
// A standard normal cellular pattern x; x^2 - 1, with a step on zero; the slopes of lumps in u and v; their height.
KERNEL_FN ByteFormat lace_format() { return {{4.0f / 127, 1.0f / 16, 4.0f / 127, 0.4f, 0.4f}, false, 7}; }
// Two standard normal vectors, and a scalar from -2 to 2.
KERNEL_FN ByteFormat white_noise_format() {
  return {{kNoiseRange / 127, kNoiseRange / 127, kNoiseRange / 127, 0.45f, 2.0f / 7}};
}

inline constexpr int kNoiseMapSizeLog2 = 9;
inline constexpr int kNoiseMapSize = 1 << kNoiseMapSizeLog2;
inline constexpr int kWhiteNoiseSizeLog2 = 7;
inline constexpr int kNoiseVolumeSize = 64;

// The lace map, the weather map or a map of caustics.
KERNEL_FN ByteMap noise_map(TexelPair* pairs) { return {pairs, kNoiseMapSizeLog2, kNoiseMapSizeLog2 - 1}; }

template <class F>
KERNEL_FN Vec2<F> wrapped(const Vec2<F>& position) {
  return {fraction(position.x), fraction(position.y)};
}

// The mean and variance of a value over a footprint.
template <class F>
struct Filtered {
  F mean, variance;
};

// From channels a and b of a map that holds a standard normal x, and x^2 - 1. Filtered, the second gives the
// variance that was removed from the first.
template <class F>
KERNEL_FN Filtered<F> filtered_normal(const Channels<F>& texel) {
  return {texel.a, max(1.0f + texel.b - square(texel.a), 0.0f)};
}

template <class F>
KERNEL_FN Filtered<F> add_weighted(const Filtered<F>& sum, const Filtered<F>& term, Like<F> weight) {
  return {sum.mean + term.mean * weight, sum.variance + term.variance * square(weight)};
}

// Trilinear 3D noise. Each cell holds its eight corners as signed bytes, x running fastest, then y. `position` is in
// 2^-32 of the period.
template <class I>
KERNEL_FN auto sample_noise_volume(const Pair<int>* volume, const Vec3<I>& position) {
  static_assert(kNoiseVolumeSize == 1 << 6);
  const auto whole = [](I coordinate) { return logical_shift_right(coordinate, 26); };
  const auto part = [](I coordinate) { return logical_shift_right(coordinate << 6, 16); };
  const Pair<I> words = gather(volume, whole(position.x) | whole(position.y) << 6 | whole(position.z) << 12);
  const Pair<I> weights = bilinear_weights(part(position.x), part(position.y), I(kFullWeight));
  const auto face = [&](I word) {
    return to_float(dot_fields<0, 8>(word, weights.x, dot_fields<8, 8>(word, weights.y, I(0))));
  };
  return mix(face(words.x), face(words.y), to_float(part(position.z)) * 0x1p-16f) *
         (kNoiseRange / (127 * kFullWeight * kFieldScale<I>));
}

// The scrolling of a pattern with the wind. In a loop, two copies are cross-faded, and each resets while its weight is
// zero. The weights' squares add to 1, which preserves variance.
struct Drift {
  Vec2<int> first, second;  // offsets, in 2^-32 of the pattern's period
  float first_weight, second_weight;

  template <class Sample>
  [[nodiscard]] KERNEL_FN auto blend(const Sample& sample) const {
    decltype(sample(first)) sum{};
    const int copy_count = second_weight > 0 ? 2 : 1;
    KERNEL_NO_UNROLL
    for (int copy = 0; copy < copy_count; ++copy)
      sum = sum + sample(copy == 0 ? first : second) * (copy == 0 ? first_weight : second_weight);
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
