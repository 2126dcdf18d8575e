// Anti-aliasing for a film with one sample.
#pragma once

#include "kernels/film/film.h"
#include "kernels/film/skyline.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

// How far antialiasing searches left and right along a silhouette.
inline constexpr int kEdgeSearchRadius = 4;  // pixels; taste
// It reads one row above and one below, and the skyline a little further.
inline constexpr int kEdgeSearchRows = 3;

// How much of the pixel above or below a pixel takes.
template <class F>
struct EdgeBlend {
  MaskOf<F> is_up;
  F share;
};

// Morphological antialiasing (after Reshetov 2009) for the sea's silhouettes, which are nearly horizontal. A pixel
// blends with its neighbour across the edge, by the fraction of its nearby row that the neighbour's surface covers.
template <class F>
KERNEL_FN EdgeBlend<F> edge_blend(const Film& film, const Skyline& skyline, float exposure, Items<F> at,
                                  const Vec3<F>& light) {
  const auto inverse_depth = [&](int right, int down)
                                 KERNEL_INLINE { return film.beside(at, kInverseDepthPlane, right, down); };
  constexpr float kEdgeStart = 0.08f, kEdgeFull = 0.2f;  // relative second differences; taste
  const F own = inverse_depth(0, 0);
  const F above = inverse_depth(0, -1);
  const F below = inverse_depth(0, 1);
  // Inverse depth is linear across a plane, so its second difference finds silhouettes. The epsilons are for the sky.
  const F curvature = abs(above + below - 2.0f * own) * reciprocal(max(max(own, 1e-20f), max(above, below)));
  const F strength = select(min(own, min(above, below)) < 0.0f, F(0.0f), smoothstep(kEdgeStart, kEdgeFull, curvature));
  const MaskOf<F> is_top = above == 0.0f && own > 0.0f;
  if (!any(strength > 0.0f || is_top)) return {};
  const MaskOf<F> is_over_top = own == 0.0f && above == 0.0f && below > 0.0f;
  const MaskOf<F> is_up = abs(above - own) > abs(below - own) || is_top;
  const F gap = select(is_up, above, below) - own;
  const F inverse_gap = gap * reciprocal(square(gap) + 1e-30f);
  F coverage = 0.0f;
  for (int right = -kEdgeSearchRadius; right <= kEdgeSearchRadius; ++right)
    coverage = coverage + saturate((inverse_depth(right, 0) - own) * inverse_gap);
  coverage = min(coverage * (1.0f / (2 * kEdgeSearchRadius + 1)), 0.5f) * strength;
  const Items<F> up{at.x, max(at.y - 1, 0), at.count};
  const Items<F> down{at.x, min(at.y + 1, film.rect.height - 1), at.count};
  const Vec3<F> other = select(is_up, film.light(up), film.light(down));
  // Tone-mapped weights, or one glint would whiten its neighbour. A clear sky needs the true coverage.
  const F own_weight = (1.0f - coverage) * reciprocal(1.0f + luminance(light) * exposure);
  const F other_weight = coverage * reciprocal(1.0f + luminance(other) * exposure);
  F blend = film.is_sky_clear ? coverage : other_weight * reciprocal(own_weight + other_weight);
  // Where the skyline passes between this pixel's centre and the next, it gives the true coverage.
  if (skyline.heights != nullptr && any(is_top || is_over_top)) {
    const F drop = skyline.drop<F>(columns(at) + film.rect.x, at.y + film.rect.y);
    const F share = select(is_top, drop, 1.0f - drop);
    constexpr float kTolerance = 0.6f;  // pixels: a half, and what steps across the picture miss
    blend = select((is_top || is_over_top) && abs(share) < kTolerance, max(share, 0.0f), blend);
  }
  return {is_up, blend};
}

}  // namespace spindrift
