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
struct PremultipliedRgba {
  Vec3<F> radiance;  // premultiplied by the cover
  F cover;

  [[nodiscard]] KERNEL_FN Vec3<F> over(const Vec3<F>& behind) const { return radiance + behind * (1.0f - cover); }
};

template <class F>
struct ObjectEffects {
  PremultipliedRgba<F> reflected, refracted;
  F sun_visibility = 1.0f;         // at the surface
  F volume_sun_visibility = 1.0f;  // in the water's volume, where light spreads sideways
};

// `thickness` is the water's, above any ground.
template <class F>
KERNEL_FN ObjectEffects<F> trace_object_effects(const Instances& instances, const PhysicalShading& physical,
                                                const WaterOptics& optics, const PixelRay<F>& ray,
                                                const SeaPoint<F>& point, F thickness) {
  if (instances.poses == nullptr) return {};
  const Vec3<F> position{point.position.x, point.altitude, point.position.y};
  const Vec3<F> to_eye = ray.direction * -1.0f;
  const RoughWater<F> water = rough_water(to_eye, point.slope, point.gradients.roughness);
  const F sigma = sqrt(max(square(water.sigma) - kMinSlopeVariance, 0.0f));
  // A few slopes sample those that the pixel can't resolve. The glints' random tilt jitters them, which hides ghosting.
  constexpr int kSlopes = 6;                              // taste
  constexpr float kSlopeSpacing = 0.6f, kJitter = 0.15f;  // standard deviations; taste
  const Vec2<F> tilt =
      (physical.glints.facet(water, point.context.rest, point.context.footprint.width).slope - water.slope) *
      (kJitter * sigma * reciprocal(water.sigma + 1e-6f));
  const Vec2<F> along = water.eye_bearing.direction * sigma;
  Vec3<F> refracted_ray = refract_down(to_eye, normal_of(point.slope));
  refracted_ray.y = min(refracted_ray.y, -kMinRefractedDescent);
  // Taste: roughness is raised with the water's, since so few rays would turn a sharp highlight into fireflies.
  constexpr float kRoughnessPerSigma = 25.0f, kMaxAddedRoughness = 0.6f;
  constexpr float kReflectedVisibility = 0.8f;  // of sun and sky, in place of tracing occlusion; taste
  constexpr float kCoverExtinction = 0.5f;      // the rate at which depth hides a submerged object; taste

  ObjectEffects<F> effects{};
  for (int node = 0; node <= kSlopes; ++node) {
    const bool is_refracted = node == kSlopes;
    const Vec2<F> offset = along * (kSlopeSpacing * (to_float(node) - 0.5f * (kSlopes - 1))) +
                           Vec2<F>{-along.y, along.x} * to_float(node % 3 - 1);
    Vec3<F> direction = reflect(to_eye, normal_of(water.slope + tilt + offset));
    direction.y = abs(direction.y);
    if (is_refracted) direction = refracted_ray;
    const RayHit<F> hit = trace<true>(instances, Ray<F>{position, direction},
                                      is_refracted ? thickness * reciprocal(-refracted_ray.y) : F(kInfiniteDistance));
    if (!any(hit.found > 0.0f)) continue;
    const F path = hit.t_max * hit.found;
    ObjectSurface<F> surface = instances.surface(hit.point, direction, point.context.footprint.width + path * sigma);
    surface.roughness = max(surface.roughness, min(kRoughnessPerSigma * sigma, kMaxAddedRoughness));
    const Vec3<F> shadow_origin =
        position + direction * path + surface.face_normal * (kShadowRayOffset * surface.foam_width);
    const F sun_visibility =
        physical.cloud_shadow(point.context.rest) *
        (1.0f - trace<false>(instances, Ray<F>{shadow_origin, convert<F>(physical.sky.sun_direction)},
                             hit.found * kInfiniteDistance - 1.0f)
                    .found);
    if (is_refracted) {
      const Vec3<F> transmittance = exp(optics.extinction * -path);
      effects.refracted = {object_in_water(optics, surface, path * -refracted_ray.y, sun_visibility) * transmittance *
                               (hit.found * (1 / square(kWaterIor))),
                           hit.found * exp(-kCoverExtinction * luminance(optics.extinction) * path)};
    } else {
      effects.reflected = {
          effects.reflected.radiance + object_in_air(physical, surface, direction,
                                                     kReflectedVisibility * sun_visibility, F(kReflectedVisibility)) *
                                           (hit.found * (1.0f / kSlopes)),
          effects.reflected.cover + hit.found * (1.0f / kSlopes)};
    }
  }
  // Taste: the shadow in the water's volume, from samples at quadratic distances along the refracted ray.
  constexpr int kShadowSamples = 4;
  constexpr float kShadowStep = 0.35f;  // m
  constexpr float kShadowPerSample = 0.17f;
  for (int step = 0; step < kShadowSamples; ++step) {
    const float path = kShadowStep * to_float(square(step));
    const Vec2<F> entry =
        optics.sun_entry_point(point.position + horizontal(refracted_ray) * path, refracted_ray.y * -path);
    const F visibility = object_shadow(instances, Vec3<F>{entry.x, position.y, entry.y}, physical.sky.sun_direction);
    if (step == 0) effects.sun_visibility = visibility;
    effects.volume_sun_visibility = effects.volume_sun_visibility - kShadowPerSample * (1.0f - visibility);
  }
  return effects;
}

}  // namespace spindrift
