// Where a job computes.
#pragma once

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/device/cuda/cuda_device.h"
#include "kernels/device/device.h"
#include "spindrift/backend_choice.h"

namespace spindrift {

inline constexpr int kMostThreads = 1024;

struct Backend {
  std::vector<GpuInfo> gpus;  // none for the CPU
  int threads = 1;
  std::string why_no_gpu;  // when `auto` took the CPU
  bool wants_cpu_encoder = false;

  [[nodiscard]] bool is_cuda() const { return !gpus.empty(); }
  [[nodiscard]] bool compresses_png() const { return is_cuda() && !wants_cpu_encoder; }
  [[nodiscard]] std::string_view name() const { return is_cuda() ? "cuda" : "cpu"; }
  [[nodiscard]] std::string hardware() const;
  // Renderers take the GPUs in turn.
  [[nodiscard]] std::unique_ptr<Device> open(int renderer = 0) const;

  // Frames drawn at once. While one is in a stage that can't fill the machine, another can.
  [[nodiscard]] int renderer_count() const;

  // Its threads, and one more for each GPU renderer, which mostly sleeps.
  [[nodiscard]] int concurrency() const { return threads + (is_cuda() ? renderer_count() : 0); }

  // That, within the process's limit on threads. A oneTBB arena past the limit would print a warning.
  [[nodiscard]] int arena_size() const {
    const auto limit = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return std::min(concurrency(), static_cast<int>(limit));
  }

  // Runs `work` in an arena of its own.
  template <class Work>
  auto run(const Work& work) const {
    return tbb::task_arena(arena_size()).execute(work);
  }
};

// Why this GPU can't render, or nothing if it can.
std::optional<std::string> gpu_problem(int index);

struct GpuChoice {
  bool takes_all = false;    // that are usable
  std::vector<int> indices;  // with neither, the first that is usable
};

// Throws BackendUnavailable if CUDA, or a GPU by its index, was asked for and can't be had.
Backend choose_backend(BackendChoice request, int threads, const GpuChoice& choice = {});

}  // namespace spindrift
