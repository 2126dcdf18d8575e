// Tileable mip maps that trade precision for speed: a bilinear tap is one read, and is weighted before it is unpacked.
//
// A texel has channels a, b and c of eight bits, and d and e of four. It is stored with the one below it, and a row
// ends with a copy of its start. So the four texels of any tap are sixteen adjacent bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// Each word has the upper texel in its low half. From the lowest bit, the first holds a and b, and the second e, d, c.
using TexelPair = Pair<int>;

// The weights of a filter's taps add to this.
inline constexpr int kWeightBits = 14;
inline constexpr int kFullWeight = 1 << kWeightBits;

// What the integers in a texel stand for.
struct ByteFormat {
  Channels<float> steps;
  bool is_fine = false;  // whether d and e are four more bits of a and b
  float b_offset = 0;    // the value of a zero in b

  // `sums` are of taps.
  template <class I>
  [[nodiscard]] KERNEL_FN auto decode(const Channels<I>& sums) const {
    constexpr float kPerSum = 1 / (kFullWeight * kFieldScale<I>);
    auto values = Channels{to_float(sums.a) * (steps.a * kPerSum), to_float(sums.b) * (steps.b * kPerSum),
                           to_float(sums.c) * (steps.c * kPerSum), to_float(sums.d) * (steps.d * (kPerSum / 16)),
                           to_float(sums.e) * (steps.e * (kPerSum / 16))};
    if (b_offset != 0) values.b = values.b + b_offset;
    if (!is_fine) return values;
    return decltype(values){values.a + values.d, values.b + values.e, values.c, 0.0f, 0.0f};
  }

  // One texel, in the low half of each word.
  template <class F>
  [[nodiscard]] KERNEL_FN Pair<IntOf<F>> encode(const Channels<F>& values) const {
    using I = IntOf<F>;
    const auto nearest = [](F value, float step, float limit) {
      return nearest_int(clamp(value * (1 / step), -limit, limit - 1));
    };
    const F from_offset = values.b - b_offset;
    const I a = nearest(values.a, steps.a, 128);
    const I b = nearest(from_offset, steps.b, 128);
    const I d = nearest(is_fine ? values.a - to_float(a) * steps.a : values.d, steps.d, 8);
    const I e = nearest(is_fine ? from_offset - to_float(b) * steps.b : values.e, steps.e, 8);
    return {(a & 0xFF) | (b & 0xFF) << 8, (e & 0xF) | (d & 0xF) << 4 | (nearest(values.c, steps.c, 128) & 0xFF) << 8};
  }
};

// Twelve bits for a and for b, and eight for c, each over plus or minus its range.
KERNEL_FN ByteFormat fine_format(float a_range, float b_range, float c_range) {
  return {{a_range / 127, b_range / 127, c_range / 127, a_range / (127 * 16), b_range / (127 * 16)}, true};
}

// In 2^-32 of the map's period, so that sums wrap as the map does.
template <class F>
KERNEL_FN IntOf<F> fixed_fraction(F periods) {
  if constexpr (Scalar<F>) {
    return static_cast<int>(static_cast<std::int64_t>(periods * 0x1p32f));
  } else {
    return to_int(fraction(periods) * 0x1p30f) << 2;  // few processors convert lanes to 64 bits
  }
}
template <class F>
KERNEL_FN Vec2<IntOf<F>> fixed_position(const Vec2<F>& periods) {
  return {fixed_fraction(periods.x), fixed_fraction(periods.y)};
}

template <class I>
KERNEL_FN Vec2<I> wrapping_sum(const Vec2<I>& a, const Vec2<I>& b) {
  return {wrapping_sum(a.x, b.x), wrapping_sum(a.y, b.y)};
}

// The bilinear weights of the left texels and of the right ones, the upper in each low half. `across` and `down` are in
// 2^-16 of a texel. The four add to `weight` exactly.
template <class I>
KERNEL_FN Pair<I> bilinear_weights(I across, I down, I weight) {
  const I lower = share_of(weight, down);
  const I upper = weight - lower;
  const I right = shares_of(upper, lower, across);
  return {(upper | lower << 16) - right, right};
}

