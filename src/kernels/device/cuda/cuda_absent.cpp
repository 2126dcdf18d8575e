// The CUDA back end of a build that had no CUDA toolkit.
#include <cstddef>
#include <memory>

#include "kernels/device/cuda/cuda_device.h"
#include "kernels/device/device.h"
#include "spindrift/errors.h"

namespace spindrift {
namespace {
constexpr const char* kProblem =
    "this build has no CUDA back end, because it was made with SPINDRIFT_CUDA off or with no nvcc";
}

GpuSurvey survey_gpus() { return {{}, kProblem}; }
void require_usable_gpu(int /*index*/) { throw DeviceError(kProblem); }
std::size_t free_gpu_memory(int /*index*/) { throw DeviceError(kProblem); }
std::unique_ptr<Device> open_cuda_device(int /*index*/) { throw DeviceError(kProblem); }

}  // namespace spindrift
