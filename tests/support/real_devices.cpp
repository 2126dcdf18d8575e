// Every instruction set of this processor, the sanitized kernels, and the GPU.
#include <vector>

#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/cuda/cuda_device.h"
#include "support/devices.h"
#include "support/sanitized_kernels.h"

namespace spindrift {

std::vector<TestDevice> test_devices() {
  std::vector<TestDevice> devices;
  // With no card, the stand-in's program runs the GPU's tests. With neither they are listed here, to say why they skip.
  if (!SPINDRIFT_HAS_STANDIN || !survey_gpus().gpus.empty() || is_switched_on("SPINDRIFT_REQUIRE_GPU"))
    devices.push_back({"GPU", nullptr});
  // The fastest set is held to the slowest, or if it is the only one to the scalar kernels. All else is held to it.
  const auto sets = usable_instruction_sets();
  const InstructionSet* slowest = sets.size() > 1 ? sets.back() : &sanitized_kernels();
  for (const InstructionSet* set : sets) {
    devices.push_back({set->name, set, set == sets.front() ? slowest : sets.front()});
    std::erase(devices.back().name, '-');
  }
  devices.push_back({sanitized_kernels().name, &sanitized_kernels()});
  return devices;
}

}  // namespace spindrift
