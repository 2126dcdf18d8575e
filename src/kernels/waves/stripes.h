// Hides a cascade's period. The sea is cut into wavy stripes, each showing its own shifted copy of the tile, and
// neighbours are blended with weights whose squares add to 1, which keeps a Gaussian field's variance (Heitz and Neyret
// 2018). Stripes need two copies at a time, where hexagons need three.
#pragma once

#include "kernels/waves/surface_sample.h"

namespace spindrift {

// Stripes per tile. Their ratio is golden, so no short step of whole tiles stays within one stripe.
KERNEL_FN Vec2f stripes_per_tile() { return {2.625f, 1.625f}; }
KERNEL_FN Vec2f wobbles_per_tile() { return {-0.203125f, 0.328125f}; }
// As a share of a stripe: a tenth of a tile, which is the longest wave of most cascades.
inline constexpr float kSeamShare = 0.31f;

struct Stripes {
  bool are_on;
  int first;     // the number of the stripe at the anchor
  float phase;   // the anchor's place in it
  float wobble;  // the anchor's place along it, in wobbles
};

// Shifts are in tiles. The main copy has the greater weight.
template <class F>
struct Copies {
  Vec2<F> main_shift, other_shift;
  F main_weight, other_weight;
  Vec2<F> turning;  // the gradient, per tile, of the angle whose cosine and sine those weights are
  bool has_other;

  // Calls `add` with each shift and weight. A loop, to keep the code small enough for a CPU's cache.
  template <class Add>
  KERNEL_FN void for_each(const Add& add) const {
    Vec2<F> shift = main_shift;
    F weight = main_weight;
    KERNEL_NO_UNROLL
    for (int left = has_other ? 2 : 1; left > 0; --left, shift = other_shift, weight = other_weight) add(shift, weight);
  }
};

// `tiles` is the position from the anchor. `seam_strength` scales the lesser weight.
template <class F>
KERNEL_FN Copies<F> copies_at(const Stripes& stripes, const Vec2<F>& tiles, Like<F> seam_strength) {
  using I = IntOf<F>;
  if (!stripes.are_on) return {{}, {}, 1.0f, 0.0f, {}, false};
  constexpr float kWobble = 3.2f;
  const F along = fraction(dot(tiles, wobbles_per_tile()) + stripes.wobble) - 0.5f;
  const F across = dot(tiles, stripes_per_tile()) + stripes.phase + kWobble * along * (1.0f - 2.0f * abs(along));
  const F whole = floor(across);
  const F offset = across - whole - 0.5f;
  const auto shift = [&](F stripe) {
    const I spread = wrapping_product(wrapping_sum(to_int(stripe), I(stripes.first)), I(0x2C1B3C6D));
    const I bits = wrapping_product(spread ^ shift_in_zeros(spread, 15), I(0x297A2D39));  // one round is enough here
    return Vec2<F>{to_float(bits & 0xFFFF), to_float(shift_in_zeros(bits, 16))} * 0x1p-16f;
  };
  // 0 at the seam's edge, and a half in its middle.
  const F depth = max((abs(offset) - 0.5f) * (1.0f / kSeamShare) + 0.5f, 0.0f);
  Copies<F> copies{shift(whole), {}, 1.0f, 0.0f, {}, any(depth * seam_strength > 0.0f)};
  if (!copies.has_other) return copies;

  const F side = select(offset < 0.0f, F(-1.0f), F(1.0f));
  const F angle = depth * depth * (3.0f - 2.0f * depth) * (kPi / 2);
  const Vec2<F> gradient = wobbles_per_tile() * (kWobble * (1.0f - 4.0f * abs(along))) + stripes_per_tile();
  copies.other_shift = shift(whole + side);
  copies.other_weight = seam_strength * angle * polynomial(angle * angle, 1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040);
  copies.main_weight = sqrt(1.0f - square(copies.other_weight));
  copies.turning = gradient * (side * depth * (1.0f - depth) * (3 * kPi / kSeamShare));
  return copies;
}

// For pixels. Where a filter has left only waves a few pixels long, no seam can be seen, and one copy will do.
template <class F>
KERNEL_FN F seam_strength_at(F texels_per_tile_log2) {
  return saturate(2.0f * (texels_per_tile_log2 - 5.0f));
}

}  // namespace spindrift
