// Ground seen through the air: darker where waves have wetted it, and glossy where they have just receded.
#pragma once

#include "kernels/coast/ground_material.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/trace.h"
#include "kernels/shading/ground_lighting.h"
#include "kernels/shading/lamps.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/rough_water.h"
#include "kernels/surface/sea_point.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

struct ShadeLand {
  VisibleSea sea;
  PhysicalShading physical;
  GroundLighting lighting;
  Instances instances;
  Film film;
  Lamps lamps;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const PixelRay<F> ray = pixel_ray(sea, at);
    const MaskOf<F> shown = ray.hits_ground() && !ray.is_submerged();
    if (!any(shown)) return;
    const SeaHit<F> hit = sea_hit(sea, ray);
    const Footprint<F> footprint = footprint_of(sea, ray, hit);
    constexpr float kMaxAnisotropy = 3.0f;  // taste
    const F width = sqrt(footprint.width * min(footprint.length, kMaxAnisotropy * footprint.width));
    const GroundMaterial<F> material = lighting.cover.at(sea.waves.coast.ground, hit.rest, hit.height, width);
    const F unshadowed = physical.cloud_shadow(hit.rest);
    const F sun_visibility =
        unshadowed * (1.0f - hit.horizon.shadow) *
        object_shadow(instances, position_at_depth(sea.view, ray, hit.depth), physical.sky.sun_direction);

    // Taste: the run-up of the highest waves here. `run_up` is the ground's height as a fraction of it.
    constexpr float kMinRunUp = 0.05f;  // m
    constexpr float kRunUpPerSwash = 1.75f, kMaxSaturation = 0.8f, kRunUpNoise = 0.05f;
    const F run_up =
        hit.height *
        reciprocal((kMinRunUp + kRunUpPerSwash * sea.waves.coast.swash * min(hit.surf.saturation, kMaxSaturation)) *
                   (1.0f + kRunUpNoise * material.unevenness));
    // Taste: wet sand is darker, since a water film traps light. It has a sharp edge and a wide damp fringe.
    constexpr float kWetAlbedoScale = 0.53f;
    constexpr float kEdgeWeight = 0.7f, kEdgeWet = 1.04f, kEdgeDry = 1.12f;
    constexpr float kFringeWeight = 0.3f, kFringeWet = 0.7f, kFringeDry = 1.9f;
    const F wetness = kEdgeWeight * smoothstep(kEdgeDry, kEdgeWet, run_up) +
                      kFringeWeight * smoothstep(kFringeDry, kFringeWet, run_up);
    // Taste: swash marks, the lines of light grains that waves leave where they turn.
    constexpr float kMarksPerRunUp = 3.1f, kMarkNoise = 0.22f, kMarkStart = 0.75f, kMarkContrast = 0.13f;
    constexpr float kMarkSharpWidth = 0.02f, kMarkLostWidth = 0.1f;  // m of footprint
    constexpr float kBandFoot = 0.3f, kBandLow = 0.6f, kBandHigh = 1.2f, kBandTop = 2.2f;
    const F swash_mark =
        smoothstep(kMarkStart, 1.0f, fraction(kMarksPerRunUp * run_up + kMarkNoise * material.unevenness)) *
        smoothstep(kMarkLostWidth, kMarkSharpWidth, width) * smoothstep(kBandFoot, kBandLow, run_up) *
        smoothstep(kBandTop, kBandHigh, run_up);
    Vec3<F> radiance = lighting.land(material, {sun_visibility, unshadowed});
    if (lamps.count > 0) {
      const auto matt = [&](const Lamplight<F>& light) KERNEL_INLINE {
        return material.albedo * (max(dot(normal_of(material.slope), light.direction), 0.0f) * (1 / kPi));
      };
      radiance = radiance + lamps.reflected(instances, position_at_depth(sea.view, ray, hit.depth), square(width),
                                            negligible_beside(physical.sky_irradiance), matt);
    }
    radiance = radiance * (mix(1.0f, kWetAlbedoScale, wetness) * (1.0f + kMarkContrast * swash_mark));

    // Taste: the glossy film low on the beach, with its slope variances and how far it follows the sand's bumps.
    constexpr float kGlossStart = 0.95f, kGlossFull = 0.45f;
    constexpr float kDullVariance = 0.012f, kGlossyVariance = 0.0008f, kFilmBump = 0.3f;
    const F gloss = smoothstep(kGlossStart, kGlossFull, run_up);
    if (any(gloss > 0.0f)) {
      const F variance = mix(kDullVariance, kGlossyVariance, gloss);
      const RoughWater<F> water_film = rough_water(
          ray.direction * -1.0f, mix(hit.mesh_slope, material.slope, kFilmBump), {variance, variance, 0.0f});
      const SkyReflection<F> reflection =
          reflect_sky(water_film, masking_of(water_film.sigma, water_film.to_eye.y), physical.sky, radiance);
      const Vec3<F> glint =
          physical.sky.sun_irradiance *
          (sun_visibility * sun_glitter(water_film, specular_facet(water_film, physical.sky.sun_direction)));
      radiance = mix(radiance, radiance * (1.0f - reflection.reflectance) + reflection.radiance + glint, gloss);
    }
    // Taste: the backwash strands a faint lace of bubbles, which burst as the sand drains.
    constexpr float kBubbleLevel = -1.9f, kDrainedLevel = -3.2f, kBubbleSoftness = 0.45f, kBubbleAlbedo = 0.4f;
    if (sea.foam.lace != nullptr && any(gloss > 0.0f)) {
      const auto lace = [&](int which) {
        return filtered_normal(sea.foam.pattern(which, hit.rest, rough_log2(width), 3));
      };
      const F cover = pattern_cover(mix(kDrainedLevel, kBubbleLevel, gloss),
                                    add_weighted(add_weighted({}, lace(0), 0.85f), lace(1), 0.527f), kBubbleSoftness) *
                      gloss * min(sea.foam.amount, 1.0f) *
                      smoothstep(kSurfZoneStart - 0.2f, kSurfZoneStart, hit.surf.saturation);
      const Vec3<F> irradiance =
          physical.skylight(unshadowed) +
          physical.sky.sun_irradiance * (sun_visibility * max(physical.sky.sun_direction.y, 0.0f));
      radiance = mix(radiance, irradiance * (kBubbleAlbedo / kPi), cover);
    }
    film.fill(at, shown, physical.aerial_perspective(radiance, ray.direction, distance_along(sea.view, ray, hit.depth)),
              inverse_depth_of(hit.depth));
  }
};

}  // namespace spindrift
