// Which GPUs this machine has, and why any of them can't be used.
#include <string>

#include "kernels/device/cuda/cuda_device.h"
#include "kernels/device/cuda/cufft_library.h"
#include "kernels/device/cuda/launch.h"
#include "kernels/device/cuda/status.h"
#include "spindrift/errors.h"

namespace spindrift {
namespace {

using gpu::check;

// The newest CUDA that it supports, as 1000 major + 10 minor.
int driver_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "read the driver's version");
  return version;
}

std::string cuda_name(int version) {
  return "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

// CUDA's own words for these two don't say what to do.
void check_driver(cudaError_t status, const char* action) {
  const bool is_ptx_too_new = status == cudaErrorUnsupportedPtxVersion;
  if (!is_ptx_too_new && status != cudaErrorInsufficientDriver) return check(status, action);
  cudaGetLastError();
  const std::string supported = "the NVIDIA driver supports " + cuda_name(driver_version());
  // Machine code runs on any driver of the same major version.
  if (!is_ptx_too_new)
    throw DeviceError(supported + ", and this build needs " + cuda_name(CUDART_VERSION / 1000 * 1000) +
                      "; update the driver");
  throw DeviceError(supported + ", and needs " + cuda_name(CUDART_VERSION) +
                    " to compile this build's code for the GPU; update the driver, or build Spindrift on this machine");
}

int count_gpus() {
  if (driver_version() == 0) throw DeviceError("no NVIDIA driver is installed");
  int count = 0;
  check_driver(cudaGetDeviceCount(&count), "list the GPUs");
  return count;
}

GpuInfo describe_gpu(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "describe the GPU");
  return {index, properties.name, properties.totalGlobalMem, properties.major, properties.minor};
}

}  // namespace

GpuSurvey survey_gpus() {
  GpuSurvey survey;
  try {
    const int count = count_gpus();
    for (int index = 0; index < count; ++index) survey.gpus.push_back(describe_gpu(index));
  } catch (const DeviceError& error) {
    return {{}, error.what()};
  }
  return survey;
}

void require_usable_gpu(int index) {
  check_driver(cudaSetDevice(index), "start on the GPU");
  check_driver(gpu::probe_kernel_image(), "find code for the GPU in this build");
  gpu::cufft();
}

}  // namespace spindrift
