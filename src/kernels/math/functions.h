// Elementary functions over any lane type.
#pragma once

#include "kernels/math/lanes.h"

namespace spindrift {

inline constexpr float kPi = 3.14159265358979f;
inline constexpr float kLog2E = 1.44269504f;

template <class T>
KERNEL_FN T square(T x) {
  return x * x;
}
template <class T>
KERNEL_FN T clamp(T x, Like<T> low, Like<T> high) {
  return min(max(x, low), high);
}
template <class F>
KERNEL_FN F saturate(F x) {
  return DEVICE_OR_HOST(__saturatef(x), clamp(x, 0.0f, 1.0f));
}
template <class F>
KERNEL_FN F fraction(F x) {
  return x - floor(x);
}
template <class F>
KERNEL_FN F exp(F x) {
  return exp2(x * kLog2E);
}
template <class F>
KERNEL_FN IntOf<F> round_to_int(F x) {
  return floor_to_int(x + 0.5f);
}

template <class A, class B, class F>
KERNEL_FN auto mix(const A& from, const B& to, F t) {
  return from + (to - from) * t;
}

// Rises from 0 at `from` to 1 at `to`. With `to` below `from`, it is a falling edge.
template <class F>
KERNEL_FN F smoothstep(float from, float to, F x) {
  const F t = saturate((x - from) * (1.0f / (to - from)));
  return t * t * (3.0f - 2.0f * t);
}

// The filter [1 3 3 1] / 8, which halves an image, at a tap from -1 to 2.
KERNEL_FN float binomial_weight(int tap) { return tap == 0 || tap == 1 ? 0.375f : 0.125f; }

// For x > 0, within 0.044: the bits of a float are a logarithm that is linear within each octave (Blinn 1997). That is
// enough to choose a level of detail.
template <class F>
KERNEL_FN F rough_log2(F x) {
  return to_float(bits_of(x)) * 0x1p-23f - 126.957f;
}

// A base of 0 or below gives a negligible positive number.
template <class F>
KERNEL_FN F power(F base, float exponent) {
  return exp2(log2(max(base, 1e-20f)) * exponent);
}

// c0 + c1 x + c2 x^2 + ...
template <class F, class... Rest>
KERNEL_FN F polynomial(F x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return c0;
  } else {
    return polynomial(x, rest...) * x + c0;
  }
}

template <class F>
struct SinCos {
  F sin, cos;
};

// The angle is in turns. Within 1e-6: Taylor series of the half angle, then the double-angle formulas.
template <class F>
KERNEL_FN SinCos<F> sincos_turns(F turns) {
  const F half = (turns - floor(turns + 0.5f)) * kPi;
  const F h2 = half * half;
  const F sine = half * polynomial(h2, 1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880, -1.0f / 39916800);
  const F cosine = polynomial(h2, 1.0f, -0.5f, 1.0f / 24, -1.0f / 720, 1.0f / 40320, -1.0f / 3628800, 1.0f / 479001600);
  return {2.0f * sine * cosine, 1.0f - 2.0f * sine * sine};
}

// For x > 0, within 3e-6. Small x uses the series, since the exponential form would cancel.
template <class F>
KERNEL_FN F coth(F x) {
  const F small_x = min(x, 0.6f);
  const F decay = exp(-2.0f * max(x, 0.6f));
  return select(
      x < 0.6f,
      polynomial(small_x * small_x, 1.0f, 1.0f / 3, -1.0f / 45, 2.0f / 945, -1.0f / 4725) * reciprocal(small_x),
      (1.0f + decay) * reciprocal(1.0f - decay));
}

// In turns, from -0.5 to 0.5, within 2e-6 (Abramowitz and Stegun, 4.4.47). The epsilon guards against 0 / 0.
template <class F>
KERNEL_FN F atan2_turns(F y, F x) {
  const F ratio = min(abs(x), abs(y)) * reciprocal(max(abs(x), abs(y)) + 1e-20f);
  const F octant =
      ratio * polynomial(ratio * ratio, 0.9998660f, -0.3302995f, 0.1801410f, -0.0851330f, 0.0208351f) * (0.5f / kPi);
  const F quadrant = select(abs(y) > abs(x), 0.25f - octant, octant);
  const F half = select(x < 0.0f, 0.5f - quadrant, quadrant);
  return select(y < 0.0f, -half, half);
}

// The standard normal CDF, within 2e-4 (Bowling et al. 2009). The clamp keeps the exponential finite.
template <class F>
KERNEL_FN F normal_cdf(F z) {
  const F clamped = clamp(z, -6.0f, 6.0f);
  return rough_reciprocal(1.0f + exp(clamped * (-1.5976f - 0.07056f * clamped * clamped)));
}

// exp(x^2) erfc(x) for x >= 0, within 0.4% (the rational form of Ren and MacKenzie 2007).
template <class F>
KERNEL_FN F scaled_erfc(F x) {
  constexpr float kFit = 2.9110f;
  const F root_pi_x = x * 1.77245385f;
  return kFit * reciprocal((kFit - 1.0f) * root_pi_x + sqrt(square(root_pi_x) + kFit * kFit));
}

// The mean of max(0, x) for a normal x with deviation `sigma` > 0, within 0.002 sigma.
template <class F>
KERNEL_FN F mean_positive_part(F mean, Like<F> sigma) {
  const F z = abs(mean) * reciprocal(sigma);
  const F tail = exp(-0.5f * z * z) * (0.39894228f - 0.5f * z * scaled_erfc(z * 0.70710678f));
  return max(mean, 0.0f) + sigma * max(tail, 0.0f);
}

}  // namespace spindrift
