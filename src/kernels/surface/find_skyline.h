// The outline of sea and land against the sky, to a fraction of a pixel. It is so nearly level that samples at the
// centres of pixels would break it into dashes, and make whole rows come and go as the camera tilts.
#pragma once

#include "kernels/film/skyline.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/patch.h"

namespace spindrift {

// An item is a row of a cluster's vertices, with the edges along it and those to the next row.
struct FindSkyline {
  const ScreenVertex* screen;
  int cluster_count;
  // The outline is nowhere under the line y = lowest + tilt x, in sub-pixels.
  float lowest, tilt;
  Skyline skyline;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {cluster_count * kClusterSide}; }

  KERNEL_FN void operator()(int item) const {
    const ScreenVertex* row = row_of(screen, item, kClusterSide);
    const bool is_last_row = item % kClusterSide == kClusterCells;
    // No edge of a cluster far under the horizon can reach it.
    constexpr int kFarUnder = 64 * kSubpixels;
    if (!is_above(row[kClusterCells / 2], kFarUnder)) return;
    for (int i = 0; i < kClusterSide; ++i) {
      if (i < kClusterCells) add_edge(row[i], row[i + 1]);
      if (!is_last_row) add_edge(row[i], row[i + kClusterSide]);
    }
  }

 private:
  [[nodiscard]] KERNEL_FN bool is_above(const ScreenVertex& vertex, int slack) const {
    return (vertex.w & kNeedsClipping) == 0 && to_float(vertex.y - slack) < lowest + tilt * to_float(vertex.x);
  }

  KERNEL_FN void add_edge(const ScreenVertex& a, const ScreenVertex& b) const {
    if (!(is_above(a, 0) || is_above(b, 0)) || ((a.w | b.w) & kNeedsClipping) != 0 || a.x == b.x) return;
    constexpr int kShift = kSubpixelBits + Skyline::kSpacingLog2;
    const float slope = exact_quotient(to_float(b.y - a.y), to_float(b.x - a.x));
    const int last = min(max(a.x, b.x) >> kShift, skyline.first + skyline.count - 1);
    for (int post = max(((min(a.x, b.x) - 1) >> kShift) + 1, skyline.first); post <= last; ++post) {
      const int y = a.y + to_int(exact_product(slope, to_float((post << kShift) - a.x)));
      atomic_max(skyline.heights + (post - skyline.first), Skyline::kBottom - y);
    }
  }
};

}  // namespace spindrift
