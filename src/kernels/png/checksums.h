// Adler-32 (RFC 1950) and CRC-32 (ISO/IEC 15948, 5.5), each as a sum of what chunks find on their own.
#pragma once

#include <array>

#include "kernels/png/filter.h"

namespace spindrift {

// Over part of a stream: the sum of the bytes, and of each times the number of bytes from it to the stream's end.
struct AdlerSums {
  static constexpr int kModulus = 65521;
  int plain, weighted;
};
static_assert(kBandChunks < INT32_MAX / AdlerSums::kModulus, "a band's sums fit");

KERNEL_FN void add_adler_sums(AdlerSums& band, const FilteredBytes& bytes, int chunk) {
  int plain = 0;
  int weighted = 0;
  bytes.for_each_byte(chunk, [&](int byte) {
    plain += byte;
    weighted += plain;
  });
  const std::int64_t after = max(bytes.size - (chunk + 1) * kChunkBytes, 0);
  atomic_add(&band.plain, plain % AdlerSums::kModulus);
  atomic_add(&band.weighted, static_cast<int>((weighted + after * plain) % AdlerSums::kModulus));
}

KERNEL_FN int adler_of(const AdlerSums* bands, const FilteredBytes& bytes) {
  std::int64_t plain = 1;
  std::int64_t weighted = bytes.size;
  for (int band = 0; band < bytes.band_count(); ++band) {
    plain += bands[band].plain;
    weighted += bands[band].weighted;
  }
  return static_cast<int>(weighted % AdlerSums::kModulus << 16 | plain % AdlerSums::kModulus);
}

// Polynomials over two elements, modulo the CRC's own. The top bit is the constant term.
constexpr KERNEL_FN unsigned crc_times_x(unsigned a) { return a >> 1 ^ ((a & 1) != 0 ? 0xEDB88320U : 0U); }

constexpr KERNEL_FN unsigned crc_product(unsigned a, unsigned b) {
  unsigned product = 0;
  for (; b != 0; b <<= 1, a = crc_times_x(a)) product ^= b >> 31 != 0 ? a : 0U;
  return product;
}

// Entry n is what 2^n further bytes multiply a remainder by.
using CrcShifts = std::array<unsigned, 31>;
inline constexpr CrcShifts kCrcShifts = [] {
  CrcShifts shifts{0x80000000U >> 8};
  for (std::size_t n = 1; n < shifts.size(); ++n) shifts[n] = crc_product(shifts[n - 1], shifts[n - 1]);
  return shifts;
}();

struct StreamEnd {
  int size;  // bytes
  int crc;   // zero before FindCrc
};

struct FindCrc {
  const Quad<int>* stream;
  int capacity;  // bytes
  StreamEnd* end;
  CrcShifts shifts;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {capacity / kChunkBytes}; }

  KERNEL_FN void operator()(int chunk) const {
    const int left = end->size - chunk * kChunkBytes;
    if (left <= 0) return;
    const unsigned inversion = chunk == 0 ? ~0U : 0U;
    unsigned remainder = inversion;
    FilteredBytes::for_each_byte_of(
        min(left, kChunkBytes), [&](int unit) { return stream[chunk * FilteredBytes::kChunkUnits + unit]; },
        [&](int byte) {
          remainder ^= byte;
          for (int bit = 0; bit < 8; ++bit) remainder = crc_times_x(remainder);
        });
    for (int after = left - kChunkBytes, n = 0; after > 0; after >>= 1, ++n) {
      if (after % 2 == 1) remainder = crc_product(remainder, shifts[n]);
    }
    atomic_xor(&end->crc, static_cast<int>(remainder ^ inversion));
  }
};

}  // namespace spindrift
