// What only nvcc declares or sees, so that clang-tidy can read a .cu file as C++. Nothing is compiled with it.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <thrust/system/cuda/execution_policy.h>

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#undef __shared__
#define __shared__ static
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#endif

void __syncthreads();
void __syncwarp();
int __all_sync(unsigned lanes, int predicate);
unsigned __ballot_sync(unsigned lanes, int predicate);
int __shfl_sync(unsigned lanes, int value, int source);
int __shfl_up_sync(unsigned lanes, int value, unsigned step);
int __popc(unsigned bits);
unsigned long long atomicMax(unsigned long long* address, unsigned long long value);

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* kernel);

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
template <class Policy>
int* exclusive_scan(Policy& /*policy*/, const int* /*first*/, const int* /*last*/, int* sums) {
  return sums;
}
}  // namespace cuda_cub
THRUST_NAMESPACE_END
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
