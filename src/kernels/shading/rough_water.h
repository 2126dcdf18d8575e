// Reflection by water whose unresolved slopes are normally distributed (Ross, Dion and Potvin 2005; Bruneton, Neyret
// and Holzschuch 2010).
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/fresnel.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

inline constexpr float kMinSlopeVariance = 5e-4f;  // gives even a flat calm a finite sun highlight; taste

template <class F>
struct RoughWater {
  Vec3<F> to_eye;  // unit
  Bearing<F> eye_bearing;
  Vec2<F> slope;
  Covariance<F> roughness;
  F sigma;           // of the slope along the eye's bearing
  F projected_area;  // toward the eye, per unit of level area, at the mean slope
};

template <class F>
KERNEL_FN RoughWater<F> rough_water(const Vec3<F>& to_eye, const Vec2<F>& slope, const Covariance<F>& roughness) {
  const Bearing<F> bearing = bearing_of(to_eye);
  const F projected_area = to_eye.y - dot(slope, horizontal(to_eye));
  // A back face is visible only because the mesh is smoother than the water, so it is tilted to edge-on. The floor
  // bounds the tilt in a view straight down.
  const F correction_slope = min(projected_area, 0.0f) * rough_reciprocal(max(bearing.length, 0.1f));
  return {to_eye,
          bearing,
          slope + bearing.direction * correction_slope,
          roughness,
          sqrt(max(variance_along(roughness, bearing.direction), 0.0f)),
          max(projected_area, 0.0f)};
}

template <class F>
struct SkyReflection {
  Vec3<F> radiance;
  F reflectance;
};

// Three-point Gauss-Hermite quadrature over the slope along the view, weighted by projected area.
// `water` is the radiance from beneath the surface.
template <class F, class Environment>
KERNEL_FN SkyReflection<F> reflect_sky(const RoughWater<F>& surface, const Environment& sky, const Vec3<F>& water) {
  // Taste: a low reflected ray hits the next wave, and sees water and a weak reflection of the sky higher up.
  constexpr float kBlockedStart = 0.03f, kBlockedFull = -0.25f, kSecondBounceSine = 0.3f;  // sines of elevation
  constexpr float kSecondBounceLoss = 0.7f;
  constexpr float kBlurPerSigma = 0.7f;  // rad of environment blur; taste
  Vec3<F> from_sky{};
  F from_water = 0.0f;
  F reflectance = 0.0f;
  F total_weight = 0.0f;
  KERNEL_UNROLL
  for (int node = -1; node <= 1; ++node) {
    const F offset = surface.sigma * (1.7320508f * to_float(node));
    const Vec2<F> slope = node == 0 ? surface.slope : surface.slope + surface.eye_bearing.direction * offset;
    const F area = node == 0 ? surface.projected_area : surface.projected_area - offset * surface.eye_bearing.length;
    // The facet's normal is (-slope.x, 1, -slope.y) times this.
    const F normal_y = rsqrt(dot(slope, slope) + 1.0f);
    const F cosine = max(area, 0.0f) * normal_y;
    const F weight = max(area, 1e-5f) * (node == 0 ? 4.0f : 1.0f);  // the weights' sum is never 0
    const F reflected = weight * fitted_fresnel(cosine);

    const F rise = 2.0f * cosine * normal_y;
    const F sine = rise - surface.to_eye.y;
    const F blocked = smoothstep(kBlockedStart, kBlockedFull, sine);
    const Vec3<F> ray{-(slope.x * rise + surface.to_eye.x), mix(abs(sine), kSecondBounceSine, blocked),
                      -(slope.y * rise + surface.to_eye.z)};
    from_sky = from_sky + sky.radiance(ray, kBlurPerSigma * surface.sigma) *
                              (reflected - kSecondBounceLoss * (reflected * blocked));
    from_water = from_water + reflected * blocked;
    reflectance = reflectance + reflected;
    total_weight = total_weight + weight;
  }
  const F scale = reciprocal(total_weight);
  return {(from_sky + water * from_water) * scale, reflectance * scale};
}

// The slope that reflects the sun into the eye, and the radiance per unit of irradiance and of that slope's density.
template <class F>
struct SpecularFacet {
  Vec2<F> slope;
  F gain;
};

template <class F>
KERNEL_FN SpecularFacet<F> specular_facet(const RoughWater<F>& surface, const Vec3f& sun_direction) {
  const Vec3<F> sum = surface.to_eye + sun_direction;
  const F length = sqrt(dot(sum, sum));
  const F per_height = reciprocal(max(sum.y, 0.01f * length + 1e-9f));  // finite for a vertical facet
  return {horizontal(sum) * -per_height, 0.25f * fitted_fresnel(0.5f * length) * square(square(length * per_height))};
}

template <class F>
KERNEL_FN F slope_determinant(const Covariance<F>& c) {
  return max(c.xx * c.zz - square(c.xz), 1e-12f);  // the covariance may be singular
}

template <class F>
KERNEL_FN F mahalanobis_squared(const RoughWater<F>& surface, const SpecularFacet<F>& facet) {
  const Vec2<F> deviation = facet.slope - surface.slope;
  const Covariance<F>& c = surface.roughness;
  return max(square(deviation.x) * c.zz + square(deviation.y) * c.xx - 2.0f * deviation.x * deviation.y * c.xz, 0.0f) *
         rough_reciprocal(slope_determinant(c));
}

// Radiance per unit of the sun's irradiance.
template <class F>
KERNEL_FN F sun_glitter(const RoughWater<F>& surface, const SpecularFacet<F>& facet) {
  const F density = exp(-0.5f * mahalanobis_squared(surface, facet)) *
                    rough_rsqrt(slope_determinant(surface.roughness)) * (1.0f / (2 * kPi));
  const F visible_area = mean_positive_part(surface.projected_area, surface.sigma * surface.eye_bearing.length + 1e-4f);
  return facet.gain * density * rough_reciprocal(visible_area);
}

}  // namespace spindrift
