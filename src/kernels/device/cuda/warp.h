// What the 32 lanes of a warp do together. All of them must make each call.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstddef>

#include "kernels/math/lanes.h"

namespace spindrift::gpu {

inline constexpr int kWarpLanes = 32;
inline constexpr unsigned kWholeWarp = ~0U;

__device__ inline int lane_number() { return static_cast<int>(threadIdx.x % kWarpLanes); }

// T must have no padding.
template <class T>
__device__ T value_in_lane(const T& value, int lane) {
  constexpr std::size_t kWordBytes = sizeof(int);
  auto words = __builtin_bit_cast(std::array<int, sizeof(T) / kWordBytes>, value);
  KERNEL_UNROLL_ON_GPU
  for (int& word : words) word = __shfl_sync(kWholeWarp, word, lane);
  return __builtin_bit_cast(T, words);
}

// Each lane has `count` units of work. This deals them out evenly, by a prefix sum and a binary search in it (Merrill,
// Garland and Grimshaw 2012), and calls `visit(owner, index, is_real)`: for unit `index` of lane `owner`, unless there
// were too few to go round.
template <class Visit>
__device__ void balance_across_lanes(int count, const Visit& visit) {
  int end = count;
  KERNEL_UNROLL_ON_GPU
  for (int step = 1; step < kWarpLanes; step *= 2) {
    const int below = __shfl_up_sync(kWholeWarp, end, step);
    end += lane_number() >= step ? below : 0;
  }
  const int start = end - count;
  const int total = value_in_lane(end, kWarpLanes - 1);
  KERNEL_NO_UNROLL
  for (int first = 0; first < total; first += kWarpLanes) {
    const int unit = min(first + lane_number(), total - 1);
    int owner = 0;
    KERNEL_UNROLL_ON_GPU
    for (int step = kWarpLanes / 2; step > 0; step /= 2)
      owner = value_in_lane(start, owner + step) <= unit ? owner + step : owner;
    visit(owner, unit - value_in_lane(start, owner), first + lane_number() < total);
  }
}

}  // namespace spindrift::gpu
