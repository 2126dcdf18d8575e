// The CPU's inner loops are compiled once for each instruction set, and chosen when the program runs.
#pragma once

#include <span>

#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"

namespace spindrift {

// One field of an inverse FFT, with what its size needs.
struct FftJob {
  Pair<float>* spectrum;
  int size;
  const Pair<float>* twiddles;  // e^(2 pi i n / size), for n below size / 2
  const int* bit_reversed;      // [size]
  float* scratch;               // fft_scratch_floats(size), aligned to 64 bytes
};

// The widest batch. FFT passes work on this many columns or rows at a time, whatever the instruction set.
inline constexpr int kMostLanes = 16;
constexpr int fft_scratch_floats(int size) { return 2 * size * kMostLanes; }

struct InstructionSet {
  const char* name;
  void (*run_block)(const KernelCall& call, const ItemBlock& block);
  void (*transform_columns)(const FftJob& job, int first_column);
  void (*transform_rows)(const FftJob& job, int first_row);
};

// simd_loops.cpp defines it, for each set of the build.
template <int Index>
const InstructionSet& compiled_instruction_set();

// Those that this processor has, fastest first.
std::span<const InstructionSet* const> usable_instruction_sets();

}  // namespace spindrift
