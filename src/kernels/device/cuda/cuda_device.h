// The CUDA back end, as the rest of the program sees it. A build without CUDA has these functions too.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "kernels/device/device.h"

namespace spindrift {

// A large field fills a GPU alone. Taken one by one, they keep cuFFT's work area small and its indices in 32 bits.
inline int fields_per_transform(int size, int field_count) { return size >= 2048 ? 1 : field_count; }

struct GpuInfo {
  int index = 0;
  std::string name;
  std::size_t memory_bytes = 0;
  int major = 0;  // compute capability
  int minor = 0;
};

struct GpuSurvey {
  std::vector<GpuInfo> gpus;
  std::string problem;  // why there are none
};

// Starts nothing on any GPU, so it is cheap, and harmless to other users' GPUs.
GpuSurvey survey_gpus();
// Throws DeviceError with the reason why this GPU can't render.
void require_usable_gpu(int index);
std::size_t free_gpu_memory(int index);
std::unique_ptr<Device> open_cuda_device(int index);

}  // namespace spindrift
