// Every instruction set of this processor, the sanitized kernels, and the GPU.
#include "support/devices.h"
#include "support/sanitized_kernels.h"

namespace spindrift {

std::vector<TestDevice> test_devices() {
  std::vector<TestDevice> devices;
  // With no card, the stand-in's program runs the GPU's tests. With neither they are listed here, to say why they skip.
  if (!SPINDRIFT_HAS_STANDIN || !survey_gpus().gpus.empty() || is_switched_on("SPINDRIFT_REQUIRE_GPU"))
    devices.push_back({"GPU", nullptr});
  for (const InstructionSet* set : usable_instruction_sets()) {
    devices.push_back({set->name, set});
    std::erase(devices.back().name, '-');
  }
  devices.push_back({sanitized_kernels().name, &sanitized_kernels()});
  return devices;
}

}  // namespace spindrift
