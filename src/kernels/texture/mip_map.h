// Periodic square maps with box-filtered levels (Williams 1983). Texel (0, 0) of level 0 lies at the origin.
//
// A level is stored in vertical strips, so that nearby texels share pages and cache lines in any view direction.
// A strip is padded with a copy of the next column and of its own first row, so that no fetch has to wrap.
#pragma once

#include <cstddef>

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/texel.h"

namespace spindrift {

inline constexpr int kStripWidthLog2 = 3;
inline constexpr int kStripWidth = 1 << kStripWidthLog2;
inline constexpr int kStripPitch = kStripWidth + 1;

// Texels before `level` in a map `size` texels wide. Some of a level narrower than a strip are never written.
template <class I>
KERNEL_FN I level_offset(int size, I level) {
  const I squares = (4 * size * size - 1) & 0x55555555;  // size^2 + (size/2)^2 + ... + 1
  const I texels = squares - (squares >> (level + level)) + ((size - (I(size) >> level)) << 1);
  return texels + (texels >> kStripWidthLog2) + (level << 5);
}

// Within a level.
template <class I>
KERNEL_FN I texel_index(I x, I y, I size_log2) {
  const I strip = x >> kStripWidthLog2;
  const I rows_before = (strip << size_log2) + y;
  return ((rows_before + strip) << kStripWidthLog2) + rows_before + strip + (x & (kStripWidth - 1));
}

KERNEL_FN int log2_of(int size) { return (bits_of(to_float(size)) >> 23) - 127; }

template <class F>
KERNEL_FN void store_texels(Items<F> at, Texel* level, int size, const Pair<IntOf<F>>& texels) {
  const auto store_row = [&](int y) {
    for_each_run<kStripWidth>(at, texels, [&](int x, const auto& run) {
      Texel* first = level + texel_index(x, y, log2_of(size));
      for (std::size_t i = 0; i < run.size(); ++i) first[i] = run[i];
      if (x % kStripWidth == 0) level[texel_index((x - 1) & (size - 1), y, log2_of(size)) + 1] = run[0];
      prefetch(first + 2 * kStripPitch);
    });
  };
  store_row(at.y);
  if (at.y == 0) store_row(size);
}

// One level of a map, ready for several taps.
template <class F>
struct MipLevel {
  IntOf<F> offset;
  IntOf<F> last;  // the last column or row, which is also the wrap mask
  IntOf<F> size_log2;
  F scale;        // texels per tile
  F first_texel;  // minus the position of texel 0's centre, in texels
};

template <class F>
KERNEL_FN MipLevel<F> mip_level(int map_size, IntOf<F> level) {
  const IntOf<F> size = IntOf<F>(map_size) >> level;
  return {level_offset(map_size, level), size - 1, log2_of(map_size) - level, to_float(size),
          float_from_bits((126 - level) << 23) - 0.5f};
}

template <class F>
KERNEL_FN MipLevel<F> finest_level(int map_size) {
  return {0, map_size - 1, log2_of(map_size), to_float(map_size), 0.0f};
}

// The four texels around a point.
template <class F>
struct BilinearTap {
  IntOf<F> index;   // of the top left texel
  Quad<F> weights;  // in row-major order
};

// `position` is in tiles.
template <class F>
KERNEL_FN BilinearTap<F> bilinear_tap(const MipLevel<F>& level, const Vec2<F>& position, F weight) {
  const F x = position.x * level.scale + level.first_texel;
  const F y = position.y * level.scale + level.first_texel;
  const IntOf<F> left = floor_to_int(x);
  const IntOf<F> top = floor_to_int(y);
  const F right_weight = x - to_float(left);
  const F lower = weight * (y - to_float(top));
  const F upper = weight - lower;
  return {level.offset + texel_index(left & level.last, top & level.last, level.size_log2),
          {upper - upper * right_weight, upper * right_weight, lower - lower * right_weight, lower * right_weight}};
}

template <class Format, class F>
KERNEL_FN Channels<F> sample_tap(const Texel* map, const BilinearTap<F>& tap) {
  const auto [upper, lower] = gather_two_by_two(map, tap.index, kStripPitch);
  return Format::unpack(upper.x, upper.y) * tap.weights.x + Format::unpack(upper.z, upper.w) * tap.weights.y +
         Format::unpack(lower.x, lower.y) * tap.weights.z + Format::unpack(lower.z, lower.w) * tap.weights.w;
}

// Brilinear filtering: two levels are blended only round the middle of an octave, so most taps read one.
inline constexpr float kBlendWidth = 0.25f;  // octaves; taste
inline constexpr float kBlendStart = 0.5f - 0.5f * kBlendWidth;

// From 0 up.
template <class F>
KERNEL_FN F with_short_blends(F lod) {
  const F shifted = max(lod - kBlendStart, 0.0f);
  return floor(shifted) + min(fraction(shifted) * (1 / kBlendWidth), 1.0f);
}

// The two levels around a level of detail. The level after a map's last counts as zero.
template <class F>
struct MipBlend {
  MipLevel<F> fine, coarse;
  F fine_weight, coarse_weight;
  bool has_coarse;
};

template <class F>
KERNEL_FN MipBlend<F> mip_blend(int map_size, int level_count, F lod) {
  if (!any(lod > 0.0f)) return {finest_level<F>(map_size), {}, 1.0f, 0.0f, false};
  const float last = to_float(level_count - 1);
  const F clamped = clamp(lod, 0.0f, last + 1.0f);
  const F fine = min(floor(clamped), last);
  const F coarse_fraction = clamped - fine;
  const F coarse_weight = select(fine < last, coarse_fraction, F(0.0f));
  return {mip_level<F>(map_size, to_int(fine)), mip_level<F>(map_size, to_int(min(fine + 1.0f, last))),
          1.0f - coarse_fraction, coarse_weight, any(coarse_weight > 0.0f)};
}

template <class Format, class F>
KERNEL_FN Channels<F> sample_trilinear(const Texel* map, const MipBlend<F>& blend, const Vec2<F>& position) {
  const Channels<F> fine = sample_tap<Format>(map, bilinear_tap(blend.fine, position, blend.fine_weight));
  if (!blend.has_coarse) return fine;
  return fine + sample_tap<Format>(map, bilinear_tap(blend.coarse, position, blend.coarse_weight));
}

// Fills texels of `level` from the level before it.
template <class Format, class F>
KERNEL_FN void reduce_texels(Items<F> at, Texel* map, int map_size, int level) {
  const int size = map_size >> level;
  const IntOf<F> first = texel_index<IntOf<F>>(columns(at) << 1, 2 * at.y, log2_of(2 * size));
  const Channels<F> mean =
      sample_tap<Format>(map + level_offset(map_size, level - 1), BilinearTap<F>{first, {0.25f, 0.25f, 0.25f, 0.25f}});
  store_texels(at, map + level_offset(map_size, level), size, Format::pack(mean));
}

}  // namespace spindrift
