// Frustum culling of the sea's clusters, once the waves are known. The host must allow for the highest wave anywhere,
// so near the eye it keeps many patches that lie outside the picture. A cluster can only stray from its own centre by
// as much as the sea's steepest gradients allow.
#pragma once

#include <array>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/place_vertices.h"
#include "kernels/surface/view.h"

namespace spindrift {

// A bound on the difference between two points' displacements along one axis.
struct DisplacementSpread {
  float per_metre;  // of distance between them
  float most;       // m, however far apart they are
  float extra;      // m, however near

  template <class F>
  [[nodiscard]] KERNEL_FN F over(F distance) const {
    return min(distance * per_metre, most) + extra;
  }
};

struct CullClusters {
  const Patch* patches;
  int patch_count;
  LodRule detail;
  WaveField waves;
  Vec3f eye;
  // In the order of Outcode's bits. A point p from the eye is inside where dot(xyz, p) + w >= 0.
  std::array<Quad<float>, 5> planes;
  DisplacementSpread sideways, upward;
  int* outcodes;  // [patch][kPatchClusters]: bits that all of a cluster's vertices would have

  [[nodiscard]] KERNEL_FN Extent extent() const { return {patch_count * kPatchClusters}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    using I = IntOf<F>;
    static_assert(kPatchClusters == 4);
    const I cluster = columns(at);
    const Quad<F> patch = gather(patches, cluster >> 2);
    const F half = patch.z * (0.5f * kClusterCells);
    const Vec2<F> rest{patch.x + half * to_float((cluster & 1) * 2 + 1), patch.y + half * to_float((cluster & 2) + 1)};
    const Vec3<F> centre = sample_displacement(waves, rest, detail.filter_width(rest)).offset +
                           Vec3<F>{rest.x - eye.x, -eye.y, rest.y - eye.z};
    const F radius = half * 1.4143f;
    const F reach = half + sideways.over(radius);
    // The earth's curvature lowers the centre, and the corners by up to this much more or less.
    const F distance = sqrt(dot(horizontal(centre), horizontal(centre)));
    const F drop = square(distance) * (0.5f / kEarthRadius);
    const F rise = upward.over(radius) + reach * (distance + reach) * (1.5f / kEarthRadius);
    I outcode = 0;
    for (int side = 0; side < 5; ++side) {
      const Quad<float>& plane = planes[side];
      const F innermost = dot(centre, xyz(plane)) - drop * plane.y + plane.w + reach * (abs(plane.x) + abs(plane.z)) +
                          rise * abs(plane.y);
      outcode = outcode | select(innermost < 0.0f, I(1 << side), I(0));
    }
    // The first is always kept, since a pixel that hits nothing reads its first triangle.
    store(at, outcodes, select(cluster > 0, outcode, I(0)));
  }
};

}  // namespace spindrift
