#include <cuda_runtime.h>

#include "cuda_standin/test_kernels.h"

namespace standin {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays)
__global__ void number_items(int* out) { out[threadIdx.x] = static_cast<int>(threadIdx.x); }

__global__ void load_misaligned_vector(int* out) {
  const int4 four = *reinterpret_cast<const int4*>(out + 2);
  out[0] = four.x + four.y + four.z + four.w;
}

__global__ void overrun_shared_array(int* out) {
  __shared__ int first[32], second[32];
  second[threadIdx.x % 32] = first[threadIdx.x];
  __syncthreads();
  first[threadIdx.x % 32] = out[0];
  out[threadIdx.x] = second[31 - threadIdx.x % 32];
}

__global__ void overrun_local_array(int* out) {
  volatile int own[32];
  own[threadIdx.x] = 1;
  out[0] = own[0];
}

template <bool Synchronises>
__global__ void broadcast_from_thread_zero(int* out) {
  __shared__ int value;
  if (threadIdx.x == 0) value = static_cast<int>(blockIdx.x) + 1;
  if (Synchronises) __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

template <unsigned Skipping>
__global__ void skip_barrier(int* out) {
  if (threadIdx.x >= Skipping) __syncthreads();
  out[threadIdx.x] = 0;
}

template <bool Synchronises>
__global__ void pass_to_next_lane(int* out) {
  __shared__ int values[32];
  values[(threadIdx.x + 1) % 32] = static_cast<int>(threadIdx.x);
  if (Synchronises) __syncwarp();
  out[threadIdx.x] = values[threadIdx.x];
}

__global__ void skip_shuffle(int* out) {
  if (threadIdx.x > 0) out[threadIdx.x] = __shfl_sync(~0U, out[threadIdx.x], 1);
}
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace

const TestKernel kNumberItems = number_items;
const TestKernel kLoadMisalignedVector = load_misaligned_vector;
const TestKernel kOverrunSharedArray = overrun_shared_array;
const TestKernel kOverrunLocalArray = overrun_local_array;
const TestKernel kBroadcast = broadcast_from_thread_zero<true>;
const TestKernel kBroadcastWithNoBarrier = broadcast_from_thread_zero<false>;
const TestKernel kBarrierThatALaneSkips = skip_barrier<1>;
const TestKernel kBarrierThatAWarpSkips = skip_barrier<32>;
const TestKernel kPassToNextLane = pass_to_next_lane<true>;
const TestKernel kPassToNextLaneWithNoBarrier = pass_to_next_lane<false>;
const TestKernel kShuffleThatALaneSkips = skip_shuffle;

}  // namespace standin