// Levels are stored from the smallest, each starting at half its own size in its own rows.
template <class I>
KERNEL_FN I byte_map_index(I x, I y, I size) {
  return (y + (size >> 1)) * (size + 1) + x;
}

KERNEL_FN int byte_map_pairs(int size) { return byte_map_index(0, size, size); }

template <class I>
KERNEL_FN void add_texels(Channels<I>& sums, const Quad<I>& words, const Pair<I>& weights) {
  sums = {dot_fields<0, 8>(words.x, weights.x, dot_fields<0, 8>(words.z, weights.y, sums.a)),
          dot_fields<8, 8>(words.x, weights.x, dot_fields<8, 8>(words.z, weights.y, sums.b)),
          dot_fields<8, 8>(words.y, weights.x, dot_fields<8, 8>(words.w, weights.y, sums.c)),
          dot_fields<4, 4>(words.y, weights.x, dot_fields<4, 4>(words.w, weights.y, sums.d)),
          dot_fields<0, 4>(words.y, weights.x, dot_fields<0, 4>(words.w, weights.y, sums.e))};
}

// The two levels around a level of detail.
template <class F>
struct LevelBlend {
  IntOf<F> fine_size_log2;
  IntOf<F> coarse_weight;
  bool has_coarse;    // in any lane
  bool is_magnified;  // in every lane
};

struct ByteMap {
  TexelPair* pairs;  // null for no map
  int size_log2;
  int last_level;  // which holds the mean of a whole period, and is at least two texels wide

  [[nodiscard]] KERNEL_FN int size() const { return 1 << size_log2; }

  // The map this many after this one in an array.
  [[nodiscard]] KERNEL_FN ByteMap layer(int index) const {
    return {row_of(pairs, index, byte_map_pairs(size())), size_log2, last_level};
  }

  // `lod` is not negative.
  template <class F>
  [[nodiscard]] KERNEL_FN LevelBlend<F> levels_round(F lod) const {
    const IntOf<F> steps = to_int(min(lod, to_float(last_level)) * to_float(kFullWeight));
    const IntOf<F> coarse_weight = steps & (kFullWeight - 1);
    return {size_log2 - (steps >> kWeightBits), coarse_weight, any(coarse_weight > 0), false};
  }

