// The CPU back end: SIMD lanes, on all the threads of the caller's oneTBB arena.
#pragma once

#include <cstddef>
#include <memory>

#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/device.h"

namespace spindrift {

// The bytes that one task copies or clears.
inline constexpr std::size_t kCopyTaskBytes = 1 << 17;

std::unique_ptr<Device> open_cpu_device(const InstructionSet& instructions = *usable_instruction_sets().front());

}  // namespace spindrift
