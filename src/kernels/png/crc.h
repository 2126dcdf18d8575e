// A parallel CRC-32 (ISO/IEC 15948, 5.5): the sum of each piece's own remainder, times x to the number of bits after
// it. Polynomials are over GF(2), modulo the generator, and the top bit is the constant term.
#pragma once

#include <array>

#include "kernels/math/bits.h"
#include "kernels/math/lanes.h"
#include "kernels/math/thread_block.h"
#include "kernels/png/deflate_job.h"

namespace spindrift {

KERNEL_FN unsigned crc_product(unsigned a, unsigned b) {
  unsigned product = 0;
  KERNEL_UNROLL_ON_GPU
  for (int bit = 31; bit >= 0; --bit) {
    product ^= a * (b >> bit & 1);
    a = a >> 1 ^ 0xEDB88320U * (a & 1);
  }
  return product;
}

struct CrcTables {
  static constexpr int kPieceBytes = 64;
  using ByByte = std::array<unsigned, 256>;

  std::array<ByByte, 4> slices;  // slicing-by-4 tables (Kounavis and Berry 2005)
  std::array<ByByte, 3> shifts;  // for each byte of a number of pieces, x to so many pieces' bits
};

// Leaves the remainder of the stream's whole pieces, before its last inversion. The host does the few bytes left.
struct FindCrc {
  using Block = ThreadBlock<256>;
  struct Shared {
    std::array<CrcTables::ByByte, 4> slices;
    int sum;
  };

  DeflateJob job;
  const CrcTables* tables;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {job.capacity() / CrcTables::kPieceBytes / Block::kThreads + 1};
  }

  KERNEL_FN void operator()(const Block& block, Shared& shared) const {
    // Pieces are numbered from the last, so that a thread's number and its block's pick their shifts.
    const int last = job.summary->size / CrcTables::kPieceBytes - 1 - block.index * Block::kThreads;
    if (last < 0) return;
    block.for_each_thread([&](int byte) {
      for (int slice = 0; slice < 4; ++slice) shared.slices[slice][byte] = tables->slices[slice][byte];
      if (byte == 0) shared.sum = 0;
    });
    block.for_each_thread([&](int thread) {
      if (thread <= last)
        atomic_xor(&shared.sum,
                   static_cast<int>(crc_product(remainder_of(shared, last - thread), tables->shifts[0][thread])));
    });
    block.for_each_index(1, [&](int /*first*/) {
      const unsigned shift = crc_product(tables->shifts[1][block.index % 256], tables->shifts[2][block.index / 256]);
      atomic_xor(&job.summary->crc, static_cast<int>(crc_product(shared.sum, shift)));
    });
  }

 private:
  [[nodiscard]] KERNEL_FN unsigned remainder_of(const Shared& shared, int piece) const {
    constexpr int kQuads = CrcTables::kPieceBytes / sizeof(Quad<int>);
    unsigned remainder = piece == 0 ? ~0U : 0U;
    const auto take = [&](int word) {
      const unsigned sum = remainder ^ word;
      remainder = 0;
      for (int byte = 0; byte < 4; ++byte) remainder ^= shared.slices[byte][byte_of(sum, byte)];
    };
    for (int quad = 0; quad < kQuads; ++quad) {
      const Quad<int> words = reinterpret_cast<const Quad<int>*>(job.stream)[piece * kQuads + quad];
      take(words.x);
      take(words.y);
      take(words.z);
      take(words.w);
    }
    return remainder;
  }
};

}  // namespace spindrift
