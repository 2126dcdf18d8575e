// What PyTorch would do with an array on the GPU, for the Python tests: copy from it, on a stream of its own.
#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstring>

#include "cuda_standin/internal.h"
#include "cuda_standin/standin.h"
#include "spindrift/export.h"

extern "C" {

// The copy runs as late as CUDA allows: when that stream, or the whole GPU, is next waited for.
SPINDRIFT_API cudaStream_t start_copy(int gpu, void* destination, const void* source, std::size_t bytes) {
  cudaStream_t stream = nullptr;
  cudaSetDevice(gpu);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  const standin::Call call(__func__);
  const std::byte* values = standin::device_bytes(source, bytes);
  if (values == nullptr) standin::die("an array is not in the memory of the GPU that it names");
  standin::enqueue(stream, [=] { std::memcpy(destination, values, bytes); });
  cudaSetDevice(0);
  return stream;
}

SPINDRIFT_API void finish_copy(cudaStream_t stream) { cudaStreamDestroy(stream); }
SPINDRIFT_API int current_gpu() { return standin::current_device(); }
SPINDRIFT_API long gpu_allocations() { return standin::counts().allocations; }
SPINDRIFT_API std::size_t gpu_resources() { return standin::live_resources(); }
}
