// Wakes and ripples. Each has a map that repeats over the world, of which one round patch is shown.
#pragma once

#include "kernels/math/noise.h"

namespace spindrift {

struct WakePatch {
  Vec2f centre;          // m from the anchor
  Vec2f centre_in_tile;  // from 0 to 1
  float tile;            // m
  float height_range, slope_range;
  int source;  // the number of the object that makes it, or kMostObjects for ripples
};

template <class F>
struct Stir {
  F height;
  Vec2<F> slope;
  F foam;  // a cover
  F bubbles;
};

struct WakeField {
  NoiseMaps maps;  // slope in x and z, height, foam and bubbles; a layer for each patch
  const WakePatch* patches;
  int left_out = -1;  // a source

  // `width` is the filter's, in metres.
  template <class F>
  [[nodiscard]] KERNEL_FN Stir<F> at(const Vec2<F>& rest, F width) const {
    Stir<F> sum{};
    for (int layer = 0; layer < maps.layer_count; ++layer) {
      const WakePatch& patch = patches[layer];
      const Vec2<F> offset = (rest - patch.centre) * (1 / patch.tile);
      if (!any(dot(offset, offset) < 0.25f) || patch.source == left_out) continue;
      const MipBlend<F> blend =
          mip_blend(maps.size, maps.level_count, log2(width * (to_float(maps.size) / patch.tile)));
      const Channels<F> texel =
          sample_trilinear<NoiseFormat>(maps.layer(layer), blend, wrapped(offset + patch.centre_in_tile)) *
          (smoothstep(0.25f, 0.12f, dot(offset, offset)) * (1 / kChannelRange));
      sum = {sum.height + texel.c * patch.height_range, sum.slope + Vec2<F>{texel.a, texel.b} * patch.slope_range,
             max(sum.foam, texel.d), max(sum.bubbles, texel.e)};
    }
    return sum;
  }
};

}  // namespace spindrift
