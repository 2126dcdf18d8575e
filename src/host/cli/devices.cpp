#include <fmt/format.h>

#include <optional>
#include <ostream>
#include <string>

#include "host/base/machine.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/io/json.h"
#include "host/render/backend.h"
#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/cuda/cuda_device.h"

namespace spindrift {
namespace {

Json survey_machine() {
  const GpuSurvey survey = survey_gpus();
  Json gpus = Json::array();
  bool any_usable = false;
  for (const GpuInfo& gpu : survey.gpus) {
    const std::optional<std::string> problem = gpu_problem(gpu.index);
    any_usable = any_usable || !problem;
    gpus.push_back({{"index", gpu.index},
                    {"name", gpu.name},
                    {"compute_capability", fmt::format("{}.{}", gpu.major, gpu.minor)},
                    {"memory_bytes", gpu.memory_bytes},
                    {"available", !problem},
                    {"reason", problem ? Json(*problem) : Json()}});
  }
  const Json reason = any_usable ? Json() : gpus.empty() ? Json(survey.problem) : gpus.front()["reason"];
  return {{"cpu",
           {{"available", true},
            {"name", processor_name()},
            {"instruction_set", usable_instruction_sets().front()->name},
            {"threads", usable_cores()},
            {"memory_bytes", usable_memory()}}},
          {"cuda", {{"available", any_usable}, {"reason", reason}, {"devices", gpus}}}};
}

void print_text(std::ostream& out, const Json& machine) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  const auto gigabytes = [](const Json& device) { return device["memory_bytes"].get<double>() / 1e9; };
  const Json& cpu = machine["cpu"];
  out << fmt::format("cpu     {} ({}), {}, {:.1f} GB free\n", text(cpu["name"]), text(cpu["instruction_set"]),
                     counted(cpu["threads"], "thread"), gigabytes(cpu));
  const Json& cuda = machine["cuda"];
  if (cuda["devices"].empty()) out << fmt::format("cuda    not available: {}\n", text(cuda["reason"]));
  for (const Json& gpu : cuda["devices"]) {
    out << fmt::format("cuda {:<2} {}, compute capability {}, {:.1f} GB{}\n", gpu["index"].get<int>(),
                       text(gpu["name"]), text(gpu["compute_capability"]), gigabytes(gpu),
                       gpu["reason"].is_null() ? "" : "; not available: " + text(gpu["reason"]));
  }
}

int run_devices(const Invocation& invocation) {
  (invocation.has("json") ? print_json : print_text)(invocation.console.out, survey_machine());
  return kDone;
}

}  // namespace

Command devices_command() {
  return {"devices", "", 0, 0, "Say what this machine can render on", {kJsonOption}, run_devices};
}

}  // namespace spindrift
