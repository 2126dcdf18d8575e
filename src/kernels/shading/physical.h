// The physical model: rough reflection of sky and sun, water-leaving radiance, foam, and aerial perspective.
#pragma once

#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/glints.h"
#include "kernels/shading/rough_water.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/sea_point.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

struct PhysicalShading {
  Sky sky;
  CloudLayer clouds;
  Glints glints;
  Vec3f sky_irradiance;
  // Radiance per unit of irradiance, 1/sr: of deep water, of water full of bubbles, and through a back-lit crest.
  Vec3f deep_water, bubbly_water, back_lit_water;
  float sun_slope_variance;    // extra, for glitter only: the sun's angular size, and the finest ripples
  float smith_lambda;          // toward the sun
  float inverse_height_sigma;  // 1/m; sigma is the standard deviation of the sea's height

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sea(const WaveField& /*waves*/, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                      const Foam<F>& foam) const {
    const F sun_visibility = cloud_shadow(point.context.rest);
    return water(ray, point, foam, sky, sun_visibility, sun_visibility, [](const Vec3<F>& deep) { return deep; });
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> background(const PixelRay<F>& ray, float pixel_angle) const {
    return sky.background(ray.direction, pixel_angle);
  }

  // The fraction of sunlight that clouds let through.
  template <class F>
  [[nodiscard]] KERNEL_FN F cloud_shadow(const Vec2<F>& position) const {
    return clouds.weather != nullptr ? clouds.shadow(position, sky.sun_direction) : F(1.0f);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> aerial_perspective(const Vec3<F>& radiance, const Vec3<F>& direction,
                                                     F distance) const {
    const Vec3<F> haze = sky.airlight(direction);
    return haze + (radiance - haze) * exp(sky.air_extinction * -distance);
  }

  // `with_seabed` takes the radiance that deep water would send up, and returns that of this water.
  template <class F, class Environment, class WithSeabed>
  [[nodiscard]] KERNEL_FN Vec3<F> water(const PixelRay<F>& ray, const SeaPoint<F>& point, const Foam<F>& foam,
                                        const Environment& environment, F volume_sun_visibility, F sun_visibility,
                                        const WithSeabed& with_seabed) const {
    const RoughWater<F> surface = rough_water(ray.direction * -1.0f, point.slope, point.gradients.roughness);
    const Vec3<F> sun = sky.sun_irradiance * volume_sun_visibility;
    const float sun_sine = max(sky.sun_direction.y, 0.0f);
    const Vec3<F> irradiance = sky_irradiance + sun * sun_sine;
    const Vec3<F> upwelling = irradiance * deep_water;
    const SkyReflection<F> reflection = reflect_sky(surface, environment, upwelling);
    // Taste: light enters a crest from its sides too, and a trough is shaded. Heights are in standard deviations, of a
    // sea no calmer than 1 / kMaxInverseSigma metres.
    constexpr float kGainPerHeight = 0.13f, kMaxHeight = 2.5f, kMaxInverseSigma = 3.0f;
    const F height_gain = 1.0f + kGainPerHeight * clamp(point.height * min(inverse_height_sigma, kMaxInverseSigma),
                                                        -kMaxHeight, kMaxHeight);
    // Taste: a face that tilts toward the sun transmits more of it.
    constexpr float kGainPerSlope = 1.6f, kMaxSlopeGain = 0.5f;
    const F slope_gain =
        clamp(-kGainPerSlope * dot(point.slope, horizontal(sky.sun_direction)), -kMaxSlopeGain, kMaxSlopeGain);
    const Vec3<F> body = with_seabed((upwelling + sun * deep_water * (slope_gain * sun_sine)) * height_gain) +
                         irradiance * bubbly_water * foam.bubbles +
                         sun * back_lit_water * subsurface(surface, point.height);
    const Vec3<F> surface_sun = sky.sun_irradiance * (sun_visibility * smith_shadowing(point));
    Vec3<F> radiance =
        body * (1.0f - reflection.reflectance) + reflection.radiance + surface_sun * glitter(surface, point);
    if (any(foam.cover > 0.0f)) radiance = mix(radiance, foam_radiance(foam, point, surface_sun, body), foam.cover);
    return aerial_perspective(radiance, ray.direction, point.distance);
  }

 private:
  // A low sun lights the crests and leaves the troughs in shadow (Smith 1967). Over all heights, the lit fraction
  // is 1 / (1 + Lambda), which is used where a pixel spans whole waves.
  template <class F>
  [[nodiscard]] KERNEL_FN F smith_shadowing(const SeaPoint<F>& point) const {
    constexpr float kNegligibleLambda = 0.01f;                  // taste
    constexpr float kAverageStart = 0.5f, kAverageFull = 3.0f;  // footprint over the height's sigma; taste
    if (smith_lambda < kNegligibleLambda) return 1 / (1 + smith_lambda);
    const F by_height = power(normal_cdf(point.height * inverse_height_sigma), smith_lambda);
    return mix(by_height, 1 / (1 + smith_lambda),
               smoothstep(kAverageStart, kAverageFull, point.context.footprint.width * inverse_height_sigma));
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F glitter(RoughWater<F> surface, const SeaPoint<F>& point) const {
    surface.roughness = surface.roughness + Covariance<F>{sun_slope_variance, sun_slope_variance, 0.0f};
    const SpecularFacet<F> facet = specular_facet(surface, sky.sun_direction);
    // Taste: glitter is negligible past 5 standard deviations of slope, and is skipped past 6.
    constexpr float kFadeStartSquared = 25.0f, kFadeEndSquared = 36.0f;
    const F window = smoothstep(kFadeEndSquared, kFadeStartSquared, mahalanobis_squared(surface, facet));
    if (!any(window > 0.0f)) return 0.0f;
    return sun_glitter(glints.facet(surface, point.context.rest, point.context.footprint.width), facet) * window;
  }

  // Diffuse with wrap lighting. Thin foam takes the water's tint, and lets its radiance through.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> foam_radiance(const Foam<F>& foam, const SeaPoint<F>& point, const Vec3<F>& sun,
                                                const Vec3<F>& body) const {
    // Taste: thin and thick foam.
    constexpr Vec3f kThinTint{0.76f, 0.92f, 1.1f}, kThickTint{0.95f, 0.98f, 1.0f};
    constexpr float kThinAlbedo = 0.27f, kThickAlbedo = 0.9f, kMaxAlbedo = 0.95f, kGrainContrast = 0.11f;
    constexpr float kThinBump = 0.1f, kBumpPerThickness = 0.45f;
    constexpr float kWrap = 0.3f, kSkyOnSides = 0.35f, kSkyOnTop = 0.65f, kTranslucency = 0.7f;
    const Vec3<F> normal = normal_of(point.slope + foam.relief * (kThinBump + kBumpPerThickness * foam.thickness));
    const F wrapped_cosine = mean_positive_part(dot(normal, sky.sun_direction), F(kWrap));
    const F albedo =
        min(mix(F(kThinAlbedo), kThickAlbedo, foam.thickness) * (1.0f + kGrainContrast * foam.grain), kMaxAlbedo);
    const Vec3<F> tint = mix(kThinTint, kThickTint, foam.thickness);
    return (sky_irradiance * (kSkyOnSides + kSkyOnTop * square(normal.y)) + sun * wrapped_cosine) * tint *
               (albedo * (1 / kPi)) +
           body * (kTranslucency * (1.0f - albedo));
  }

  // Subsurface scattering, 0 to 1: greatest on a high, steep face toward the eye, with the sun behind it.
  template <class F>
  [[nodiscard]] KERNEL_FN F subsurface(const RoughWater<F>& surface, F height) const {
    constexpr float kFullSlope = 0.45f;        // taste
    constexpr float kFullHeight = 2.5f;        // standard deviations; taste
    constexpr float kMaxInverseSigma = 25.0f;  // 1/m, so that ripples on a calm do not glow; taste
    const F behind = max(-dot(surface.eye_bearing.direction, horizontal(sky.sun_direction)), 0.0f);
    const F steepness = smoothstep(0.0f, kFullSlope, surface.projected_area - surface.to_eye.y);
    return smoothstep(0.0f, kFullHeight, height * min(inverse_height_sigma, kMaxInverseSigma)) * behind *
           square(behind) * surface.eye_bearing.length * steepness;
  }
};

}  // namespace spindrift
