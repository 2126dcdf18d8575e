// The physical model with a seabed or objects, which appear along the refracted ray and in the reflection.
#pragma once

#include "kernels/coast/ground.h"
#include "kernels/coast/ground_material.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/raster/projection.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/edge_foam.h"
#include "kernels/shading/fresnel.h"
#include "kernels/shading/ground_lighting.h"
#include "kernels/shading/object_reflections.h"
#include "kernels/shading/objects_in_water.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/rough_water.h"
#include "kernels/shading/water_optics.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/horizon_angle.h"
#include "kernels/surface/sea_point.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

template <class F>
struct ReflectedEnvironment {
  const Sky& sky;
  F horizon;  // the tangent of the land's elevation angle
  Vec3<F> land;
  SkyReflection<F>& kept;

  KERNEL_FN void keep(const SkyReflection<F>& reflection) const { kept = reflection; }

  [[nodiscard]] KERNEL_FN Vec3<F> radiance(const Vec3<F>& direction, F blur_angle) const {
    constexpr float kMinBlur = 0.002f;  // rad; taste
    const Vec3<F> from_sky = sky.radiance(direction, blur_angle);
    if (!any(horizon > 0.0f)) return from_sky;
    const F tangent = direction.y * rough_rsqrt(max(1.0f - square(direction.y), 1e-4f));
    // The fraction of the reflection cone that lies between the water and the ridge.
    const F inverse_blur = rough_reciprocal(blur_angle + kMinBlur);
    const F occluded = saturate(0.5f + 0.5f * (horizon - tangent) * inverse_blur) -
                       saturate(0.5f - 0.5f * (horizon + tangent) * inverse_blur);
    return mix(from_sky, land, occluded);
  }
};

struct SeabedAndObjectShading {
  PhysicalShading physical;
  GroundLighting lighting;
  Instances instances;
  float sight;  // m of depth past which no bottom shows
  ReflectionPlanes reflections;
  bool filters_reflections;

