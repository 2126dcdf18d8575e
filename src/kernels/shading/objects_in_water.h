// The effects of objects on the water: ray-traced reflections, refractions and shadows.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/trace.h"
#include "kernels/shading/fresnel.h"
#include "kernels/shading/object_lighting.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/rough_water.h"
#include "kernels/shading/water_optics.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

template <class F>
struct ObjectEffects {
  PremultipliedRgba<F> reflected, refracted;
  MaskOf<F> may_reflect = F(0.0f) > 0.0f;
  F slope_deviation = 0.0f;        // of the slopes that blur the reflection
  F sun_visibility = 1.0f;         // at the surface
  F volume_sun_visibility = 1.0f;  // in the water's volume, where light spreads sideways
};

// Whether any ray within `angle` radians of `direction` may meet a sphere. It errs toward yes.
template <class F>
KERNEL_FN MaskOf<F> cone_may_meet(const Vec3<F>& to_centre, Like<F> radius, const Vec3<F>& direction, Like<F> angle) {
  // The chord between two unit vectors is at most their angle, and the sphere's own is under 1.5 times its sine.
  const F distance = sqrt(dot(to_centre, to_centre));
  const Vec3<F> gap = to_centre - direction * distance;
  return distance < radius || dot(gap, gap) < square(angle * distance + 1.5f * radius);
}

// The same for a sphere round all the objects, grown by `margin` metres.
template <class F>
KERNEL_FN MaskOf<F> may_meet_objects(const Instances& instances, const Vec3<F>& origin, const Vec3<F>& direction,
                                     Like<F> angle, float margin = 0) {
  const BvhNode bounds = instances.instance_bvh[0];
  const Vec3f half = (bounds.high - bounds.low) * 0.5f;
  return cone_may_meet(bounds.low + half - origin, sqrt(dot(half, half)) + margin, direction, angle);
}

template <class F>
KERNEL_FN void add_shadows(ObjectEffects<F>& effects, const Instances& instances, const WaterOptics& optics,
                           const Vec3f& sun, const Vec3<F>& position, const Vec3<F>& refracted_ray) {
  // Taste: the shadow in the water's volume, from samples at quadratic distances along the refracted ray.
  constexpr int kSamples = 4;
  constexpr float kStep = 0.35f;  // m
  constexpr float kShadowPerSample = 0.17f;
  // A refracted sunbeam leans by under 49 degrees, so it enters within 1.52 times the sample's distance.
  constexpr float kReach = 1.52f * kStep * (kSamples - 1) * (kSamples - 1);
  if (!any(may_meet_objects(instances, position, convert<F>(sun), 0.0f, kReach))) return;
  for (int step = 0; step < kSamples; ++step) {
    const float path = kStep * to_float(square(step));
    const Vec2<F> entry = optics.sun_entry_point(horizontal(position + refracted_ray * path), refracted_ray.y * -path);
    const F visibility = object_shadow(instances, Vec3<F>{entry.x, position.y, entry.y}, sun);
    if (step == 0) effects.sun_visibility = visibility;
    effects.volume_sun_visibility = effects.volume_sun_visibility - kShadowPerSample * (1.0f - visibility);
  }
}

