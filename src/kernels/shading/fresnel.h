// Fresnel reflectance of water for unpolarised light, and the reflected and refracted directions.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr float kWaterIor = 1.333f;  // measured: water's refractive index in visible light

// Exact, in the form of Cook and Torrance 1982. `cosine` is of the angle of incidence, from the air.
template <class F>
KERNEL_FN F fresnel(F cosine) {
  const F c = saturate(cosine);
  const F g = sqrt(square(c) + (kWaterIor * kWaterIor - 1.0f));
  const F numerator = c * (g + c) - 1.0f;
  const F denominator = c * (g - c) + 1.0f;
  return 0.5f * square(g - c) * (square(numerator) + square(denominator)) * reciprocal(square((g + c) * denominator));
}

// Fitted: to that, within 0.15%. `cosine` is from 0 to 1.
template <class F>
KERNEL_FN F fitted_fresnel(F cosine) {
  return polynomial(square(1.0f - cosine), 0.020343f, 0.056264f, 0.351653f, 0.14929f, 0.216444f, 0.20454f);
}

// Schlick 1994.
template <class F>
KERNEL_FN F schlick_fresnel(F cosine, float f0) {
  const F away = 1.0f - saturate(cosine);
  return f0 + (1.0f - f0) * away * square(square(away));
}

template <class F>
KERNEL_FN Vec3<F> reflect(const Vec3<F>& to_eye, const Vec3<F>& normal) {
  return normal * (2.0f * dot(normal, to_eye)) - to_eye;
}

// Snell's law, for a ray that comes from `to_source`, in the air.
template <class T, class F>
KERNEL_FN Vec3<F> refract_down(const Vec3<T>& to_source, const Vec3<F>& normal) {
  const F cosine = dot(normal, to_source);
  const F inner = sqrt(square(cosine) + (kWaterIor * kWaterIor - 1.0f));
  return (normal * (cosine - inner) - to_source) * (1 / kWaterIor);
}

}  // namespace spindrift
