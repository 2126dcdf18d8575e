// Bits and bytes of a word, for kernels that run item by item or in blocks.
#pragma once

#include <cstdint>

#include "kernels/math/lanes.h"

namespace spindrift {

KERNEL_FN int count_ones(unsigned bits) { return DEVICE_OR_HOST(__popc(bits), __builtin_popcount(bits)); }

// Both are 32 for zero.
KERNEL_FN int leading_zeros(unsigned bits) { return DEVICE_OR_HOST(__clz(bits), bits == 0 ? 32 : __builtin_clz(bits)); }
KERNEL_FN int trailing_zeros(unsigned bits) { return 32 - leading_zeros(~bits & (bits - 1)); }

// Byte 0 is the lowest.
KERNEL_FN int byte_of(unsigned word, int byte) {
  return static_cast<int>(DEVICE_OR_HOST(__byte_perm(word, 0, 0x4440 + byte), word >> (8 * byte) & 0xFF));
}

// The word that starts `skipped` bytes, from 0 to 3, into the 64-bit value high:low.
KERNEL_FN unsigned funnel_shift(unsigned low, unsigned high, int skipped) {
  return DEVICE_OR_HOST(__byte_perm(low, high, 0x3210 + 0x1111 * skipped),
                        static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> (8 * skipped)));
}

}  // namespace spindrift
