// Runs a block of a kernel's items in the SIMD lanes of the instruction set being compiled.
#pragma once

#include <array>
#include <utility>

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

template <class K, int... Phase>
KERNEL_FN void run_row_in_phases(const K& kernel, int left, int right, int y,
                                 std::integer_sequence<int, Phase...> /*phases*/) {
  constexpr int kBatches = 4;  // whose states stay in the first-level cache
  std::array<typename K::template State<Floats>, kBatches> states;
  for (; left < right; left += kBatches * kLanes) {
    const int end = spindrift::min(left + kBatches * kLanes, right);
    const auto run = [&]<int This>() KERNEL_INLINE {
      auto* state = states.data();
      KERNEL_NO_UNROLL
      for (int x = left; x < end; x += kLanes)
        kernel.template run_phase<This>(Items<Floats>{x, y, spindrift::min(kLanes, end - x)}, *state++);
    };
    (run.template operator()<Phase>(), ...);
  }
}

template <class K>
SIMD_ENTRY_POINT __attribute__((noinline)) static void run_items(const K& shared, const ItemBlock& block) {
  const K kernel = shared;  // a copy that no store can alias
  for (int y = block.top; y < block.bottom; ++y) {
    if constexpr (kRunsItemByItem<K> || kRunsInBlocks<K>) {
      for (int x = block.left; x < block.right; ++x) run_item(kernel, x);
    } else if constexpr (kRunsInPhases<K>) {
      run_row_in_phases(kernel, block.left, block.right, y, std::make_integer_sequence<int, K::kPhases>());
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
