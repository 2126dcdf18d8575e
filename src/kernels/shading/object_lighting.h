// Lighting of objects in air and under water: glTF's metallic-roughness model, under the scene's sun and sky.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/shading/fresnel.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/water_optics.h"
#include "kernels/sky/sky_map.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

template <class F>
struct PremultipliedRgba {
  Vec3<F> radiance;  // premultiplied by the cover
  F cover;

  [[nodiscard]] KERNEL_FN Vec3<F> over(const Vec3<F>& behind) const { return radiance + behind * (1.0f - cover); }
};

// Each is from 0 to 1.
template <class F>
struct ObjectExposure {
  F sun, sky;    // their visibility
  F unshadowed;  // the share of sunlight that passes the clouds
};

template <class F>
KERNEL_FN F ggx_alpha(const ObjectSurface<F>& surface) {
  constexpr float kMinAlpha = 0.02f;  // keeps highlights from aliasing; taste
  return max(square(surface.roughness), kMinAlpha);
}

// Trowbridge and Reitz 1975, with the visibility of Hammon 2017.
template <class F>
KERNEL_FN F ggx_lobe(F alpha, F n_dot_l, F n_dot_v, F n_dot_h) {
  return square(alpha * reciprocal(max(square(n_dot_h) * (square(alpha) - 1.0f) + 1.0f, square(alpha)))) *
         (0.5f / kPi) * reciprocal(mix(2.0f * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha));
}

template <class F>
KERNEL_FN F dielectric_fresnel_of(const ObjectSurface<F>& surface, F n_dot_v) {
  constexpr float kDielectricF0 = 0.04f;  // measured: glTF 2.0, for a refractive index of 1.5
  return surface.specular * mix(F(kDielectricF0), schlick_fresnel(n_dot_v, kDielectricF0), 1.0f - surface.roughness);
}

// Premultiplied radiance, per unit of irradiance from one direction.
template <class F>
KERNEL_FN Vec3<F> direct_reflection(const ObjectSurface<F>& surface, const Vec3<F>& direction,
                                    const Vec3<F>& to_light) {
  const F n_dot_l = max(dot(surface.normal, to_light), 0.0f);
  const F n_dot_v = max(-dot(surface.normal, direction), 1e-3f);
  const F lobe = ggx_lobe(ggx_alpha(surface), n_dot_l, n_dot_v, dot(surface.normal, normalized(to_light - direction)));
  const F fresnel = dielectric_fresnel_of(surface, n_dot_v);
  return (surface.albedo * ((1.0f - surface.metallic) * (1.0f - fresnel) * surface.opacity * (1 / kPi)) +
          mix(grey(fresnel), surface.albedo, surface.metallic * surface.opacity) * lobe) *
         (n_dot_l * surface.coverage);
}

// The radiance is premultiplied. `sea_slope` is the water's, where the surface mirrors it.
template <class F>
KERNEL_FN PremultipliedRgba<F> object_in_air(const PhysicalShading& physical, const ObjectSurface<F>& surface,
                                             const Vec3<F>& direction, const ObjectExposure<F>& exposure,
                                             const Vec2<F>& sea_slope = {}) {
  const auto& [sun_visibility, sky_visibility, unshadowed] = exposure;
  constexpr float kSeaReflectance = 0.05f;                            // 1/sr of the sky's irradiance; taste
  constexpr float kBounce = 0.2f;                                     // of daylight times albedo; taste
  constexpr float kHorizonBlur = 0.01f, kHorizonBlurPerAlpha = 2.0f;  // rad; taste
  const Sky& sky = physical.sky;
  const Vec3<F>& normal = surface.normal;
  const Vec3<F> skylight = physical.skylight(unshadowed);
  const Vec3<F> daylight = skylight + sky.sun_irradiance * (unshadowed * max(sky.sun_direction.y, 0.0f));
  const Vec3<F> sea = daylight * physical.deep_water + skylight * kSeaReflectance;
  // Whatever occludes the sky bounces some light back.
  const Vec3<F> ambient = mix(sea * kPi, skylight, 0.5f + 0.5f * normal.y) * sky_visibility +
                          daylight * surface.albedo * (kBounce * (1.0f - sky_visibility));
  const F n_dot_l = max(dot(normal, sky.sun_direction), 0.0f);
  const Vec3<F> sun = sky.sun_irradiance * (sun_visibility * n_dot_l);

  const F alpha = ggx_alpha(surface);
  const F n_dot_v = max(-dot(normal, direction), 1e-3f);
  const F lobe = ggx_lobe(alpha, n_dot_l, n_dot_v, dot(normal, normalized(sky.sun_direction - direction)));
  const F dielectric_fresnel = dielectric_fresnel_of(surface, n_dot_v);
  const Vec3<F> specular_color = mix(grey(dielectric_fresnel), surface.albedo, surface.metallic);

  // A ray that is mirrored downward is mirrored again by the sea, whose faces lean toward it (see visible_lean).
  const Vec3<F> reflected = reflect(direction * -1.0f, normal);
  const float sigma = sqrt(0.5f * (physical.sea_slopes.xx + physical.sea_slopes.zz));
  const F descent = max(-reflected.y, 0.0f);
  const Vec3<F> facet =
      normal_of(sea_slope + horizontal(reflected) * (square(sigma) * visible_lean(F(sigma), descent)));
  Vec3<F> onward = reflect(reflected * -1.0f, facet);
  onward.y = abs(onward.y);
  const F skyward = saturate(0.5f + reflected.y * reciprocal(kHorizonBlur + kHorizonBlurPerAlpha * alpha));
  const F sky_share = mix(fitted_fresnel(saturate(-dot(reflected, facet))), 1.0f, skyward);
  const Vec3<F> mirrored =
      mix(daylight * physical.deep_water,
          sky.radiance(normalized(mix(onward, reflected, skyward)), alpha + sigma * (1.0f - skyward)), sky_share);
  // Where the sky is hidden, it mirrors its surroundings.
  const Vec3<F> environment = mix(ambient * (1 / kPi), mirrored, square(sky_visibility) * (1.0f - alpha));
  const Vec3<F> diffuse =
      (sun + ambient) * surface.albedo * ((1.0f - surface.metallic) * (1.0f - dielectric_fresnel) * (1 / kPi));
  // What is clear keeps the reflection of a dielectric.
  return {(diffuse * surface.opacity + surface.emission +
           (sun * lobe + environment) * mix(grey(dielectric_fresnel), specular_color, surface.opacity)) *
              surface.coverage,
          mix(dielectric_fresnel, 1.0f, surface.opacity) * surface.coverage};
}

template <class F>
KERNEL_FN Vec3<F> object_in_water(const WaterOptics& optics, const ObjectSurface<F>& surface, F depth,
                                  F sun_visibility) {
  const F n_dot_l = max(dot(surface.normal, optics.sun_ray) * (1 / optics.sun_ray.y), 0.0f);
  const Vec3<F> diffuse = mix(optics.upwelling * kPi * exp(optics.diffuse_attenuation * -depth),
                              optics.skylight_at(depth), 0.5f + 0.5f * surface.normal.y);
  return (optics.sunlight_at(depth) * (sun_visibility * n_dot_l) + diffuse) * surface.albedo * (1 / kPi) +
         surface.emission;
}

}  // namespace spindrift
