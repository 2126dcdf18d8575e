// Halation: a lens and a sensor spread a little of each point's light over the pixels round it. That only shows where
// the point is far brighter than white, and it gives a glint a soft edge and a size that tells its strength.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

inline constexpr int kHalationRadius = 2;  // pixels

// Calls `visit(right, down, share)` for each pixel that passes light to the one at the origin.
template <class Visit>
KERNEL_FN void for_each_glowing_neighbour(const Visit& visit) {
  constexpr float kBeside = 0.009f, kDiagonal = 0.4f * kBeside, kBeyond = 0.12f * kBeside;  // taste
  const auto ring = [&](int right, int down, float share) KERNEL_INLINE {
    visit(right, down, share);
    visit(-down, right, share);
    visit(-right, -down, share);
    visit(down, -right, share);
  };
  ring(1, 0, kBeside);
  ring(1, 1, kDiagonal);
  ring(kHalationRadius, 0, kBeyond);
}

// The light that these pixels get from their neighbours. `white` is the radiance above which they pass any on.
template <class F>
KERNEL_FN Vec3<F> halation(const Film& film, Items<F> at, float white) {
  constexpr float kMostWhites = 150;  // or the sun's own disc would have a hard ring; taste
  const PixelRect& rect = film.rect;
  // Glints are sunlight, which has more red than any other colour, or about as much.
  const bool is_inside = at.x >= kHalationRadius && at.x + at.count + kHalationRadius <= rect.width &&
                         at.y >= kHalationRadius && at.y + kHalationRadius < rect.height;
  if (is_inside) {
    F brightest = 0.0f;
    for_each_glowing_neighbour([&](int right, int down, float /*share*/) KERNEL_INLINE {
      brightest = max(brightest, load(at, row_of(film.row(0, at.y), down, rect.width) + right));
    });
    if (!any(brightest > white)) return {};
  }
  Vec3<F> sum{};
  for_each_glowing_neighbour([&](int right, int down, float share) KERNEL_INLINE {
    const auto read = [&](int plane) KERNEL_INLINE {
      const float* row = film.row(plane, clamp(at.y + down, 0, rect.height - 1));
      return is_inside ? load(at, row + right) : gather(row, clamp(columns(at) + right, 0, rect.width - 1));
    };
    const F red = read(0);
    if (!any(red > white)) return;
    const F weight = clamp(red - white, 0.0f, kMostWhites * white) * rough_reciprocal(max(red, white)) * share;
    sum = sum + Vec3<F>{red, read(1), read(2)} * weight;
  });
  return sum;
}

}  // namespace spindrift
