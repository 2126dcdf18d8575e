// An image as the bytes that PNG compresses: each row is a filter type, then the residuals of Paeth's predictor
// (ISO/IEC 15948, 9.4).
#pragma once

#include <array>
#include <cstdint>

#include "kernels/math/bits.h"
#include "kernels/math/lanes.h"
#include "kernels/png/deflate_job.h"

namespace spindrift {

KERNEL_FN int paeth_prediction(int left, int above, int corner) {
  const auto magnitude = [](int value) { return max(value, -value); };
  const int from_left = magnitude(above - corner);
  const int from_above = magnitude(left - corner);
  const int from_corner = magnitude((above - corner) + (left - corner));
  const int other = from_above <= from_corner ? above : corner;
  return from_left <= min(from_above, from_corner) ? left : other;
}

struct FilteredGroup {
  std::array<int, kGroupBytes> bytes;  // zero past the row's end
  unsigned in_row;                     // a bit for each byte
  unsigned equals_previous;            // likewise, if it equals the one before it in the row
};

// Reads pixels a word at a time, however the rows are aligned.
template <int Channels>
struct PaethFilter {
  const unsigned* pixels;  // padded to a whole word
  int row_bytes;
  int height;

  // Rows past the image's last are empty.
  [[nodiscard]] KERNEL_FN FilteredGroup filter(int group, int y) const {
    const Window row = read_window(group, y);
    const Window above = read_window(group, y - 1);
    const auto filtered = [&](int i) {
      const auto left_of = [&](const Window& window) { return byte_of(window[(i + 1) / 4], (i + 1) % 4); };
      const auto own = [&](const Window& window) { return byte_of(window[(i + kLead) / 4], (i + kLead) % 4); };
      return (own(row) - paeth_prediction(left_of(row), own(above), left_of(above))) & 0xFF;
    };
    constexpr int kPaeth = 4;
    const int count = y < height ? min(row_bytes + 1 - group * kGroupBytes, kGroupBytes) : 0;
    FilteredGroup result{{}, static_cast<unsigned>((std::uint64_t{1} << count) - 1), 0};
    int last = group == 0 ? -1 : filtered(-1);
    KERNEL_UNROLL_ON_GPU
    for (int i = 0; i < kGroupBytes; ++i) {
      const int byte = i == 0 && group == 0 ? kPaeth : filtered(i);
      result.equals_previous |= byte == last ? 1U << i : 0;
      result.bytes[i] = i < count ? byte : 0;
      last = byte;
    }
    result.equals_previous &= result.in_row;
    return result;
  }

 private:
  // A window starts a pixel left of the byte before its group.
  static constexpr int kLead = Channels + 1;
  static constexpr int kWindowWords = (kLead + kGroupBytes + 3) / 4;
  using Window = std::array<unsigned, kWindowWords>;

  // Zero above the image and left of it, and arbitrary past its other sides.
  [[nodiscard]] KERNEL_FN Window read_window(int group, int y) const {
    const int start = y * row_bytes + group * kGroupBytes - 1 - kLead;
    const int last_word = (row_bytes * height - 1) >> 2;
    const auto word = [&](int i) { return pixels[max(min((start >> 2) + i, last_word), 0)]; };
    Window window{};
    if (y < 0) return window;
    unsigned low = word(0);
    KERNEL_UNROLL_ON_GPU
    for (int i = 0; i < kWindowWords; ++i) {
      const unsigned high = word(i + 1);
      window[i] = funnel_shift(low, high, start & 3);
      low = high;
    }
    if (group == 0) {
      window[0] = 0;
      window[1] &= ~0U << (8 * (kLead + 1 - 4));
    }
    return window;
  }
};

}  // namespace spindrift
