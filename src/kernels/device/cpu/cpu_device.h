// The CPU back end: SIMD lanes, on all the threads of the caller's oneTBB arena.
#pragma once

#include <memory>

#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/device.h"

namespace spindrift {

std::unique_ptr<Device> open_cpu_device(const InstructionSet& instructions = *usable_instruction_sets().front());

}  // namespace spindrift