  // `texels_log2` is that of the number of the filter's widths in a period.
  template <class F>
  [[nodiscard]] KERNEL_FN LevelBlend<F> short_blend(F texels_log2) const {
    const F lod = to_float(size_log2) - texels_log2;
    return any(lod > kBlendStart) ? levels_round(with_short_blends(lod)) : LevelBlend<F>{size_log2, 0, false, true};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN LevelBlend<F> even_blend(F texels_log2) const {
    const F lod = to_float(size_log2) - texels_log2;
    return any(lod > 0.0f) ? levels_round(max(lod, 0.0f)) : LevelBlend<F>{size_log2, 0, false, true};
  }

  // A bilinear tap of one level, whose first texel is at the origin.
  template <class I, class Bits>
  KERNEL_FN void add_tap(Channels<I>& sums, const Vec2<I>& position, Bits level_size_log2, I weight) const {
    const auto whole = [&](I coordinate) { return logical_shift_right(coordinate, 32 - level_size_log2); };
    const auto part = [&](I coordinate) { return logical_shift_right(coordinate << level_size_log2, 16); };
    const I index = byte_map_index(whole(position.x), whole(position.y), I(Bits(1) << level_size_log2));
    add_texels(sums, gather_with_next(pairs, index), bilinear_weights(part(position.x), part(position.y), weight));
  }

  // A tap of the largest level. It gives the same sums as a trilinear one, so no lane depends on its neighbours.
  template <class I>
  KERNEL_FN void add_bilinear(Channels<I>& sums, const Vec2<I>& position, Like<I> weight) const {
    add_tap(sums, position, size_log2, weight);
  }

  template <class F, class I>
  KERNEL_FN void add_trilinear(Channels<I>& sums, const Vec2<I>& position, const LevelBlend<F>& levels,
                               Like<I> weight) const {
    if (levels.is_magnified) return add_bilinear(sums, position, weight);
    // A texel's centre is the mean of those that it covers, and the largest level's first is at the origin.
    const IntOf<F> half_texel = IntOf<F>(1 << 30) >> (levels.fine_size_log2 - 1);
    const auto moved = [&](const Vec2<I>& from, I by) { return wrapping_sum(from, Vec2<I>{by, by}); };
    const Vec2<I> fine = moved(position, (1 << (31 - size_log2)) - half_texel);
    const I coarse_weight = (weight * levels.coarse_weight) >> kWeightBits;
    add_tap(sums, fine, levels.fine_size_log2, weight - coarse_weight);
    // A lane at the last level gives the next no weight, but must still read within the map.
    if (levels.has_coarse)
      add_tap(sums, moved(fine, -half_texel), max(levels.fine_size_log2 - 1, IntOf<F>(1)), coarse_weight);
  }

  // The filter's width is in periods. The blend is even, since a pattern has detail at every level.
  template <class F>
  [[nodiscard]] KERNEL_FN Channels<F> sample(const ByteFormat& format, const Vec2<IntOf<F>>& position,
                                             F width_log2) const {
    Channels<IntOf<F>> sums{};
    add_trilinear(sums, position, even_blend(-width_log2), kFullWeight);
    return format.decode(sums);
  }

  // Fills these texels of a level. `values_in_row` is given the same items in some row.
  template <class F, class ValuesInRow>
  KERNEL_FN void fill(Items<F> at, int level, const ByteFormat& format, const ValuesInRow& values_in_row) const {
    const int side = size() >> level;
    const Pair<IntOf<F>> upper = format.encode(values_in_row(at));
    const Pair<IntOf<F>> lower = format.encode(values_in_row(Items<F>{at.x, (at.y + 1) & (side - 1), at.count}));
    const Pair<IntOf<F>> both{upper.x | lower.x << 16, upper.y | lower.y << 16};
    TexelPair* row = pairs + byte_map_index(0, at.y, side);
    store(at, row, both);
    if (at.x == 0) store(Items<F>{side, at.y, 1}, row, both);
  }

  // Fills them from the level before, with a box filter.
  template <class F>
  KERNEL_FN void reduce(Items<F> at, int level, bool is_fine) const {
    using I = IntOf<F>;
    const ByteFormat in_steps = is_fine ? fine_format(127, 127, 127) : ByteFormat{{1, 1, 1, 1, 1}};
    fill(at, level, in_steps, [&](Items<F> row) {
      const TexelPair* source = pairs + byte_map_index(0, 2 * row.y, size() >> (level - 1));
      const I quarters = kFullWeight / 4 * 0x10001;
      Channels<I> sums{};
      add_texels(sums, gather_with_next(source, columns(row) << 1), {quarters, quarters});
      return in_steps.decode(sums);
    });
  }
};

// One texel of a map's largest level. `pairs` is a copy of the map that the host can read.
KERNEL_FN Channels<float> texel_of(const TexelPair* pairs, int size, int x, int y, const ByteFormat& format) {
  Channels<int> sums{};
  add_texels(sums, gather_with_next(pairs, byte_map_index(x, y, size)), {kFullWeight, 0});
  return format.decode(sums);
}

// Fills a level from planes of floats.
struct FillByteMap {
  std::array<const float*, 5> planes;  // one for each channel; null for zeros
  ByteFormat format;
  ByteMap map;
  int level;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {map.size() >> level, map.size() >> level}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    map.fill(at, level, format, [&](Items<F> row) {
      const auto read = [&](std::size_t channel) {
        return planes[channel] != nullptr ? load(row, row_of(planes[channel], row.y, extent().width)) : F(0.0f);
      };
      return Channels<F>{read(0), read(1), read(2), read(3), read(4)};
    });
  }
};

// Fills one further level of an array of maps.
struct ReduceByteMaps {
  ByteMap first;
  int layer_count;
  bool is_fine;
  int level;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {first.size() >> level, (first.size() >> level) * layer_count};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int side_log2 = first.size_log2 - level;
    first.layer(stacked.y >> side_log2)
        .reduce(Items<F>{stacked.x, stacked.y & ((1 << side_log2) - 1), stacked.count}, level, is_fine);
  }
};

}  // namespace spindrift
