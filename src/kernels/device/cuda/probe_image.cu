// Every object is compiled for the same GPUs, so one empty kernel tells whether a GPU can run them all.
#include "kernels/device/cuda/launch.h"

namespace spindrift::gpu {
namespace {

__global__ void do_nothing() {}

}  // namespace

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, do_nothing);
}

}  // namespace spindrift::gpu
