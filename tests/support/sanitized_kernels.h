// The kernels' maths, one lane at a time under UndefinedBehaviorSanitizer. PTX and SIMD code both wrap and saturate in
// silence, so only this shows a signed overflow, a wild shift, or a float that no int can hold.
#pragma once

#include "kernels/device/cpu/instruction_set.h"

namespace spindrift {

const InstructionSet& sanitized_kernels();

}  // namespace spindrift