// `thickness` is the water's, above any ground. Each `pattern`, from 0 to 3, traces its own quarter of the rays.
template <class F>
KERNEL_FN ObjectEffects<F> trace_object_effects(const Instances& instances, const PhysicalShading& physical,
                                                const WaterOptics& optics, const PixelRay<F>& ray,
                                                const SeaPoint<F>& point, F thickness, IntOf<F> pattern) {
  if (instances.poses == nullptr) return {};
  const Vec3<F> position{point.position.x, point.altitude, point.position.y};
  const Vec3<F> to_eye = ray.direction * -1.0f;
  const RoughWater<F> water = rough_water(to_eye, point.slope, point.gradients.roughness);
  // The slope also varies within the pixel, by the shortest of the waves that it resolves. A flat calm has no such
  // waves.
  constexpr float kWithinPixel = 0.015f;  // of the variance of all waves; taste
  const F of_waves =
      max(variance_along(physical.sea_slopes, water.eye_bearing.direction) * square(point.gradients.gain) -
              kMinSlopeVariance,
          0.0f);
  const F sigma = sqrt(min(square(water.sigma) + kWithinPixel * of_waves, of_waves));
  // Slopes on a golden spiral sample the normal distribution of those that the pixel can't resolve.
  constexpr int kSlopes = 4;  // taste
  constexpr float kGoldenTurn = 0.381966f;
  constexpr float kWidestTurn = 5.3f;  // rad per standard deviation: twice the greatest of those slopes
  Vec3<F> mirrored = reflect(to_eye, normal_of(water.slope));
  mirrored.y = abs(mirrored.y);
  const MaskOf<F> may_reflect = may_meet_objects(instances, position, mirrored, kWidestTurn * sigma);
  const Vec2<F> along = water.eye_bearing.direction * sigma;
  Vec3<F> refracted_ray = refract_down(to_eye, normal_of(point.slope));
  refracted_ray.y = min(refracted_ray.y, -kMinRefractedDescent);
  // Taste: roughness is raised with the water's, since so few rays would turn a sharp highlight into fireflies.
  constexpr float kRoughnessPerSigma = 25.0f, kMaxAddedRoughness = 0.6f;
  constexpr float kReflectedVisibility = 0.8f;  // of sun and sky, in place of tracing occlusion; taste
  constexpr float kCoverExtinction = 0.5f;      // the rate at which depth hides a submerged object; taste

  ObjectEffects<F> effects{{}, {}, may_reflect, sigma};
  F lit = -1.0f;  // until a shadow ray is traced
  const int last_node = any(may_meet_objects(instances, position, refracted_ray, 0.0f)) ? kSlopes : kSlopes - 1;
  for (int node = any(may_reflect) ? 0 : kSlopes; node <= last_node; ++node) {
    const bool is_refracted = node == kSlopes;
    const F number = to_float(pattern) + to_float(4 * min(node, kSlopes - 1));
    const SinCos<F> angle = sincos_turns(kGoldenTurn * number);
    const F radius = rough_sqrt((-2 / kLog2E) * log2(1.0f - (number + 0.5f) * (0.25f / kSlopes)));
    const Vec2<F> offset = (along * angle.cos + Vec2<F>{-along.y, along.x} * angle.sin) * radius;
    Vec3<F> direction = reflect(to_eye, normal_of(water.slope + offset));
    direction.y = abs(direction.y);
    if (is_refracted) direction = refracted_ray;
    const RayHit<F> hit = trace<RayKind::kMirrored>(
        instances, Ray<F>{position, direction},
        is_refracted ? thickness * reciprocal(-refracted_ray.y) : select(may_reflect, F(kInfiniteDistance), F(-1.0f)));
    if (!any(hit.found > 0.0f)) continue;
    const F path = hit.t_max * hit.found;
    ObjectSurface<F> surface =
        instances.surface<false>(hit.point, direction, point.context.footprint.width + path * sigma);
    surface.wet_by(surface.wetness);
    surface.roughness = max(surface.roughness, min(kRoughnessPerSigma * sigma, kMaxAddedRoughness));
    const Vec3<F> shadow_origin = ray_origin_on(surface, position + direction * path);
    const F unshadowed = physical.cloud_shadow(point.context.rest);
    // The mirrored rays land close together, so one shadow ray serves them all.
    if (is_refracted) lit = -1.0f;
    const MaskOf<F> is_first = hit.found > 0.0f && lit < 0.0f;
    if (any(is_first)) {
      const F blocked =
          trace<RayKind::kShadow>(instances, Ray<F>{shadow_origin, convert<F>(physical.sky.sun_direction)},
                                  select(is_first, F(kInfiniteDistance), F(-1.0f)))
              .found;
      lit = select(is_first, 1.0f - blocked, lit);
    }
    const F sun_visibility = unshadowed * max(lit, 0.0f);
    if (is_refracted) {
      const Vec3<F> transmittance = exp(optics.extinction * -path);
      effects.refracted = {object_in_water(optics, surface, path * -refracted_ray.y, sun_visibility) * transmittance *
                               (hit.found * (1 / square(kWaterIor))),
                           hit.found * exp(-kCoverExtinction * luminance(optics.extinction) * path)};
    } else {
      effects.reflected = {effects.reflected.radiance +
                               object_in_air(physical, surface, direction,
                                             {kReflectedVisibility * sun_visibility, kReflectedVisibility, unshadowed})
                                       .radiance *
                                   (hit.found * (1.0f / kSlopes)),
                           effects.reflected.cover + hit.found * (1.0f / kSlopes)};
    }
  }
  add_shadows(effects, instances, optics, physical.sky.sun_direction, position, refracted_ray);
  return effects;
}

}  // namespace spindrift
