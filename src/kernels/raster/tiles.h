// Fills the visibility buffer from the bins. The CPU and the GPU each have their own algorithm, in cpu_tiles.cpp and
// gpu_tiles.cu, and give the same pixels.
#pragma once

#include <cstddef>

#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/binning.h"

namespace spindrift {

// Greater for the nearer fragment, then for the lesser id, so one atomic maximum settles a pixel in any order. Zero is
// the sky.
using FragmentKey = unsigned long long;  // the type that atomicMax takes

struct RasteriseTiles {
  RasterJob raster;
  FragmentKey* heavy_keys;  // only on a GPU: [place in the order of tiles][pixel]; zero before and after

  [[nodiscard]] KERNEL_FN Extent extent() const { return {raster.tiles().count()}; }

  // One for each pixel of as many tiles as can be heavy.
  static std::size_t heavy_key_count(const TileGrid& tiles) {
    return static_cast<std::size_t>(tiles.count() / 2) * kTileWidth * kTileHeight;
  }
};

template <>
inline constexpr Extent kCpuTaskItems<RasteriseTiles>{1, 1};

}  // namespace spindrift