  template <class F>
  KERNEL_FN void add_contact_foam(SeaPoint<F>& point) const {
    spindrift::add_contact_foam(point, instances, 1 / physical.inverse_height_sigma);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sea(const VisibleSea& sea, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                      Foam<F> foam, Items<F> at) const {
    const WaveField& waves = sea.waves;
    const F unshadowed = physical.cloud_shadow(point.context.rest);
    const F unoccluded_sun = unshadowed * (1.0f - point.horizon.shadow);
    const F thickness =
        waves.coast.is_on ? max(point.height - waves.coast.ground.height(point.position), 0.0f) : F(sight);
    if (waves.coast.is_on) add_swash_lip(foam, sea.foam, point, thickness);
    const PixelRect& rect = sea.view.projection.rect;
    const IntOf<F> pattern = (((columns(at) + rect.x) & 1) + (2 * (at.y + rect.y) + reflections.sample)) & 3;
    const ObjectEffects<F> objects =
        trace_object_effects(instances, physical, lighting.optics, ray, point, min(thickness, sight), pattern);
    SkyReflection<F> mirrored{};
    const ReflectedEnvironment<F> environment = surroundings(waves.coast.ground, ray, point, mirrored);
    const F sun_visibility = unoccluded_sun * objects.volume_sun_visibility;
    const Vec3<F> radiance = physical.water(
        at, ray, point, foam, environment, physical.skylight(unshadowed), sun_visibility,
        unoccluded_sun * objects.sun_visibility, [&](const Vec3<F>& deep) {
          const F seabed_weight = smoothstep(sight, kUnderwaterFadeStart * sight, thickness);
          const bool shows_bed = waves.coast.is_on && any(seabed_weight > 0.0f);
          const Vec3<F> body =
              shows_bed
                  ? mix(deep, with_seabed(waves, ray, point, thickness, deep, sun_visibility, unshadowed, foam.bubbles),
                        seabed_weight)
                  : deep;
          return objects.refracted.over(waves.coast.is_on ? on_breaker(body, point, sun_visibility) : body);
        });
    if (const MaskOf<F> is_set = objects.may_reflect && ray.hits_sea_from_above(); any(is_set)) {
      const Vec3<F> clear = exp(physical.sky.air_extinction * -point.distance);
      const Vec3<F> image = objects.reflected.radiance * clear;
      const Vec3<F> sky = mirrored.sky * clear * (1.0f - foam.cover);
      // Glassy water keeps a sharp image.
      constexpr float kRippled = 0.006f, kLeast = 1e-4f;  // the first is a deviation of slope; taste
      const F sharpness =
          filters_reflections ? max(smoothstep(kRippled, 0.0f, objects.slope_deviation), kLeast) : F(1.0f);
      store(at, row_of(reflections.sharpness, at.y, rect.width), select(is_set, sharpness, F(0.0f)));
      store(at, row_of(reflections.objects, at.y, rect.width),
            Quad<F>{image.x, image.y, image.z, objects.reflected.cover});
      store(at, row_of(reflections.mirrored, at.y, rect.width),
            Quad<F>{sky.x, sky.y, sky.z, mirrored.sky_share * (1.0f - foam.cover)});
    }
    return radiance;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> background(const PixelRay<F>& ray, float pixel_angle) const {
    return physical.background(ray, pixel_angle);
  }

 private:
  // The eye looks through a steep breaker and not down to the bed. Its thin crest glows, and its foot is in shade.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> on_breaker(const Vec3<F>& body, const SeaPoint<F>& point, F sun_visibility) const {
    constexpr float kFootShade = 0.45f, kSkyGlow = 1.8f, kSunGlow = 0.9f;  // taste
    const Surf<F>& surf = point.context.surf;
    const F face = surf.face() * smoothstep(0.05f, 0.3f, rough_sqrt(dot(point.slope, point.slope)));
    if (!any(face > 0.0f)) return body;
    const F thinness = square(square(saturate(surf.wave.y * rough_reciprocal(surf.size() + 1e-6f))));
    const F behind = saturate(0.4f + dot(point.context.footprint.along, horizontal(physical.sky.sun_direction)));
    const Vec3<F> light =
        physical.sky_irradiance * kSkyGlow + physical.sky.sun_irradiance * (kSunGlow * sun_visibility * behind);
    // Its ripples are lenses, which gather and spread what comes through.
    constexpr float kLensing = 3.5f;  // per unit of stretch; taste
    const F lensing = max(1.0f - kLensing * face * (point.gradients.stretch.x + point.gradients.stretch.y), 0.4f);
    return (body * (1.0f - kFootShade * face * (1.0f - thinness)) +
            light * physical.back_lit_water * (face * square(square(thinness)))) *
           lensing;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> with_seabed(const WaveField& waves, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                              F thickness, const Vec3<F>& deep, F sun_visibility, F unshadowed,
                                              F bubbles) const {
    // Taste: the refracted ray meets the seabed by damped fixed-point iteration.
    constexpr int kSteps = 3;
    constexpr float kRelaxation = 0.7f;
    constexpr float kBlurPerSlope = 0.3f;  // refraction bends a ray by about a quarter of a slope; taste
    constexpr float kCalmSurf = 0.3f, kTurbidSurf = 0.6f;  // the saturations over which caustics vanish; taste
    constexpr float kDownwellingSecant = 1.2f;             // taste
    Vec3<F> down = refract_down(ray.direction * -1.0f, normal_of(point.slope));
    down.y = min(down.y, -kMinRefractedDescent);
    const F path_per_depth = reciprocal(-down.y);
    F path = thickness * path_per_depth;
    F height = 0.0f;
    for (int step = 0; step < kSteps; ++step) {
      height = waves.coast.ground.height(point.position + horizontal(down) * path);
      path = mix(path, max(point.height - height, 0.0f) * path_per_depth, step == 0 ? 1.0f : kRelaxation);
    }
    const F depth = path * -down.y;
    // Slopes that the pixel can't resolve blur the seabed.
    const Covariance<F>& roughness = point.gradients.roughness;
    const Footprint<F>& footprint = point.context.footprint;
    // So does the sand that surf stirs up.
    const F clearness = smoothstep(kTurbidSurf, kCalmSurf, point.context.surf.saturation);
    const F width = sqrt(footprint.width * footprint.length) + 0.5f * path * (1.0f - clearness) +
                    kBlurPerSlope * path * sqrt(max(roughness.xx + roughness.zz, 0.0f));
    const F caustic_strength = square(1.0f - bubbles) * clearness;
    const SeabedRadiance<F> bed = lighting.bed(waves, point.position + horizontal(down) * path, min(height, -1e-3f),
                                               depth, width, {sun_visibility, unshadowed}, caustic_strength);

    const WaterOptics& optics = lighting.optics;
    const Vec3<F> beam_transmittance = exp(optics.extinction * -path);
    const Vec3<F> diffuse_transmittance = exp(optics.diffuse_attenuation * -path);
    const Vec3<F> from_bed =
        (bed.sharp * beam_transmittance + bed.blurred * (diffuse_transmittance - beam_transmittance)) *
        (1 / square(kWaterIor));
    return from_bed + deep * (grey(1.0f) -
                              diffuse_transmittance * exp(optics.diffuse_attenuation * (-kDownwellingSecant * depth)));
  }

  template <class F>
  [[nodiscard]] KERNEL_FN ReflectedEnvironment<F> surroundings(const Ground& ground, const PixelRay<F>& ray,
                                                               const SeaPoint<F>& point, SkyReflection<F>& kept) const {
    // In deviations of slope: reflect_sky's lowest ray and its blur reach no further below the mean one than this.
    constexpr float kCone = 4.5f;
    if (!any(point.horizon.tangent > 0.0f)) return {physical.sky, 0.0f, {}, kept};
    const Covariance<F>& roughness = point.gradients.roughness;
    const F sine = reflect(ray.direction * -1.0f, normal_of(point.slope)).y;
    const F lowest = sine - kCone * rough_sqrt(max(roughness.xx + roughness.zz, 0.0f));
    const F horizon = select(lowest < point.horizon.tangent, point.horizon.tangent, F(0.0f));
    return {physical.sky, horizon, any(horizon > 0.0f) ? reflected_land(ground, ray, point, sine) : Vec3<F>{}, kept};
  }

  // The radiance of the land where the mean reflected ray meets it, found by bisection.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> reflected_land(const Ground& ground, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                                 F sine) const {
    constexpr float kLowest = 0.1f, kHighest = 0.9f;  // of the horizon angle, so that the ray hits land; taste
    constexpr float kMinFilter = 0.25f;               // m; taste
    constexpr float kFilterPerDistance = 0.02f;       // taste
    const HorizonAngle<F>& horizon = point.horizon;
    const Vec2<F> along = point.context.footprint.along;
    const F tangent =
        clamp(sine * rsqrt(max(1.0f - square(sine), 1e-4f)), kLowest * horizon.tangent, kHighest * horizon.tangent);
    F distance = 0.5f * horizon.distance;
    F height = 0.0f;
    for (int step = 2; step <= 7; ++step) {
      height = ground.height(point.position + along * distance);
      distance = distance + horizon.distance * select(height > tangent * distance, F(-1.0f), F(1.0f)) *
                                (1.0f / to_float(1 << step));
    }
    const Vec2<F> position = point.position + along * distance;
    const GroundMaterial<F> material =
        lighting.cover.at(ground, position, max(height, 0.0f), kMinFilter + kFilterPerDistance * distance);
    const F unshadowed = physical.cloud_shadow(position);
    return physical.aerial_perspective(lighting.land(material, {unshadowed, unshadowed}), ray.direction, distance);
  }
};

}  // namespace spindrift
