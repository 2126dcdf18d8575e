// A cell bears one particle after another. Their lives are of one length, and each cell's are out of step.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/spray/particle.h"

namespace spindrift {

template <class F>
struct Life {
  F age;  // 0 to 1
  RandomStream<F> random;

  // 0 at birth and at death, and 1 for most of the time between.
  [[nodiscard]] KERNEL_FN F envelope() const {
    constexpr float kRate = 7;  // taste
    return min(kRate * age * (1.0f - age), 1.0f);
  }
};

struct Lives {
  int whole, count;  // of lives so far, and in the sea's repeat period
  float part;
  float length;  // s

  template <class F>
  [[nodiscard]] KERNEL_FN Life<F> of_cell(IntOf<F> seed) const {
    const F turns = part + RandomStream<F>(seed, -1).uniform();
    const IntOf<F> life = to_int(turns) + whole;
    return {fraction(turns), RandomStream<F>(seed, select(life < count, life, IntOf<F>(0)))};
  }
};

}  // namespace spindrift
