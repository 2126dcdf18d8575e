// Runs a kernel on a GPU, with one thread for each item, or one block.
#pragma once

#include "kernels/device/cuda/launch.h"
#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"

namespace spindrift::gpu {

inline constexpr int kBlockThreads = 128;

template <class K>
constexpr int block_threads() {
  if constexpr (kRunsInBlocks<K>) {
    return K::Block::kThreads;
  } else {
    return kBlockThreads;
  }
}

// The least blocks that must fit a multiprocessor. Left to choose, as 0 leaves it, ptxas spills a few registers of some
// kernels to fit more. A kernel that fits more with no spill may specialise this.
template <class K>
inline constexpr int kLeastBlocks = kRunsInBlocks<K> ? 0 : 1;

// The items that a warp takes from one row. Nearer to a square, its threads branch more alike, but coalesce less.
template <class K>
inline constexpr int kWarpWidth = 32;

// Blocks are numbered row by row in x alone, since a grid's y ends at 65,535.
template <class K>
__device__ __forceinline__ void run_own_item(const K& kernel) {
  const Extent extent = kernel.extent();
  const unsigned block_columns = (extent.width + blockDim.x - 1) / blockDim.x;
  const int x = static_cast<int>(blockIdx.x % block_columns * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(blockIdx.x / block_columns * blockDim.y + threadIdx.y);
  if (x >= extent.width || y >= extent.height) return;
  if constexpr (kRunsItemByItem<K>) {
    kernel(x);
  } else {
    kernel(Items<float>{x, y, 1});
  }
}

// The parameters stay in constant memory even where a kernel indexes its arrays by a variable.
template <class K>
__global__ void __launch_bounds__(block_threads<K>(), kLeastBlocks<K>) run_items(const __grid_constant__ K kernel) {
  if constexpr (kRunsInBlocks<K>) {
    __shared__ typename K::Shared shared;
    kernel({static_cast<int>(blockIdx.x)}, shared);
  } else {
    run_own_item(kernel);
  }
}

// A kernel with an algorithm of its own for the GPU specialises this.
template <class K>
struct GpuLaunch {
  static void run(const K& kernel, cudaStream_t stream) {
    static_assert(sizeof(K) <= 4096, "kernel parameters");
    const Extent extent = kernel.extent();
    if constexpr (kRunsInBlocks<K>) {
      launch(run_items<K>, extent.width, dim3(block_threads<K>()), stream, kernel);
    } else {
      // A warp lies along a row, so that its loads and stores coalesce.
      const dim3 threads = extent.height % 4 == 0 || extent.height > 16
                               ? dim3(kWarpWidth<K>, kBlockThreads / kWarpWidth<K>)
                               : dim3(kBlockThreads);
      const unsigned blocks =
          (extent.width + threads.x - 1) / threads.x * ((extent.height + threads.y - 1) / threads.y);
      launch(run_items<K>, blocks, threads, stream, kernel);
    }
  }
};

}  // namespace spindrift::gpu

#define COMPILE_KERNEL(...)                                                             \
  template <>                                                                           \
  void launch_on_gpu<__VA_ARGS__>(const void* kernel, cudaStream_t stream) {            \
    gpu::GpuLaunch<__VA_ARGS__>::run(*static_cast<const __VA_ARGS__*>(kernel), stream); \
  }
