// Runs a block of a kernel's items in the SIMD lanes of the instruction set being compiled.
#pragma once

#include "kernels/device/cpu/simd_lanes.h"
#include "kernels/device/cpu/simd_memory.h"  // IWYU pragma: keep
#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"

// Everything is inlined into an entry point, so that an object defines no function that the linker could take for
// another instruction set's. A build for one set alone may do without, and compiles far sooner.
#ifndef SIMD_ENTRY_POINT
#define SIMD_ENTRY_POINT __attribute__((flatten))
#endif

namespace spindrift::SPINDRIFT_ISA {

// GCC optimises once more for each level of inlining, and that changes which products it fuses with sums. Wrapping
// this loop, or inlining it, would change the last bit of some pixels.
template <class K>
SIMD_ENTRY_POINT __attribute__((noinline)) static void run_items(const K& shared, const ItemBlock& block) {
  const K kernel = shared;  // a copy that no store can alias
  for (int y = block.top; y < block.bottom; ++y) {
    if constexpr (kRunsItemByItem<K> || kRunsInBlocks<K>) {
      for (int x = block.left; x < block.right; ++x) run_item(kernel, x);
    } else {
      for (int x = block.left; x < block.right; x += kLanes)
        kernel(Items<Floats>{x, y, spindrift::min(kLanes, block.right - x)});
    }
  }
}

}  // namespace spindrift::SPINDRIFT_ISA

// A kernel with an algorithm of its own for the CPU specialises run_on_cpu by hand instead.
#define COMPILE_KERNEL(...)                                                                       \
  template <>                                                                                     \
  void run_on_cpu<SPINDRIFT_ISA_INDEX, __VA_ARGS__>(const void* kernel, const ItemBlock& block) { \
    SPINDRIFT_ISA::run_items(*static_cast<const __VA_ARGS__*>(kernel), block);                    \
  }
