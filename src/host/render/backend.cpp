#include "host/render/backend.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <string>

#include "host/base/errors.h"
#include "host/base/machine.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/cuda/cuda_device.h"
#include "kernels/device/device.h"
#include "spindrift/backend_choice.h"
#include "spindrift/errors.h"

namespace spindrift {

std::string Backend::hardware() const {
  if (!is_cuda()) return fmt::format("{} ({})", processor_name(), usable_instruction_sets().front()->name);
  std::string names;
  for (const GpuInfo& gpu : gpus) names += (names.empty() ? "" : " + ") + gpu.name;
  return names;
}

std::unique_ptr<Device> Backend::open(int renderer) const {
  return is_cuda() ? open_cuda_device(gpus[renderer % gpus.size()].index) : open_cpu_device();
}

int Backend::renderer_count() const {
  if (is_cuda()) return 2 * static_cast<int>(gpus.size());
  // Choosing patches and scanning bins run on one thread. With many frames at once, other threads have work meanwhile.
  constexpr int kThreadsPerFrame = 8;
  return std::max(std::min(threads, 3), threads / kThreadsPerFrame);
}

std::optional<std::string> gpu_problem(int index) {
  try {
    require_usable_gpu(index);
    return std::nullopt;
  } catch (const DeviceError& error) {
    return error.what();
  }
}

Backend choose_backend(BackendChoice request, int threads, const GpuChoice& choice) {
  Backend backend{{}, threads, {}};
  if (request == BackendChoice::kCpu) return backend;
  const GpuSurvey survey = survey_gpus();
  for (const int index : choice.indices) {
    const std::optional<std::string> problem =
        index < std::ssize(survey.gpus) ? gpu_problem(index)
        : survey.gpus.empty()           ? survey.problem
                                        : fmt::format("the highest index here is {}", survey.gpus.size() - 1);
    if (problem) throw BackendUnavailable(fmt::format("can't use GPU {}: {}", index, *problem));
    backend.gpus.push_back(survey.gpus[index]);
  }
  if (backend.is_cuda()) return backend;

  std::string problem = survey.problem;
  for (const GpuInfo& gpu : survey.gpus) {
    if (backend.is_cuda() && !choice.takes_all) break;
    if (const std::optional<std::string> own_problem = gpu_problem(gpu.index)) {
      problem = *own_problem;
    } else {
      backend.gpus.push_back(gpu);
    }
  }
  if (backend.is_cuda()) return backend;
  if (request == BackendChoice::kCuda) throw BackendUnavailable("no usable GPU: " + problem);
  backend.why_no_gpu = problem;
  return backend;
}

}  // namespace spindrift
