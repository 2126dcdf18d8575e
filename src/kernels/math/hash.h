// Stateless random numbers.
#pragma once

#include "kernels/math/lanes.h"

namespace spindrift {

// 32 well-mixed bits for a point of the integer plane: xor-shift-multiply rounds with MurmurHash3's multipliers.
template <class I>
KERNEL_FN I hash(I x, Like<I> y) {
  I bits = wrapping_sum(wrapping_product(x, I(0x2C1B3C6D)), wrapping_product(y, I(0x297A2D39)));
  bits = wrapping_product(bits ^ logical_shift_right(bits, 16), I(static_cast<int>(0x85EBCA6BU)));
  bits = wrapping_product(bits ^ logical_shift_right(bits, 13), I(static_cast<int>(0xC2B2AE35U)));
  return bits ^ logical_shift_right(bits, 16);
}

}  // namespace spindrift
