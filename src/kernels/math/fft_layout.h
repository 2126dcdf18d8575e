// How a real field and its spectrum lie in memory. A field is transformed in place, in cuFFT's layout: `size` rows of
// size/2 + 1 complex numbers become `size` rows of `size` reals and two floats of padding.
#pragma once

#include "kernels/math/lanes.h"

namespace spindrift {

KERNEL_FN int modes_per_field(int size) { return size * (size / 2 + 1); }
KERNEL_FN int field_row_pitch(int size) { return size + 2; }

}  // namespace spindrift
