// An array of mip maps of one size, for wakes and for the textures of meshes.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

using MapFormat = TexelFormat<11, 11>;

struct MapArray {
  Texel* texels;  // [layer][mip map]
  int size;
  int level_count;
  int layer_count;

  [[nodiscard]] KERNEL_FN Texel* layer(int index) const {
    return row_of(texels, index, level_offset(size, level_count));
  }
};

struct ReduceMapArray {
  MapArray maps;
  int level;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {maps.size >> level, (maps.size >> level) * maps.layer_count};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int size = maps.size >> level;
    reduce_texels<MapFormat>(Items<F>{stacked.x, stacked.y % size, stacked.count}, maps.layer(stacked.y / size),
                             maps.size, level);
  }
};

}  // namespace spindrift
