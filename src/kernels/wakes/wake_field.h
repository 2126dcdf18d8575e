// Wakes and ripples. Each has a periodic map, of which one disc is shown.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

struct WakePatch {
  Vec2f centre;          // m from the anchor
  Vec2f centre_in_tile;  // from 0 to 1
  float tile;            // m
  float height_range, slope_range;
  int source;  // the index of the object that makes it, or kMaxObjects for ripples
};

template <class F>
struct WakeSample {
  F height;
  Vec2<F> slope;
  F foam;  // cover, 0 to 1
  F bubbles;
};

struct WakeField {
  MapArray maps;  // slope in x and z, height, foam and bubbles; a layer for each patch
  const WakePatch* patches;

  // `width` is the filter's, in metres.
  template <class F>
  [[nodiscard]] KERNEL_FN WakeSample<F> at(const Vec2<F>& rest, F width, int excluded_source = -1) const {
    // Taste: a patch fades out between these squared radii, in tiles^2. The second is the tile's inscribed circle.
    constexpr float kFadeStart = 0.12f, kFadeEnd = 0.25f;
    WakeSample<F> sum{};
    for (int layer = 0; layer < maps.layer_count; ++layer) {
      const WakePatch& patch = patches[layer];
      const Vec2<F> offset = (rest - patch.centre) * (1 / patch.tile);
      if (!any(dot(offset, offset) < kFadeEnd) || patch.source == excluded_source) continue;
      const MipBlend<F> blend =
          mip_blend(maps.size, maps.level_count, log2(width * (to_float(maps.size) / patch.tile)));
      const Channels<F> texel =
          sample_trilinear<MapFormat>(maps.layer(layer), blend, wrapped(offset + patch.centre_in_tile)) *
          (smoothstep(kFadeEnd, kFadeStart, dot(offset, offset)) * (1 / kChannelRange));
      sum = {sum.height + texel.c * patch.height_range, sum.slope + Vec2<F>{texel.a, texel.b} * patch.slope_range,
             max(sum.foam, texel.d), max(sum.bubbles, texel.e)};
    }
    return sum;
  }
};

}  // namespace spindrift
