// Foam at the water's edges: round objects, and at the lip of the swash.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/trace.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

// Waves lap at an object and leave foam: more in a higher sea, and on one face of each wave. Call it before
// sample_foam.
template <class F>
KERNEL_FN void add_contact_foam(SeaPoint<F>& point, const Instances& instances, float height_sigma) {
  constexpr float kCalmCover = 0.2f, kMaxCover = 0.75f;  // taste
  constexpr float kCoverPerSigma = 6.0f;                 // per metre of the height's standard deviation; taste
  constexpr float kOnLevel = 0.6f;                       // taste
  constexpr Vec2f kPerSlope{2.1f, 2.1f};                 // taste
  if (instances.poses == nullptr) return;
  const F nearness = proximity(instances, Vec3<F>{point.position.x, point.altitude, point.position.y});
  const float lapping = min(kCalmCover + kCoverPerSigma * height_sigma, kMaxCover);
  point.context.wake.foam =
      max(point.context.wake.foam, lapping * square(nearness) * saturate(kOnLevel + dot(point.slope, kPerSlope)));
}

// Foam gathers in a lip at the leading edge of the uprush, and thins to nothing in the backwash. `thickness` is the
// water's, in metres.
template <class F>
KERNEL_FN void add_swash_lip(Foam<F>& foam, const FoamField& field, const SeaPoint<F>& point, F thickness) {
  // Taste: thicknesses of water in metres. The lip is where water is thin, and the coarse lace cuts it into lobes.
  constexpr float kLipFull = 0.007f, kLipEnd = 0.02f, kLobes = 0.002f, kRoughness = 0.001f, kEdge = 0.0012f;
  constexpr float kFoamStart = -0.003f, kFoamFull = 0.03f, kShallow = 0.05f;
  // Taste: the lip needs surf, and fades as the wave recedes. Ages are in periods.
  constexpr float kSurfStart = 0.2f, kSurfFull = 0.5f, kFadeAge = 0.3f, kEndAge = 0.6f;
  constexpr float kLipCover = 0.95f, kLipThickness = 0.9f, kLobeFilter = 0.35f;
  if (field.lace == nullptr || !any(thickness < kShallow)) return;
  const Surf<F>& surf = point.context.surf;
  const F lobes = field.pattern(1, point.context.rest, rough_log2(max(point.context.footprint.width, kLobeFilter))).a;
  const F inside = thickness - kLobes * clamp(lobes + 1.0f, 0.0f, 3.0f) + kRoughness * min(foam.grain, 0.0f);
  const F lip = smoothstep(kLipEnd, kLipFull, inside - kLobes * foam.grain) *
                smoothstep(kSurfStart, kSurfFull, surf.saturation) * smoothstep(kEndAge, kFadeAge, surf.age()) *
                min(field.amount, 1.0f);
  const F cover =
      max(foam.cover * smoothstep(kFoamStart, kFoamFull, thickness), kLipCover * lip) * smoothstep(0.0f, kEdge, inside);
  foam.cover = select(thickness < kShallow, cover, foam.cover);
  foam.thickness = select(thickness < kShallow, max(foam.thickness, kLipThickness * lip), foam.thickness);
}

// All the foam that the picture shows on the water, for data passes.
struct FoamCover {
  Instances instances;
  float height_sigma;  // m

  template <class F>
  [[nodiscard]] KERNEL_FN F at(const VisibleSea& sea, SeaPoint<F> point) const {
    add_contact_foam(point, instances, height_sigma);
    Foam<F> foam = sample_foam(sea.foam, sea.waves, point.context);
    if (sea.waves.coast.is_on)
      add_swash_lip(foam, sea.foam, point, max(point.height - sea.waves.coast.ground.height(point.position), 0.0f));
    return foam.cover;
  }
};

}  // namespace spindrift
