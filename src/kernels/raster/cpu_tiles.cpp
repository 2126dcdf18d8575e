#include "kernels/device/cpu/simd_items.h"
#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/binning.h"
#include "kernels/raster/simd_tile.h"
#include "kernels/raster/tiles.h"

namespace spindrift {

// Whichever task runs takes the next tile in line, which keeps the heavy ones first.
template <>
SIMD_ENTRY_POINT void run_on_cpu<SPINDRIFT_ISA_INDEX, RasteriseTiles>(const void* kernel, const ItemBlock& /*block*/) {
  const RasterJob& job = static_cast<const RasteriseTiles*>(kernel)->raster;
  SPINDRIFT_ISA::TileRasteriser(job, job.bins.tile_order[atomic_add(&job.bins.counters->tiles_begun, 1)]).draw();
}

}  // namespace spindrift
