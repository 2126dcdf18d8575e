// The outline of sea and land against the sky, as its heights at even steps across the picture.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"

namespace spindrift {

struct Skyline {
  static constexpr int kSpacingLog2 = 2;   // of the step, in pixels
  static constexpr int kBottom = 1 << 23;  // sub-pixels: a y under any picture

  int* heights;  // sub-pixels above kBottom; null for no outline
  int first, count;

  static KERNEL_FN Skyline across(const PixelRect& rect) {
    return {nullptr, rect.x >> kSpacingLog2,
            ((rect.x + rect.width - 1) >> kSpacingLog2) - (rect.x >> kSpacingLog2) + 2};
  }

  // In pixels: how far the outline lies below the top of pixel (x, y) of the whole image. It is far off where the
  // outline is steep.
  template <class F>
  [[nodiscard]] KERNEL_FN F drop(IntOf<F> x, int y) const {
    constexpr float kFarOff = 9;
    const IntOf<F> post = (x >> kSpacingLog2) - first;
    const auto at = [&](const int* row) {
      return to_float(kBottom - y * kSubpixels - gather(row, post)) * (1.0f / kSubpixels);
    };
    const F left = at(heights);
    const F right = at(heights + 1);
    const F along = (to_float(x & ((1 << kSpacingLog2) - 1)) + 0.5f) * (1.0f / (1 << kSpacingLog2));
    return select(abs(right - left) < 1.0f, mix(left, right, along), F(kFarOff));
  }
};

}  // namespace spindrift
