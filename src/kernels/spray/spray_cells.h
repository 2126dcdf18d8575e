// The grid on the sea from which particles are born. It is fixed to the world, and its cells double in size with each
// doubling of distance, so that far away fewer and larger particles stand for many.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr int kBlockSide = 8;  // cells
inline constexpr int kBlockCells = kBlockSide * kBlockSide;

struct CellBlock {
  Vec2f corner;  // m from the anchor
  float size;    // m, of a cell
  int seed;      // from its place in the world
};

struct CellLod {
  // A level fades out from this share of its range, while the next fades in.
  static constexpr float kFadeStart = 0.72f;  // taste

  Vec3f focus;   // m from the anchor
  float range;   // a level ends at this many of its cells from the focus
  float finest;  // m: this level, and any up to `nested`, reach in to the focus
  float nested;
  float coarsest;
};

template <class F>
struct Cell {
  Vec2<F> corner;
  IntOf<F> seed;
  float size;
  F reach;                     // its distance, as a share of its level's range
  F within_range, past_finer;  // 0 to 1
};

struct SprayCells {
  const CellBlock* blocks;
  int block_count;
  CellLod lod;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kBlockCells, block_count}; }

  template <class F>
  [[nodiscard]] KERNEL_FN Cell<F> cell(Items<F> at) const {
    static_assert(kBlockSide == 8);
    const CellBlock block = blocks[at.y];
    const IntOf<F> index = columns(at);
    // A batch of sixteen is a square.
    const Vec2<F> place{to_float((index & 3) | (index >> 2 & 4)), to_float((index >> 2 & 3) | (index >> 3 & 4))};
    const Vec2<F> corner = place * block.size + block.corner;
    const Vec2<F> offset = corner - horizontal(lod.focus);
    const F reach = sqrt(dot(offset, offset) + square(lod.focus.y)) * (1 / (lod.range * block.size));
    return {corner,
            wrapping_sum(index, IntOf<F>(block.seed)),
            block.size,
            reach,
            smoothstep(1.0f, CellLod::kFadeStart, reach),
            block.size > lod.finest ? smoothstep(CellLod::kFadeStart, 1.0f, 2.0f * reach) : F(1.0f)};
  }
};

}  // namespace spindrift
