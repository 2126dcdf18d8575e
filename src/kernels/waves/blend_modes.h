// The modes of a keyed sea at one time, from those of two steady seas with the same phases.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

struct Modes {
  ModeAmplitudes* amplitudes;  // [tile][mode]
  ModeNumbers* numbers;
};

struct BlendModes {
  Modes from, to, out;
  float weight;  // of `to`
  int mode_count, tile_count;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {mode_count, tile_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const auto row = [&](auto* table) { return row_of(table, at.y, mode_count); };
    const Quad<F> a = load(at, row(from.amplitudes));
    const Quad<F> b = load(at, row(to.amplitudes));
    store(at, row(out.amplitudes),
          Quad<F>{mix(a.x, b.x, weight), mix(a.y, b.y, weight), mix(a.z, b.z, weight), mix(a.w, b.w, weight)});
    // A mode's numbers are the same in both, or zero where it is flat.
    const Pair<IntOf<F>> first = load(at, row(from.numbers));
    const Pair<IntOf<F>> second = load(at, row(to.numbers));
    store(at, row(out.numbers), Pair<IntOf<F>>{first.x | second.x, first.y | second.y});
  }
};

}  // namespace spindrift
