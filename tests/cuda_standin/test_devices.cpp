#include "support/devices.h"

// Recording where each block was allocated would double the time that the PTX takes to decode.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "malloc_context_size=0"; }

namespace spindrift {

std::vector<TestDevice> test_devices() { return {{"GPU_on_the_PTX_interpreter", nullptr}}; }

}  // namespace spindrift
