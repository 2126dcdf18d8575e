// Horizon mapping per vertex (after Max 1988): where land occludes the sun, and the sky that the water reflects.
#pragma once

#include "kernels/coast/ground.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/place_vertices.h"
#include "kernels/surface/view.h"

namespace spindrift {

template <class F>
struct HorizonAngle {
  F tangent;   // of the land's elevation angle, in the direction away from the eye; 0 for none
  F distance;  // m, to that ridge
  F shadow;    // the fraction of the sun that land occludes
};

struct FindHorizonAngles {
  SeaVertices vertices;
  int patch_count;
  Ground ground;
  Vec2f land_centre;  // of a circle that holds a map's land
  float land_radius;
  Vec3f sun;
  View view;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kPatchVertices, patch_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    constexpr float kShadowBias = 0.05f;   // m; taste
    constexpr float kPenumbra = 0.03f;     // half width, as a tangent; taste
    constexpr float kMinOccluder = 0.01f;  // the tangent below which land's shadow fades out; taste
    const Quad<F> attributes = load(at, row_of(vertices.attributes, at.y, kPatchVertices));
    const Vec2<F> position{attributes.x, attributes.y};
    const F height = max(ground.height(position), 0.0f);
    const Vec3<F> from_eye{position.x - view.eye.x, 0.0f, position.y - view.eye.z};
    const Vec2<F> ridge = horizon_along(
        position, height, bearing_of(view.projection.is_perspective() ? from_eye : convert<F>(view.ahead)).direction);
    const Bearing<float> to_sun = bearing_of(sun);
    const F sun_horizon = horizon_along(position, height + kShadowBias, convert<F>(to_sun.direction)).x;
    const F shadow = smoothstep(-kPenumbra, kPenumbra, sun_horizon - sun.y / max(to_sun.length, 1e-3f)) *
                     smoothstep(0.0f, kMinOccluder, sun_horizon);
    store(at, row_of(vertices.horizons, at.y, kPatchVertices), Quad<F>{ridge.x, ridge.y, shadow, 0.0f});
  }

 private:
  // The distances between which a level ray may be over land.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> land_interval(const Vec2<F>& position, const Vec2<F>& along) const {
    if (ground.cells == nullptr) {
      const F inverse_rise = reciprocal(max(dot(along, ground.tilt), 1e-5f));  // a seaward ray meets land very far off
      const F start = max(-(dot(position, ground.tilt) + ground.level), 0.0f) * inverse_rise;
      return {start, start + 2 * kBermHeight * inverse_rise};
    }
    const Vec2<F> to_centre = convert<F>(land_centre) - position;
    const F middle = dot(to_centre, along);
    const F half = sqrt(max(square(land_radius) - square(cross(to_centre, along)), 0.0f));
    return {max(middle - half, 0.0f), max(middle + half, 0.0f)};
  }

  // The tangent of the horizon angle, and the distance to the horizon.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> horizon_along(const Vec2<F>& position, F height, const Vec2<F>& along) const {
    constexpr int kPlaneSteps = 4, kMapSteps = 32;  // taste
    constexpr float kUniformRate = 4.0f;            // steps are uniform from a quarter of the interval away; taste
    constexpr float kMinDistance = 0.01f;           // m, against division by zero
    const Vec2<F> interval = land_interval(position, along);
    const F length = interval.y - interval.x;
    Vec2<F> best{0.0f, interval.y};
    if (!any(length > 0.0f)) return best;
    const int steps = ground.cells == nullptr ? kPlaneSteps : kMapSteps;
    // On or near land, the near samples matter most, so the steps grow quadratically.
    const F uniformity = saturate(kUniformRate * interval.x * reciprocal(length + 1e-3f));
    for (int step = 1; step <= steps; ++step) {
      const float t = to_float(step) / to_float(steps);
      const F distance = interval.x + length * mix(square(t), t, uniformity) + kMinDistance;
      const F tangent = (ground.height(position + along * distance) - height) * reciprocal(distance);
      const MaskOf<F> is_higher = tangent > best.x && length > 0.0f;
      best = {select(is_higher, tangent, best.x), select(is_higher, distance, best.y)};
    }
    return best;
  }
};

}  // namespace spindrift
