// Stochastic tiling, which hides a cascade's period. The sea is cut into warped stripes, each with a randomly offset
// copy of the tile. Neighbours are blended with weights whose squares add to 1, which preserves a Gaussian field's
// variance (Heitz and Neyret 2018). Stripes need two copies at a time, where hexagons need three.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Taste: cycles per tile in x and z. Their ratio is near golden, so no short step of whole tiles stays in one stripe.
KERNEL_FN Vec2f stripes_per_tile() { return {2.625f, 1.625f}; }
KERNEL_FN Vec2f warp_cycles_per_tile() { return {-0.203125f, 0.328125f}; }
// The blend between stripes spans a tenth of a tile, which is the longest wave of most cascades.
inline constexpr float kSeamWidth = 0.31f;  // stripes; taste

struct TilingStripes {
  bool is_on;
  int first;         // the index of the stripe at the anchor
  float phase;       // the anchor's position across it, from 0 to 1
  float warp_phase;  // the anchor's position along it, in cycles of the warp
};

// Shifts are in 2^-32 of a tile. The main copy has the greater weight.
template <class F>
struct TileCopies {
  Vec2<IntOf<F>> main_shift, other_shift;
  F main_weight, other_weight;
  Vec2<F> angle_gradient;  // the gradient, per tile, of the angle whose cosine and sine those weights are
  bool has_other;

  // Calls `add` with each shift and weight. A loop, to keep the code small enough for a CPU's cache.
  template <class Add>
  KERNEL_FN void for_each(const Add& add) const {
    Vec2<IntOf<F>> shift = main_shift;
    F weight = main_weight;
    KERNEL_NO_UNROLL
    for (int remaining = has_other ? 2 : 1; remaining > 0; --remaining, shift = other_shift, weight = other_weight)
      add(shift, weight);
  }
};

template <class I>
KERNEL_FN auto in_tiles(const Vec2<I>& shift) {
  return Vec2{to_float(logical_shift_right(shift.x, 16)), to_float(logical_shift_right(shift.y, 16))} * 0x1p-16f;
}

// `tiles` is the position from the anchor. `seam_strength` scales the lesser weight, which is dropped in this outer
// part of the seam's width.
template <class F>
KERNEL_FN TileCopies<F> tile_copies_at(const TilingStripes& stripes, const Vec2<F>& tiles, Like<F> seam_strength,
                                       float skipped) {
  using I = IntOf<F>;
  if (!stripes.is_on) return {{}, {}, 1.0f, 0.0f, {}, false};
  constexpr float kWarpAmplitude = 3.2f;  // gives a warp of 0.4 stripes each way; taste
  const F along = fraction(dot(tiles, warp_cycles_per_tile()) + stripes.warp_phase) - 0.5f;
  const F across = dot(tiles, stripes_per_tile()) + stripes.phase + kWarpAmplitude * along * (1.0f - 2.0f * abs(along));
  const F whole = floor(across);
  const F offset = across - whole - 0.5f;
  const auto shift = [&](F stripe) {
    const I seed = wrapping_product(wrapping_sum(to_int(stripe), I(stripes.first)), I(0x2C1B3C6D));
    const I bits = wrapping_product(seed ^ logical_shift_right(seed, 15), I(0x297A2D39));  // one hash round is enough
    return Vec2<I>{bits << 16, bits & ~0xFFFF};
  };
  // 0 at the seam's edge, and a half in its middle.
  const F seam_depth = max((abs(offset) - 0.5f) * (1.0f / kSeamWidth) + 0.5f, 0.0f);
  if (skipped > 0) seam_strength = seam_strength * saturate(seam_depth * (2 / skipped) - 1.0f);
  TileCopies<F> copies{shift(whole), {}, 1.0f, 0.0f, {}, any(seam_depth * seam_strength > 0.0f)};
  if (!copies.has_other) return copies;

  const F side = select(offset < 0.0f, F(-1.0f), F(1.0f));
  const F angle = seam_depth * seam_depth * (3.0f - 2.0f * seam_depth) * (kPi / 2);
  const Vec2<F> gradient = warp_cycles_per_tile() * (kWarpAmplitude * (1.0f - 4.0f * abs(along))) + stripes_per_tile();
  copies.other_shift = shift(whole + side);
  copies.other_weight = seam_strength * angle * polynomial(angle * angle, 1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040);
  copies.main_weight = sqrt(1.0f - square(copies.other_weight));
  copies.angle_gradient = gradient * (side * seam_depth * (1.0f - seam_depth) * (3 * kPi / kSeamWidth));
  return copies;
}

// For pixels only. Once filtering leaves just waves a few pixels long, a seam is invisible and one copy is enough.
template <class F>
KERNEL_FN F seam_strength_at(F texels_per_tile_log2) {
  constexpr float kFadeStart = 5.7f;  // log2 of texels per tile; taste
  constexpr float kFadeRate = 2.0f;   // per octave; taste
  return saturate(kFadeRate * (texels_per_tile_log2 - kFadeStart));
}

}  // namespace spindrift
