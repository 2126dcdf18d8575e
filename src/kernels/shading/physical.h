// The physical model: rough reflection of sky and sun, water-leaving radiance, foam, and aerial perspective.
#pragma once

#include "kernels/film/layers.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/glints.h"
#include "kernels/shading/rough_water.h"
#include "kernels/sky/cloud_layer.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/sea_point.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// Taste: the albedos of thin foam and of thick, and the deviation of the cosine by which light wraps round it.
inline constexpr float kThinFoamAlbedo = 0.34f, kThickFoamAlbedo = 0.8f, kFoamWrap = 0.3f;

struct PhysicalShading {
  Sky sky;
  CloudLayer clouds;
  Glints glints;
  Vec3f sky_irradiance;
  Vec3f cloud_glow;  // the irradiance that a cloud adds in its own shadow
  // Radiance per unit of irradiance, 1/sr: of deep water, of water full of bubbles, and through a back-lit crest.
  Vec3f deep_water, bubbly_water, back_lit_water;
  float sun_slope_variance;  // extra, for glitter only: the sun's angular size, and the finest ripples
  Covariance<float> sea_slopes;
  float grazing_gain;               // see lean
  float smith_lambda;               // toward the sun
  float inverse_height_sigma;       // 1/m; sigma is the standard deviation of the sea's height
  float ripple_slope_variance = 0;  // those ripples' part of `sun_slope_variance`
  SampleParts parts = {};

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sea(const VisibleSea& /*sea*/, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                      const Foam<F>& foam, Items<F> at) const {
    const F sun_visibility = cloud_shadow(point.context.rest);
    return water(at, ray, point, foam, sky, skylight(sun_visibility), sun_visibility, sun_visibility,
                 [](const Vec3<F>& deep) { return deep; });
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> background(const PixelRay<F>& ray, float pixel_angle) const {
    return sky.background(ray.direction, pixel_angle);
  }

  // The fraction of sunlight that clouds let through.
  template <class F>
  [[nodiscard]] KERNEL_FN F cloud_shadow(const Vec2<F>& position) const {
    return clouds.map != nullptr ? clouds.shadow(position, sky.sun_direction) : F(1.0f);
  }

  // The irradiance from the sky, where clouds let this fraction of sunlight through.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> skylight(F unshadowed) const {
    return clouds.map != nullptr ? sky_irradiance + cloud_glow * (1.0f - unshadowed) : convert<F>(sky_irradiance);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> aerial_perspective(const Vec3<F>& radiance, const Vec3<F>& direction,
                                                     F distance) const {
    const Vec3<F> haze = sky.airlight(direction);
    return haze + (radiance - haze) * exp(sky.air_extinction * -distance);
  }

  // `with_seabed` takes the radiance that deep water would send up, and returns that of this water.
  template <class F, class Environment, class WithSeabed>
  [[nodiscard]] KERNEL_FN Vec3<F> water(Items<F> at, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                        const Foam<F>& foam, const Environment& environment, const Vec3<F>& ambient,
                                        F volume_sun_visibility, F sun_visibility,
                                        const WithSeabed& with_seabed) const {
    const Vec2<F>& along = point.context.footprint.along;
    const F sea_variance = variance_along(sea_slopes, along) * square(point.gradients.gain);
    const Masking<F> masking = masking_of(rough_sqrt(sea_variance + 1e-6f), -ray.direction.y);
    const RoughWater<F> surface =
        rough_water(ray.direction * -1.0f, point.slope + along * lean(point, masking), point.gradients.roughness);
    const Vec3<F> sun = sky.sun_irradiance * volume_sun_visibility;
    const float sun_sine = max(sky.sun_direction.y, 0.0f);
    const Vec3<F> irradiance = ambient + sun * sun_sine;
    const Vec3<F> upwelling = irradiance * deep_water;
    const SkyReflection<F> reflection = reflect_sky(surface, masking, environment, upwelling);
    if constexpr (requires { environment.keep(reflection); }) environment.keep(reflection);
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
    const F resolved_share = resolved_waves(point);
    const Vec3<F> surface_sun = sky.sun_irradiance * (sun_visibility * smith_shadowing(point, resolved_share));
    const F glint = glitter(surface, point, masking, resolved_share);
    Vec3<F> radiance = body * (1.0f - reflection.reflectance) + reflection.radiance + surface_sun * glint;
    const auto leave_part = [&](SampleParts::Plane part, const Vec3<F>& light, F share) KERNEL_INLINE {
      parts.part(part).write(at, light * exp(sky.air_extinction * -point.distance) * share);
    };
    if (parts.planes != nullptr) {
      leave_part(SampleParts::kReflection, reflection.radiance, 1.0f - foam.cover);
      leave_part(SampleParts::kGlitter, surface_sun, glint * (1.0f - foam.cover));
    }
    if (any(foam.cover > 0.0f)) {
      const Vec3<F> white = foam_radiance(foam, point, surface_sun, ambient, body);
      radiance = mix(radiance, white, foam.cover);
      if (parts.planes != nullptr) leave_part(SampleParts::kFoam, white, foam.cover);
    }
    return aerial_perspective(radiance, ray.direction, point.distance);
  }

 private:
  // What the slope gains along the view, since the eye sees more of a wave's front than of its back. The mesh shows
  // that for its own waves, and reflect_sky for roughness; this is for the waves between. Smith's theory also takes
  // slope and shadow to be independent, while in truth a low ray finds the steeper faces of the higher crests.
  template <class F>
  [[nodiscard]] KERNEL_FN F lean(const SeaPoint<F>& point, const Masking<F>& masking) const {
    const Footprint<F>& footprint = point.context.footprint;
    const F sigma = rough_sqrt(point.unmeshed_variance);
    const F resolved = max(point.unmeshed_variance - variance_along(point.gradients.roughness, footprint.along), 0.0f);
    const F sine = footprint.width * rough_reciprocal(footprint.length);
    return resolved * (1.0f - square(sine)) * visible_lean(sigma, sine) + grazing_lean(sigma, masking);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F grazing_lean(F sigma, const Masking<F>& masking) const {
    constexpr float kMostMasked = 0.75f;  // the traces reach no further
    return grazing_gain * sigma * min(1.0f - masking.unmasked, kMostMasked);
  }

  // From 1 to 0, as the waves shrink to the height of a pixel. Which face a sample then meets is chance, and sunlight
  // differs so much between faces that it would flicker. So it is averaged over all the waves instead.
  template <class F>
  [[nodiscard]] KERNEL_FN F resolved_waves(const SeaPoint<F>& point) const {
    constexpr float kAllResolved = 0.3f, kNoneResolved = 1.5f;  // pixel widths per deviation; fitted: for steadiness
    return saturate((kNoneResolved - point.context.footprint.width * inverse_height_sigma) *
                    (1 / (kNoneResolved - kAllResolved)));
  }

  // A low sun lights the crests and leaves the troughs in shadow (Smith 1967). Over all heights, the lit fraction
  // is 1 / (1 + Lambda).
  template <class F>
  [[nodiscard]] KERNEL_FN F smith_shadowing(const SeaPoint<F>& point, F resolved_share) const {
    constexpr float kNegligibleLambda = 0.01f;  // taste
    if (smith_lambda < kNegligibleLambda) return 1 / (1 + smith_lambda);
    const F by_height = power(normal_cdf(point.height * inverse_height_sigma), smith_lambda);
    return mix(F(1 / (1 + smith_lambda)), by_height, resolved_share);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F glitter(RoughWater<F> surface, const SeaPoint<F>& point, const Masking<F>& masking,
                                    F resolved_share) const {
    // Seen from above, waves are as large as they are long.
    constexpr float kSteepView = 0.055f, kGrazingView = 0.005f;  // sines; taste
    constexpr float kLeastKept = 0.1f;                           // so that gusts and groups still show; taste
    const F kept = max(max(resolved_share, kLeastKept), smoothstep(kGrazingView, kSteepView, surface.to_eye.y));
    if (any(kept < 1.0f)) {
      const Covariance<F>& own = surface.roughness;
      const F gain = square(point.gradients.gain);
      const auto widened = [&](F part, float whole) { return mix(gain * whole, part, square(kept)); };
      surface =
          rough_water(surface.to_eye,
                      mix(point.context.footprint.along * (grazing_lean(masking.sigma, masking)), surface.slope, kept),
                      {widened(own.xx, sea_slopes.xx), widened(own.zz, sea_slopes.zz), widened(own.xz, sea_slopes.xz)});
    }
    surface.roughness = surface.roughness + Covariance<F>{sun_slope_variance, sun_slope_variance, 0.0f};
    const SpecularFacet<F> facet = specular_facet(surface, sky.sun_direction);
    // Taste: glitter is negligible past 5 standard deviations of slope, and is skipped past 6.
    constexpr float kFadeStartSquared = 25.0f, kFadeEndSquared = 36.0f;
    const F window = smoothstep(kFadeEndSquared, kFadeStartSquared, mahalanobis_squared(surface, facet));
    if (!any(window > 0.0f)) return 0.0f;
    return sun_glitter(glints.facet(surface, point.context.rest, point.context.footprint.width, kept), facet) * window;
  }

  // Diffuse with wrap lighting. Thin foam takes the water's tint, and lets its radiance through.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> foam_radiance(const Foam<F>& foam, const SeaPoint<F>& point, const Vec3<F>& sun,
                                                const Vec3<F>& ambient, const Vec3<F>& body) const {
    // Taste: thin and thick foam.
    constexpr Vec3f kThinTint{0.86f, 0.98f, 1.0f}, kThickTint{1.0f, 1.0f, 1.0f};
    constexpr float kMaxAlbedo = 0.9f, kGrainContrast = 0.19f;
    constexpr float kThinBump = 0.05f, kBumpPerThickness = 0.5f;
    constexpr float kSkyOnSides = 0.35f, kSkyOnTop = 0.65f, kTranslucency = 0.7f;
    const Vec3<F> normal = normal_of(point.slope + foam.relief * (kThinBump + kBumpPerThickness * foam.thickness));
    const F wrapped_cosine = mean_positive_part(dot(normal, sky.sun_direction), F(kFoamWrap));
    const F albedo =
        min(mix(F(kThinFoamAlbedo), F(kThickFoamAlbedo), foam.thickness) * (1.0f + kGrainContrast * foam.grain),
            kMaxAlbedo);
    const Vec3<F> tint = mix(kThinTint, kThickTint, foam.thickness);
    return (ambient * (kSkyOnSides + kSkyOnTop * square(normal.y)) + sun * wrapped_cosine) * tint *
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
