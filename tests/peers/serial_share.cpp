// For scripts/bench-peers: how well each stage would use many cores, found by timing each of its tasks on one.
// Usage: spindrift_serial_share SCENE
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "host/batch/stopwatch.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/render/backend.h"
#include "host/render/pass_renderer.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"
#include "spindrift/backend_choice.h"
#include "support/forwarding_device.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr int kCores = 16;
constexpr int kUntimedFrames = 2;
constexpr int kFrames = 10;

// In ms: those of the parallel loop that is running.
std::vector<double>& task_times() {
  static std::vector<double> times;
  return times;
}

template <auto InstructionSet::*Task, class... Arguments>
void timed(Arguments... arguments) {
  const Stopwatch stopwatch;
  (usable_instruction_sets().front()->*Task)(arguments...);
  task_times().push_back(stopwatch.milliseconds());
}

constexpr InstructionSet kTimedSet{"timed", timed<&InstructionSet::run_block>,
                                   timed<&InstructionSet::transform_columns>, timed<&InstructionSet::transform_rows>};

struct Work {
  double all = 0, in_tasks = 0, tasks_on_cores = 0;  // ms

  void print(std::string_view name) const {
    fmt::print("  {:<12}{:>10.2f}{:>9.1f}%{:>10.1f}\n", name, all / kFrames, 100 * (1 - in_tasks / all),
               all / (all - in_tasks + tasks_on_cores));
  }
};

class TaskTimer final : public ForwardingDevice {
 public:
  TaskTimer() : ForwardingDevice(open_cpu_device(kTimedSet)) {}

  std::map<std::string_view, Work> stages;

  void begin_stage(std::string_view name) override { ForwardingDevice::begin_stage(stage_ = name); }
  void dispatch(const KernelCall& call) override {
    ForwardingDevice::dispatch(call);
    end_loop();
  }
  void inverse_fft(Pair<float>* spectra, int size, int fields) override {
    ForwardingDevice::inverse_fft(spectra, size, fields);
    end_loop();
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    const Stopwatch stopwatch;
    ForwardingDevice::download(to, from, bytes);
    end_copy(bytes, stopwatch.milliseconds());
  }
  void clear(void* memory, std::size_t bytes) override {
    const Stopwatch stopwatch;
    ForwardingDevice::clear(memory, bytes);
    end_copy(bytes, stopwatch.milliseconds());
  }

 private:
  // Each task goes to the core that is free first.
  void end_loop() {
    std::vector<double> cores(kCores);
    for (const double time : task_times()) {
      *std::ranges::min_element(cores) += time;
      stages[stage_].in_tasks += time;
    }
    stages[stage_].tasks_on_cores += std::ranges::max(cores);
    task_times().clear();
  }

  void end_copy(std::size_t bytes, double time) {
    const std::size_t tasks = (bytes + kCopyTaskBytes - 1) / kCopyTaskBytes;
    task_times().assign(tasks, time / static_cast<double>(tasks));
    end_loop();
  }

  std::string_view stage_;
};

void print_shares(const char* scene) {
  const World world(scene_with(scene));
  auto device = std::make_unique<TaskTimer>();
  std::map<std::string_view, Work>& stages = device->stages;
  PassRenderer renderer(world, std::move(device));
  std::vector<std::uint8_t> pixels(whole_frame(world.scene, 1).bytes());
  Work frames;
  for (int frame = 1 - kUntimedFrames; frame <= kFrames; ++frame) {
    if (frame == 1) {
      stages.clear();
      frames = {};
    }
    const Stopwatch stopwatch;
    const PassReport report = renderer.render(whole_frame(world.scene, frame), pixels.data());
    frames.all += stopwatch.milliseconds();
    for (const auto& [name, time] : report.times) stages[name].all += time;
  }
  fmt::print("  {:<12}{:>10}{:>10}{:>10}\n", scene, "ms", "serial", fmt::format("{} cores", kCores));
  for (const auto& [name, work] : stages) {
    if (work.all > 0.001 * frames.all) work.print(name);
    frames.in_tasks += work.in_tasks;
    frames.tasks_on_cores += work.tasks_on_cores;
  }
  frames.print("the frame");
}

}  // namespace
}  // namespace spindrift

int main(int argc, char** argv) try {
  using namespace spindrift;
  if (argc != 2) throw std::invalid_argument("usage: spindrift_serial_share SCENE");
  choose_backend(BackendChoice::kCpu, 1).run([&] { print_shares(argv[1]); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
