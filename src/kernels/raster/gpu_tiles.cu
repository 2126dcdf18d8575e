// Rasterises each tile in one block, with its pixels' keys in shared memory.
//
// A heavy tile would keep its block long after the rest had ended, and in shared memory a 64-bit maximum is a loop of
// compare-and-swap, which its crowded pixels would repeat. So many blocks draw it first, into global memory, where that
// maximum is one instruction.
#include <utility>

#include "kernels/device/cuda/launch_items.h"
#include "kernels/raster/warp_rasteriser.h"

namespace spindrift::gpu {
namespace {

constexpr int kTileWarps = 12;  // two such blocks fit a multiprocessor's registers
constexpr int kTileThreads = kTileWarps * kWarpLanes;
constexpr int kTilePixels = kTileWidth * kTileHeight;

// For heavy tiles. With fewer entries a warp, more of its batches are part full.
constexpr int kPartWarps = 8;
constexpr int kPartThreads = kPartWarps * kWarpLanes;
constexpr int kPartEntries = 16;
constexpr int kMostParts = 32;
constexpr int kHeavyTilesAtOnce = 64;

__global__ void __launch_bounds__(kPartThreads) rasterise_heavy_tiles(const __grid_constant__ RasteriseTiles job) {
  __shared__ std::array<WarpRasteriser::Queue, kPartWarps> queues;
  const Bins& bins = job.raster.bins;
  const int warp = static_cast<int>(threadIdx.x / kWarpLanes);
  const int part = static_cast<int>(blockIdx.x / kHeavyTilesAtOnce);
  for (int place = blockIdx.x % kHeavyTilesAtOnce; place < bins.counters->heavy_tiles; place += kHeavyTilesAtOnce) {
    const int tile = bins.tile_order[place];
    const int parts = min((bins.starts[tile + 1] - bins.starts[tile]) / kPartEntries, kMostParts);
    if (part >= parts) continue;
    WarpRasteriser(job.raster, tile, row_of(job.heavy_keys, place, kTilePixels), queues[warp])
        .draw(part * kPartWarps + warp, parts * kPartWarps);
  }
}
static_assert(kPartEntries <= kLightTileEntries, "or a heavy tile could get no block");

// Calls `take(pixel)` for each pixel of the tile, and stores the id of the key that it returns.
template <class Take>
__device__ void store_ids(const RasterJob& job, int tile, const Take& take) {
  constexpr int kRowsAtOnce = kTileThreads / kTileWidth;
  static_assert(kTileThreads % kTileWidth == 0);
  const PixelBox<int> box = job.tiles().pixels(tile);
  const PixelRect& rect = job.projection.rect;
  const int x = box.left + static_cast<int>(threadIdx.x % kTileWidth);
  const int top = box.top + static_cast<int>(threadIdx.x / kTileWidth);
  if (x > box.right) return;
  int* out = row_of(job.visibility, top - rect.y, rect.width) + (x - rect.x);
  for (int y = top, pixel = threadIdx.x; y <= box.bottom; y += kRowsAtOnce, pixel += kTileThreads) {
    *out = id_of(take(pixel));
    out += kRowsAtOnce * rect.width;
  }
}

__global__ void __launch_bounds__(kTileThreads) rasterise_tiles(const __grid_constant__ RasteriseTiles job) {
  __shared__ std::array<FragmentKey, kTilePixels> keys;
  __shared__ std::array<WarpRasteriser::Queue, kTileWarps> queues;
  const int place = static_cast<int>(blockIdx.x);
  const int tile = job.raster.bins.tile_order[place];
  if (place < job.raster.bins.counters->heavy_tiles) {
    FragmentKey* drawn = row_of(job.heavy_keys, place, kTilePixels);
    store_ids(job.raster, tile, [&](int pixel) { return std::exchange(drawn[pixel], 0); });
    return;
  }
  for (unsigned pixel = threadIdx.x; pixel < kTilePixels; pixel += kTileThreads) keys[pixel] = 0;
  __syncthreads();
  const int warp = static_cast<int>(threadIdx.x / kWarpLanes);
  WarpRasteriser(job.raster, tile, keys.data(), queues[warp]).draw(warp, kTileWarps);
  __syncthreads();
  store_ids(job.raster, tile, [&](int pixel) { return keys[pixel]; });
}

}  // namespace

template <>
struct GpuLaunch<RasteriseTiles> {
  static void run(const RasteriseTiles& job, cudaStream_t stream) {
    launch(rasterise_heavy_tiles, kHeavyTilesAtOnce * kMostParts, dim3(kPartThreads), stream, job);
    launch(rasterise_tiles, job.extent().width, dim3(kTileThreads), stream, job);
  }
};

}  // namespace spindrift::gpu

namespace spindrift {

COMPILE_KERNEL(RasteriseTiles)

}  // namespace spindrift
