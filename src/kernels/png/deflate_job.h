// What the PNG kernels share. They make the body of an IDAT chunk: a zlib stream (RFC 1950) of literals and runs.
//
// Each filtered row is cut into groups of bytes, one for each thread. A block of threads takes a segment of groups, and
// a band of segments is one deflate block (RFC 1951) with a Huffman code of its own.
#pragma once

#include <array>

#include "kernels/math/bits.h"
#include "kernels/math/lanes.h"

namespace spindrift {

inline constexpr int kGroupBytes = 32;
inline constexpr int kSegmentGroups = 256;
inline constexpr int kBandSegments = 32;

inline constexpr int kEndOfBlock = 256;
inline constexpr int kSymbolCount = 286;
inline constexpr int kMaxCodeLength = 15;  // bits

// As they go into the stream, the first bit lowest.
struct alignas(8) Bits {
  int value;
  int count;
};

// Each filtered byte becomes a token of 16 bits. A literal is its symbol. A run is its length's symbol, then a token of
// the bits that follow that code, then empty ones.
struct Token {
  static constexpr int kEmpty = kSymbolCount;
  static constexpr int kCount = kEmpty + 96;
  static constexpr int kQuadsPerGroup = 2 * kGroupBytes / sizeof(Quad<int>);

  // Of up to 6 bits, of which the sixth is 0.
  static KERNEL_FN int of(const Bits& bits) { return kEmpty - 1 + (1 << bits.count) + bits.value; }
  static KERNEL_FN Bits bits_in(int token) {
    const int marked = token - (kEmpty - 1);
    const int count = 31 - leading_zeros(marked);
    return {marked - (1 << count), count};
  }
};

struct SegmentCounts {
  std::array<int, kSymbolCount> symbols;
  int extra_bits;  // that follow the codes of runs
};

struct BandCode {
  // RFC 1951, 3.2.7, with each length in four bits: 154 bytes a band are not worth compressing.
  static constexpr int kLengthSymbols = 19;
  static constexpr int kLengthCount = kSymbolCount + 2;  // with two distances, so that their code is complete
  static constexpr int kLengthsStart = 17 + 3 * kLengthSymbols;
  static constexpr int kHeaderBits = kLengthsStart + 4 * kLengthCount;

  std::array<Bits, kSymbolCount> codes;
  std::array<int, kBandSegments + 1> starts;  // of each segment, in bits from the header's; then the band's end
};

// The sums of Adler-32 (RFC 1950, 8.2), not yet reduced: of the bytes, and of each times the bytes from it to the end.
struct AdlerSums {
  static constexpr int kModulus = 65521;
  int plain, weighted;
};

// All zero before the first kernel.
struct StreamSummary {
  AdlerSums adler;
  int size;  // bytes, up to the Adler-32
  int crc;   // see FindCrc
};

struct DeflateJob {
  static constexpr int kPrefixBits = 48;  // "IDAT", and zlib's header

  int row_bytes;  // of pixels; the filter type comes before them
  int height;
  Quad<int>* tokens = nullptr;  // [segment][quad of a group][group], so that a warp's loads and stores coalesce
  SegmentCounts* counts = nullptr;
  BandCode* codes = nullptr;
  int* stream = nullptr;  // zero before WriteSegments
  StreamSummary* summary = nullptr;

  [[nodiscard]] KERNEL_FN int filtered_bytes() const { return (row_bytes + 1) * height; }
  [[nodiscard]] KERNEL_FN int row_groups() const { return row_bytes / kGroupBytes + 1; }
  [[nodiscard]] KERNEL_FN int segment_count() const { return (row_groups() * height - 1) / kSegmentGroups + 1; }
  [[nodiscard]] KERNEL_FN int band_count() const { return (segment_count() - 1) / kBandSegments + 1; }
  [[nodiscard]] KERNEL_FN int token_quads() const { return segment_count() * Token::kQuadsPerGroup * kSegmentGroups; }

  [[nodiscard]] KERNEL_FN bool ends_band(int segment) const {
    return (segment + 1) % kBandSegments == 0 || segment + 1 == segment_count();
  }

  [[nodiscard]] KERNEL_FN Quad<int>& token_quad(int segment, int group, int quad) const {
    return tokens[(segment * Token::kQuadsPerGroup + quad) * kSegmentGroups + group];
  }

  // An upper bound on the stream's bytes. A band's code is optimal, so no worse than 9 bits for each symbol.
  [[nodiscard]] KERNEL_FN int capacity() const {
    const int band_bits = BandCode::kHeaderBits + 9;
    return filtered_bytes() + filtered_bytes() / 8 + (kPrefixBits + band_count() * band_bits) / 8 + 2;
  }
};

}  // namespace spindrift
