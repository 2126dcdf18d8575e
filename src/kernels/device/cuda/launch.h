// The work that needs nvcc, and the one way in which kernels are launched.
#pragma once

#include <cstddef>
#include <functional>

#include "kernels/device/cuda/status.h"

namespace spindrift::gpu {

// `scratch` returns device memory of at least the size asked, which stays valid while the stream uses it.
void launch_scan(const int* values, int* sums, int count, const std::function<void*(std::size_t)>& scratch,
                 cudaStream_t stream);

// Fails if this build holds no code that the current GPU can run.
cudaError_t probe_kernel_image();

template <class Params>
void launch(void (*kernel)(Params), unsigned blocks, dim3 threads, cudaStream_t stream, const Params& params) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(blocks);
  config.blockDim = threads;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, params), "launch a kernel");
#ifdef SPINDRIFT_SYNCHRONOUS_LAUNCH
  check(cudaStreamSynchronize(stream), "run a kernel");
#endif
}

}  // namespace spindrift::gpu
