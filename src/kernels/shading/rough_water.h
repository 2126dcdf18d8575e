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
  Vec3<F> sky;  // its part of that radiance
  F sky_share;  // of the sky's own radiance
};

// Smith's Lambda times x, for a ray whose slope is x standard deviations of the sea's. Fitted: within 0.003.
template <class F>
KERNEL_FN F smith_excess(F x) {
  return 0.399f * square(square(max(1.0f - 0.32f * x, 0.0f)));
}

// How waves hide each other from the eye.
template <class F>
struct Masking {
  F sigma;     // of the slopes of all waves along the view, resolved or not
  F unmasked;  // Smith's 1 / (1 + Lambda)
};

template <class F>
KERNEL_FN Masking<F> masking_of(F sigma, F view_sine) {
  constexpr float kLeastSlope = 0.02f;  // deviations; softens the edge of what is blocked; taste
  const F slope = max(view_sine, 0.0f) * rough_reciprocal(sigma) + kLeastSlope;
  return {sigma, slope * rough_reciprocal(slope + smith_excess(slope))};
}

// Two-point quadrature over the slopes that the eye can see, along its bearing. A reflected ray escapes with the
// probability of Smith 1967, and otherwise meets the water once more. `water` is the radiance from beneath the surface.
template <class F, class Environment>
KERNEL_FN SkyReflection<F> reflect_sky(const RoughWater<F>& surface, const Masking<F>& masking, const Environment& sky,
                                       const Vec3<F>& water) {
  constexpr float kBlurPerSigma = 1.8f;  // rad of environment blur; taste
  const F edge_on = surface.sigma * surface.eye_bearing.length;
  const F area = surface.projected_area;
  const F lean = edge_on * visible_lean(edge_on, area);
  const F deviation = 1.0f - 0.275f * lean;  // fitted: as visible_lean is

  constexpr float kSecondSlope = 1.6f, kMaxSecondCosine = 0.45f;  // deviations; fitted: to path traces
  const F per_sigma = rough_reciprocal(masking.sigma);
  const F second_cosine = min(kSecondSlope * masking.sigma, kMaxSecondCosine);
  const F second_fresnel = fitted_fresnel(second_cosine);

  // One look at the sky, along the mean of all four paths, serves for them all.
  F turn = 0.0f;  // the mean of 2 cos(incidence) n.y, by which a ray turns toward the normal
  F turn_by_offset = 0.0f;
  F height = 0.0f;
  F escaped = 0.0f;
  F reflectance = 0.0f;
  KERNEL_UNROLL
  for (int side = -1; side <= 1; side += 2) {
    const F offset = surface.sigma * (lean + deviation * to_float(side));
    const Vec2<F> slope = surface.slope - surface.eye_bearing.direction * offset;
    // The facet's normal is (-slope.x, 1, -slope.y) times this.
    const F normal_y = rsqrt(dot(slope, slope) + 1.0f);
    const F cosine = max(area + offset * surface.eye_bearing.length, 0.0f) * normal_y;
    const F reflected = 0.5f * fitted_fresnel(cosine);
    const F rise = 2.0f * cosine * normal_y;
    const F sine = max(rise - surface.to_eye.y, 0.0f);
    const F blocking = masking.unmasked * smith_excess(sine * per_sigma);
    const F blocked = blocking * rough_reciprocal(sine * per_sigma + blocking);
    const F bounced = blocked * second_fresnel;
    const F kept = reflected * (1.0f - blocked + bounced);
    turn = turn + kept * rise;
    turn_by_offset = turn_by_offset + kept * rise * offset;
    height = height + reflected * ((1.0f - blocked) * sine + bounced * (2.0f * second_cosine));
    escaped = escaped + kept;
    reflectance = reflectance + reflected;
  }
  const F per_escaped = reciprocal(escaped);
  const Vec2<F> level = (surface.eye_bearing.direction * turn_by_offset - surface.slope * turn) * per_escaped -
                        horizontal(surface.to_eye);
  const Vec3<F> from_sky =
      sky.radiance(Vec3<F>{level.x, height * per_escaped, level.y}, kBlurPerSigma * surface.sigma) * escaped;
  return {from_sky + water * (reflectance - escaped), reflectance, from_sky, escaped};
}

// The slope that reflects the sun into the eye, and the radiance per unit of irradiance and of that slope's density.
template <class F>
struct SpecularFacet {
  Vec2<F> slope;
  F gain;
};

template <class F, class T>
KERNEL_FN SpecularFacet<F> specular_facet(const RoughWater<F>& surface, const Vec3<T>& sun_direction) {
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
