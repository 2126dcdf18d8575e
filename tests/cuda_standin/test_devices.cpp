#include <vector>

#include "support/devices.h"

namespace spindrift {

std::vector<TestDevice> test_devices() { return {{"GPU_on_the_PTX_interpreter", nullptr}}; }

}  // namespace spindrift
