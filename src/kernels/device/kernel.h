// What a kernel is, and how a device is given one without knowing its type.
//
// A kernel is a struct of its parameters, with `extent()` and one of three call operators: `(Items<F>)` for any lane
// type, `(int item)` for work that can't share lanes, or `(Block, Shared&)` where an item is a block of threads. Its
// code is made by a line of COMPILE_KERNEL, in a .cpp file of its own folder: see compile.h.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "kernels/math/lanes.h"

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to

namespace spindrift {

template <class K>
inline constexpr bool kRunsItemByItem = std::is_invocable_v<const K&, int>;

template <class K>
inline constexpr bool kRunsInBlocks = requires {
  typename K::Block;
};

// A long kernel may also offer its work as `kPhases` calls of `run_phase<Phase>(Items<F>, State<F>&)`. A CPU then runs
// each phase over several batches before the next (loop fission), so that it can overlap their reads of memory.
template <class K>
inline constexpr bool kRunsInPhases = requires {
  K::kPhases;
};

// On the host, for a kernel that can't share lanes.
template <class K>
KERNEL_FN void run_item(const K& kernel, int item) {
  if constexpr (kRunsInBlocks<K>) {
    typename K::Shared shared;
    kernel({item}, shared);
  } else {
    kernel(item);
  }
}

// The items of one CPU task. They are the same for any number of threads, and near enough to square that their texels
// stay in cache. A kernel whose items are large may specialise this.
template <class K>
inline constexpr Extent kCpuTaskItems{512, 8};
// For a kernel that only streams through memory: a processor fetches ahead along whole rows.
inline constexpr Extent kStreamingTaskItems{8192, 8};

struct ItemBlock {
  int left, top, right, bottom;  // the last two are past the end
};

// COMPILE_KERNEL defines these two. If the linker misses one, its kernel has no such line.
template <int InstructionSetIndex, class K>
void run_on_cpu(const void* kernel, const ItemBlock& block);
template <class K>
void launch_on_gpu(const void* kernel, CUstream_st* stream);

// One kernel's code, for each architecture that this build has.
struct KernelCode {
  std::array<void (*)(const void*, const ItemBlock&), SPINDRIFT_INSTRUCTION_SET_COUNT> cpu;
  void (*gpu)(const void*, CUstream_st*);
  Extent cpu_task_items;
};

template <class K, int... InstructionSetIndex>
constexpr KernelCode code_of(std::integer_sequence<int, InstructionSetIndex...> /*sets*/) {
  KernelCode code{{run_on_cpu<InstructionSetIndex, K>...}, nullptr, kCpuTaskItems<K>};
  if constexpr (SPINDRIFT_HAS_CUDA) code.gpu = launch_on_gpu<K>;
  return code;
}

// Its address stands for the kernel's type.
template <class K>
inline constexpr KernelCode kKernelCode =
    code_of<K>(std::make_integer_sequence<int, SPINDRIFT_INSTRUCTION_SET_COUNT>());

struct KernelCall {
  const KernelCode* code;
  const void* parameters;  // the kernel, which need last only as long as the call
  Extent extent;
};

}  // namespace spindrift
