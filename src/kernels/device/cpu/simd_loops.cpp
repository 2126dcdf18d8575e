// The entry points of one instruction set. The build compiles this once for each.
#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/cpu/simd_fft.h"
#include "kernels/device/cpu/simd_items.h"
#include "kernels/device/cpu/simd_lanes.h"
#include "kernels/device/kernel.h"

namespace spindrift {
namespace SPINDRIFT_ISA {
namespace {

void run_block(const KernelCall& call, const ItemBlock& block) {
  call.code->cpu[SPINDRIFT_ISA_INDEX](call.parameters, block);
}

SIMD_ENTRY_POINT void transform_column_block(const FftJob& job, int first) {
  for (int x = first; x < first + kMostLanes; x += kLanes) transform_columns(job, {x, 0, kLanes});
}

SIMD_ENTRY_POINT void transform_row_block(const FftJob& job, int first) {
  for (int y = first; y < first + kMostLanes; y += kLanes) transform_rows(job, y);
}

constexpr InstructionSet kThisSet{SPINDRIFT_ISA_NAME, run_block, transform_column_block, transform_row_block};

}  // namespace
}  // namespace SPINDRIFT_ISA

template <>
const InstructionSet& compiled_instruction_set<SPINDRIFT_ISA_INDEX>() {
  return SPINDRIFT_ISA::kThisSet;
}

}  // namespace spindrift
