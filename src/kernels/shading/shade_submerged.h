// The view from under water: the surface from below, the seabed, and in-scattering along the way.
#pragma once

#include "kernels/film/film.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/shading/fresnel.h"
#include "kernels/shading/ground_lighting.h"
#include "kernels/shading/light_shafts.h"
#include "kernels/shading/objects_from_below.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/rough_water.h"
#include "kernels/shading/water_optics.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/sea_point.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

template <bool HasObjects>
struct ShadeSubmerged {
  VisibleSea sea;
  PhysicalShading physical;
  GroundLighting lighting;
  Instances instances;
  const Quad<float>* shafts;  // from TabulateShafts; null for none
  float eye_depth;            // m
  float max_distance;         // m: no ray is followed farther
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const PixelRay<F> ray = pixel_ray(sea, at);
    const MaskOf<F> shown = ray.is_submerged();
    if (!any(shown)) return;
    const F sun_visibility = physical.cloud_shadow(convert<F>(horizontal(sea.view.eye)));
    F distance = max_distance;
    Vec3<F> hit_radiance{};
    if (any(shown && ray.hits())) {
      const SeaHit<F> hit = sea_hit(sea, ray);
      const F hit_sun_visibility = sun_visibility * (1.0f - hit.horizon.shadow);
      if (any(shown && ray.hits() && !ray.hits_ground()))
        hit_radiance = underside(ray, sea_point(sea, ray, hit), hit_sun_visibility);
      if (any(shown && ray.hits_ground())) {
        const Footprint<F> footprint = footprint_of(sea, ray, hit);
        const F width = sqrt(footprint.width * footprint.length);
        F lit = hit_sun_visibility;
        if constexpr (HasObjects)
          lit = lit * shadow_under_water(instances, lighting.optics, physical.sky.sun_direction,
                                         position_at_depth(sea.view, ray, hit.depth));
        hit_radiance =
            select(ray.hits_ground(),
                   lighting
                       .bed(sea.waves, hit.rest, -hit.surf.depth, max(-hit.height, 0.0f), width, {lit, sun_visibility},
                            F(1.0f), hit.mesh_slope - sea.waves.coast.ground.slope(hit.rest, hit.spacing))
                       .sharp,
                   hit_radiance);
      }
      distance = select(ray.hits(), min(distance_along(sea.view, ray, hit.depth), max_distance), distance);
      hit_radiance =
          select(ray.hits(), hit_radiance * smoothstep(max_distance, kUnderwaterFadeStart * max_distance, distance),
                 Vec3<F>{});
    }
    const WaterOptics& optics = lighting.optics;
    const Vec3<F> inscattered =
        optics.diffuse_inscatter(ray.direction) +
        optics.sun_inscatter(ray.direction) *
            (sun_visibility * light_shafts(shafts, optics, sea.view.eye.y, ray.direction, distance));
    const Vec3<F> radiance = hit_radiance * exp(optics.extinction * -distance) +
                             inscattered * optics.inscatter_length(F(eye_depth), ray.direction.y, distance);
    film.fill(at, shown, radiance, inverse_depth_of(distance * dot(ray.direction, sea.view.ahead)));
  }

 private:
  // The radiance along an internally reflected ray: in-scattering, then any seabed, taken as level and untextured.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> reflected_radiance(Vec3<F> direction, F depth, F sun_visibility) const {
    const WaterOptics& optics = lighting.optics;
    direction.y = -sqrt(square(direction.y) + 1e-3f);  // always downward, and never level
    const F length =
        sea.waves.coast.is_on ? min(max(depth, 0.0f) * reciprocal(-direction.y), max_distance) : F(max_distance);
    const Vec3<F> inscattered =
        (optics.diffuse_inscatter(direction) + optics.sun_inscatter(direction) * sun_visibility) *
        optics.inscatter_length(F(0.0f), direction.y, length);
    if (!sea.waves.coast.is_on) return inscattered;
    const F bed_depth = max(depth, 0.0f);
    const Vec3<F> bed = (optics.sunlight_at(bed_depth) * sun_visibility + optics.skylight_at(bed_depth)) *
                        lighting.cover.color * (1 / kPi);
    return inscattered + bed * exp(optics.extinction * -length) *
                             smoothstep(max_distance, kUnderwaterFadeStart * max_distance, length);
  }

  // Snell's window: the sky within 48.6 degrees of a facet's normal, and total internal reflection outside it.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> underside(const PixelRay<F>& ray, const SeaPoint<F>& point, F sun_visibility) const {
    constexpr float kNodeSpacing = 1.2247f;  // sqrt(3/2): three equal weights then have unit variance
    constexpr float kBlurPerSigma = 0.4f;    // rad of environment blur; taste
    const Vec3<F>& up = ray.direction;
    const Vec2<F> along = point.context.footprint.along;
    const F sigma = sqrt(max(variance_along(point.gradients.roughness, along) - kMinSlopeVariance, 0.0f));
    Vec3<F> window{};
    F reflectance = 0.0f;
    for (int node = -1; node <= 1; ++node) {
      const Vec3<F> normal = normal_of(point.slope + along * (sigma * (kNodeSpacing * to_float(node))));
      const F cos_water = max(dot(up, normal), 0.0f);
      const F cos_air = sqrt(max(1.0f - square(kWaterIor) * (1.0f - square(cos_water)), 0.0f));
      const F transmittance = (1.0f - fresnel(cos_air)) * (1.0f / 3);
      const Vec3<F> out = normalized(up * kWaterIor + normal * (cos_air - kWaterIor * cos_water));
      window = window + physical.sky.radiance(out, kBlurPerSigma * sigma) * (transmittance * square(kWaterIor));
      reflectance = reflectance + (1.0f / 3 - transmittance);
    }
    Vec3<F> below =
        reflected_radiance(reflect(up * -1.0f, normal_of(point.slope)), point.context.surf.depth, sun_visibility);
    window = window + physical.sky.sun_irradiance * (sun_visibility * refracted_glitter(up, point));
    if constexpr (HasObjects) {
      const ObjectsFromBelow<F> objects =
          trace_from_below(instances, physical, lighting.optics, up, point, sun_visibility);
      below = objects.reflected.over(below);
      window = objects.refracted.radiance * ((1.0f - reflectance) * square(kWaterIor)) +
               window * (1.0f - objects.refracted.cover);
    }
    const Vec3<F> radiance = window + below * reflectance;
    // Taste: foam transmits diffusely, and less as it thickens.
    constexpr float kThinTransmittance = 0.62f, kThickTransmittance = 0.22f, kGrainContrast = 0.1f;
    const Foam<F> foam = sample_foam(sea.foam, sea.waves, point.context);
    const Vec3<F> daylight = lighting.optics.sunlight * sun_visibility + lighting.optics.skylight;
    return mix(radiance,
               daylight * (mix(kThinTransmittance, kThickTransmittance, foam.thickness) *
                           (1.0f + kGrainContrast * foam.grain) * (1 / kPi)),
               foam.cover);
  }

  // Radiance per unit of the sun's irradiance (Walter, Marschner, Li and Torrance 2007).
  template <class F>
  [[nodiscard]] KERNEL_FN F refracted_glitter(const Vec3<F>& up, const SeaPoint<F>& point) const {
    const Vec3<F> half_vector = up * kWaterIor - physical.sky.sun_direction;
    const Vec3<F> facet = normalized(half_vector);
    const F secant = reciprocal(max(facet.y, 0.01f));
    const F cos_air = max(dot(facet, physical.sky.sun_direction), 0.0f);
    const F jacobian_factor = square(kWaterIor) * cos_air * dot(facet, up) * reciprocal(dot(half_vector, half_vector));
    // A tilt turns a refracted ray less than a reflected one, so the sun spans more slopes. The factor is taste.
    const float sun_variance = physical.sun_slope_variance + 4 * square(kSunRadius);
    const RoughWater<F> surface =
        rough_water(up, point.slope, point.gradients.roughness + Covariance<F>{sun_variance, sun_variance, 0.0f});
    return sun_glitter(
        physical.glints.facet(surface, point.context.rest, point.context.footprint.width),
        {horizontal(facet) * -secant, max(jacobian_factor, 0.0f) * (1.0f - fresnel(cos_air)) * square(square(secant))});
  }
};

}  // namespace spindrift
