// Objects for a camera under water: mirrored in the surface, seen through Snell's window, and shading the seabed.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/trace.h"
#include "kernels/shading/fresnel.h"
#include "kernels/shading/object_lighting.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/water_optics.h"
#include "kernels/surface/sea_point.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// The sun's visibility, along the ray that a level surface refracts.
template <class F>
KERNEL_FN F shadow_under_water(const Instances& instances, const WaterOptics& optics, const Vec3f& sun,
                               const Vec3<F>& position) {
  const Vec2<F> entry = optics.sun_entry_point(horizontal(position), max(-position.y, 0.0f));
  return object_shadow(instances, Vec3<F>{entry.x, 0.0f, entry.y}, sun);
}

template <class F>
struct ObjectsFromBelow {
  PremultipliedRgba<F> reflected, refracted;  // the second as its radiance in air
};

// `up` is the camera's ray. One ray goes each way, by the mean slope.
template <class F>
KERNEL_FN ObjectsFromBelow<F> trace_from_below(const Instances& instances, const PhysicalShading& physical,
                                               const WaterOptics& optics, const Vec3<F>& up, const SeaPoint<F>& point,
                                               F sun_visibility) {
  constexpr float kVisibility = 0.8f;  // of sun and sky, in place of tracing occlusion; taste
  const Vec3<F> position{point.position.x, point.altitude, point.position.y};
  const Vec3<F> normal = normal_of(point.slope);
  const F cos_water = max(dot(up, normal), 0.0f);
  const F cos_air = sqrt(max(1.0f - square(kWaterIor) * (1.0f - square(cos_water)), 0.0f));
  ObjectsFromBelow<F> objects{};
  KERNEL_NO_UNROLL
  for (int way = 0; way < 2; ++way) {
    const bool is_refracted = way == 1;
    Vec3<F> direction = is_refracted ? normalized(up * kWaterIor + normal * (cos_air - kWaterIor * cos_water))
                                     : reflect(up * -1.0f, normal);
    direction.y = is_refracted ? abs(direction.y) : -abs(direction.y);
    const RayHit<F> hit = trace<RayKind::kMirrored>(
        instances, Ray<F>{position, direction},
        is_refracted ? select(cos_air > 0.0f, F(kInfiniteDistance), F(-1.0f)) : F(kInfiniteDistance));
    if (!any(hit.found > 0.0f)) continue;
    const F path = hit.t_max * hit.found;
    ObjectSurface<F> surface = instances.surface<false>(hit.point, direction, point.context.footprint.width);
    surface.wet_by(surface.wetness);
    const F sun = kVisibility * sun_visibility;
    if (is_refracted) {
      objects.refracted = {
          object_in_air(physical, surface, direction, {sun, kVisibility, sun_visibility}).radiance * hit.found,
          hit.found};
    } else {
      const Vec3<F> inscattered =
          (optics.diffuse_inscatter(direction) + optics.sun_inscatter(direction) * sun_visibility) *
          optics.inscatter_length(F(0.0f), direction.y, path);
      objects.reflected = {
          (object_in_water(optics, surface, path * -direction.y, sun) * exp(optics.extinction * -path) + inscattered) *
              hit.found,
          hit.found};
    }
  }
  return objects;
}

}  // namespace spindrift
