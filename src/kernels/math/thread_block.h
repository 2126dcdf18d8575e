// A block of threads that cooperate through shared memory, in steps with a barrier after each. A GPU runs a step on all
// threads at once, and a CPU in a loop.
#pragma once

#include <array>

#include "kernels/math/lanes.h"

namespace spindrift {

template <int Threads>
struct ThreadBlock {
  static constexpr int kThreads = Threads;

  // A value that each thread keeps from step to step: on a GPU, in its registers.
  template <class T>
  struct Private {
    std::array<T, DEVICE_OR_HOST(1, Threads)> values;

    KERNEL_FN T& operator[]([[maybe_unused]] int thread) { return values[DEVICE_OR_HOST(0, thread)]; }
  };

  int index;  // of the block

  template <class Step>
  KERNEL_FN void for_each_thread(const Step& step) const {
#ifdef __CUDA_ARCH__
    step(static_cast<int>(threadIdx.x));
    __syncthreads();
#else
    for (int thread = 0; thread < Threads; ++thread) step(thread);
#endif
  }

  template <class Visit>
  KERNEL_FN void for_each_index(int count, const Visit& visit) const {
    for_each_thread([&](int thread) {
      KERNEL_NO_UNROLL
      for (int i = thread; i < count; i += Threads) visit(i);
    });
  }
};

// An exclusive prefix sum of one value a thread, in shared memory: along rows, then down their totals.
template <int Threads>
class BlockScan {
 public:
  KERNEL_FN void set(int thread, int value) { rows_[thread / kWidth][thread % kWidth] = value; }

  KERNEL_FN void run(const ThreadBlock<Threads>& block) {
    block.for_each_index(kRows, [&](int row) { row_starts_[row] = scan<kWidth>(rows_[row].data()); });
    block.for_each_index(1, [&](int /*first*/) { scan<kRows>(row_starts_.data()); });
  }

  [[nodiscard]] KERNEL_FN int sum_before(int thread) const {
    return row_starts_[thread / kWidth] + rows_[thread / kWidth][thread % kWidth];
  }

 private:
  static constexpr int kWidth = 16;
  static constexpr int kRows = Threads / kWidth;
  static_assert(Threads % kWidth == 0);

  template <int Count>
  static KERNEL_FN int scan(int* values) {
    int sum = 0;
    for (int i = 0; i < Count; ++i) {
      const int value = values[i];
      values[i] = sum;
      sum += value;
    }
    return sum;
  }

  std::array<std::array<int, kWidth + 1>, kRows> rows_;  // padded, so that rows start in different banks
  std::array<int, kRows> row_starts_;
};

}  // namespace spindrift
