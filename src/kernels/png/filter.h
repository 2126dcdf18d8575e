// A picture as the bytes that PNG compresses: each row is a filter's number, then what Paeth's predictor missed
// (ISO/IEC 15948, 9.4). They are cut into chunks, each for one thread, and bands of chunks that share a code.
#pragma once

#include "kernels/math/functions.h"

namespace spindrift {

inline constexpr int kChunkBytes = 256;
inline constexpr int kBandChunks = 1024;

struct FilteredBytes {
  static constexpr int kUnitBytes = sizeof(Quad<int>);
  static constexpr int kChunkUnits = kChunkBytes / kUnitBytes;

  Quad<int>* units;  // [unit of a chunk][chunk], so that threads side by side read memory side by side
  int size;

  [[nodiscard]] KERNEL_FN int chunk_count() const { return (size + kChunkBytes - 1) / kChunkBytes; }
  [[nodiscard]] KERNEL_FN int band_count() const { return (chunk_count() + kBandChunks - 1) / kBandChunks; }
  [[nodiscard]] KERNEL_FN Quad<int>& unit(int chunk, int index) const { return units[index * chunk_count() + chunk]; }

  // -1 for the first chunk.
  [[nodiscard]] KERNEL_FN int byte_before(int chunk) const {
    return chunk == 0 ? -1 : shift_in_zeros(unit(chunk - 1, kChunkUnits - 1).w, 24);
  }

  template <class Visit>
  KERNEL_FN void for_each_byte(int chunk, const Visit& visit) const {
    for_each_byte_of(
        min(size - chunk * kChunkBytes, kChunkBytes), [&](int index) { return unit(chunk, index); }, visit);
  }

  // The first `count` bytes of the units that `read` gives.
  template <class Read, class Visit>
  static KERNEL_FN void for_each_byte_of(int count, const Read& read, const Visit& visit) {
    Quad<int> words{};
    for (int i = 0; i < count; ++i) {
      if (i % 4 == 0) words = i % kUnitBytes == 0 ? read(i / kUnitBytes) : Quad<int>{words.y, words.z, words.w, 0};
      visit(words.x >> (i % 4 * 8) & 0xFF);
    }
  }
};

KERNEL_FN int paeth_prediction(int left, int above, int corner) {
  const auto magnitude = [](int value) { return max(value, -value); };
  const int from_left = magnitude(above - corner);
  const int from_above = magnitude(left - corner);
  const int from_corner = magnitude(left + above - 2 * corner);
  if (from_left <= min(from_above, from_corner)) return left;
  return from_above <= from_corner ? above : corner;
}

struct FilterRows {
  const std::uint8_t* pixels;
  int row_bytes;
  int channels;
  FilteredBytes out;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {out.chunk_count() * FilteredBytes::kChunkUnits}; }

  KERNEL_FN void operator()(int unit) const {
    int position = unit * FilteredBytes::kUnitBytes;
    int y = position / (row_bytes + 1);
    int x = position % (row_bytes + 1) - 1;
    Quad<int> words{};
    for (int word = 0; word < 4; ++word) {
      words = {words.y, words.z, words.w, 0};
      for (int shift = 0; shift < 32 && position < out.size; shift += 8, ++position) {
        words.w |= filtered(x, y) << shift;
        if (++x < row_bytes) continue;
        x = -1;
        ++y;
      }
    }
    out.unit(unit / FilteredBytes::kChunkUnits, unit % FilteredBytes::kChunkUnits) = words;
  }

 private:
  // Byte -1 of a row names its filter.
  [[nodiscard]] KERNEL_FN int filtered(int x, int y) const {
    constexpr int kPaeth = 4;
    if (x < 0) return kPaeth;
    const auto byte = [&](int column, int row) -> int {
      return column < 0 || row < 0 ? 0 : row_of(pixels, row, row_bytes)[column];
    };
    return (byte(x, y) - paeth_prediction(byte(x - channels, y), byte(x, y - 1), byte(x - channels, y - 1))) & 0xFF;
  }
};

}  // namespace spindrift
