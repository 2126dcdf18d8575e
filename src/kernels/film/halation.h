// Halation: a lens and a sensor spread a little of each point's light over the pixels round it. That only shows where
// the point is far brighter than white, and it gives a glint a soft edge and a size that tells its strength.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"

namespace spindrift {

inline constexpr int kHalationRadius = 2;  // pixels

// The red light that these pixels get from their neighbours, which pass on what they have above `white`. Glints are
// sunlight, so one channel tells the strength of all three.
template <class F>
KERNEL_FN F halation(const Film& film, Items<F> at, float white) {
  constexpr float kBeside = 0.009f, kDiagonal = 0.4f * kBeside, kBeyond = 0.12f * kBeside;  // shares; taste
  constexpr float kMostWhites = 150;  // or the sun's own disc would have a hard ring; taste
  const PixelRect& rect = film.rect;
  const auto glow = [&](const auto& read) KERNEL_INLINE {
    const auto ring = [&](int right, int down) KERNEL_INLINE {
      const auto passed = [&](int x, int y)
                              KERNEL_INLINE { return clamp(read(x, y) - white, 0.0f, kMostWhites * white); };
      return passed(right, down) + passed(-down, right) + (passed(-right, -down) + passed(down, -right));
    };
    return kBeside * ring(1, 0) + kDiagonal * ring(1, 1) + kBeyond * ring(kHalationRadius, 0);
  };
  if (at.x >= kHalationRadius && at.x + at.count + kHalationRadius <= rect.width && at.y >= kHalationRadius &&
      at.y + kHalationRadius < rect.height) {
    const float* row = film.row(0, at.y);
    return glow([&](int right, int down) KERNEL_INLINE { return load(at, row_of(row, down, rect.width) + right); });
  }
  return glow([&](int right, int down) KERNEL_INLINE { return film.beside(at, 0, right, down); });
}

}  // namespace spindrift
