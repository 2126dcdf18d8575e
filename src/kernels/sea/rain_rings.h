// What rain does to the surface: rings of ripples near the eye, and further off only roughness.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// Each cell of a few grids is hit by one drop after another.
struct RainRings {
  static constexpr int kCellsPerMetre = 3;
  static constexpr float kLife = 0.55f;  // s; taste

  float share;       // of the drops that fall; 0 for no rain
  float variance;    // of slope, along one axis
  Vec2<int> anchor;  // in cells
  int whole, count;  // of lives so far, and in the sea's repeat period
  float part;

  template <class F>
  KERNEL_FN void add_to(Gradients<F>& gradients, const Vec2<F>& rest, const Footprint<F>& footprint) const {
    constexpr float kSharpWidth = 0.02f, kLostWidth = 0.16f;  // m; taste
    constexpr float kHeldByRings = 0.6f;                      // of the variance; taste
    constexpr int kGrids = 4;
    const F width = max(footprint.width, 0.8f * footprint.length);
    const F resolved = smoothstep(kLostWidth, kSharpWidth, width);
    const F dulling = variance * (1.0f - kHeldByRings * resolved);
    gradients.roughness = gradients.roughness + Covariance<F>{dulling, dulling, 0.0f};
    if (!any(resolved > 0.0f)) return;
    KERNEL_NO_UNROLL
    for (int grid = 0; grid < kGrids; ++grid) {
      const Vec2<F> place = rest * to_float(kCellsPerMetre) + Vec2f{0.382f, 0.736f} * to_float(grid);
      gradients.height = gradients.height + ring_slope(place, grid, width * to_float(kCellsPerMetre)) * resolved;
    }
  }

 private:
  // Lengths are in cells, and all are taste. A ring's waves are drawn no shorter than the filter can show.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> ring_slope(const Vec2<F>& place, int grid, F width) const {
    using I = IntOf<F>;
    constexpr float kJitter = 0.24f, kReach = 0.5f - kJitter / 2, kWavelength = 0.085f, kSlope = 0.55f;
    const Vec2<F> cell{floor(place.x), floor(place.y)};
    const I seed =
        hash(wrapping_sum(to_int(cell.x), I(anchor.x)), wrapping_sum(to_int(cell.y), I(anchor.y + 7919 * grid)));
    const auto byte = [](I bits, int shift) { return to_float(bits >> shift & 255) * (1.0f / 256); };
    const F lives = part + byte(seed, 0);
    const I life = to_int(lives) + whole;
    const I drop = hash(seed, select(life < count, life, I(0)));
    const F age = fraction(lives);
    const Vec2<F> offset = place - cell - Vec2<F>{byte(drop, 0), byte(drop, 8)} * kJitter - Vec2f{kReach, kReach};
    const F per_radius = rough_rsqrt(dot(offset, offset) + 1e-4f);
    const F radius = dot(offset, offset) * per_radius;
    const F waves = (radius - kReach * age) * rough_reciprocal(max(F(kWavelength), 2.5f * width));
    const F strength = saturate(8.0f * (share - byte(drop, 16))) * (0.4f + byte(drop, 24)) * min(20.0f * age, 1.0f) *
                       square(1.0f - age) * saturate(10.0f * (kReach - radius));
    return offset *
           (per_radius * kSlope * strength * square(max(1.0f - 0.45f * square(waves), 0.0f)) * sincos_turns(waves).sin);
  }
};

}  // namespace spindrift
