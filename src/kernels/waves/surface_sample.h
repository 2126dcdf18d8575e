// What a wave system adds to the surface at a point, and the normal of the sum.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

// The product-rule terms that spatially varying weights add to the gradients of height (x, y) and to stretch (z, w).
// They vary slowly, so they are computed per vertex and interpolated. So are the gradients of very long waves.
template <class F>
using GradientCorrection = Quad<F>;

template <class F>
KERNEL_FN GradientCorrection<F> add_correction(const GradientCorrection<F>& sum, const Vec3<F>& offset,
                                               const Vec2<F>& gradient) {
  return {sum.x + offset.y * gradient.x, sum.y + offset.y * gradient.y, sum.z + offset.x * gradient.x,
          sum.w + offset.z * gradient.y};
}

template <class F>
struct Displacement {
  Vec3<F> offset;  // m
  Vec2<F> slope;   // of the height, over rest position
  GradientCorrection<F> correction;
  F shear;  // which goes with the correction
};

template <class F>
struct Covariance {
  F xx, zz, xz;
};

template <class F>
KERNEL_FN Covariance<F> operator+(const Covariance<F>& a, const Covariance<F>& b) {
  return {a.xx + b.xx, a.zz + b.zz, a.xz + b.xz};
}
template <class F>
KERNEL_FN Covariance<F> outer_product(const Vec2<F>& v, Like<F> weight) {
  const Vec2<F> weighted = v * weight;
  return {weighted.x * v.x, weighted.y * v.y, weighted.x * v.y};
}
template <class T, class F>
KERNEL_FN F variance_along(const Covariance<T>& c, const Vec2<F>& unit) {
  return c.xx * square(unit.x) + c.zz * square(unit.y) + 2.0f * c.xz * unit.x * unit.y;
}

// Derivatives of the displacement over rest position, averaged over a footprint.
template <class F>
struct Gradients {
  Vec2<F> height;
  Vec2<F> stretch;          // dDx/dx and dDz/dz, for horizontal displacement D
  F shear;                  // dDx/dz, which equals dDz/dx
  Covariance<F> roughness;  // of the slopes that the average removed
  F gain = 1.0f;            // on all slopes here, against those of open water
};

template <class F>
KERNEL_FN Gradients<F> scaled(const Gradients<F>& g, F gain) {
  constexpr float kMinRoughness = 1e-4f;  // slope variance, which keeps the sun's highlight finite; taste
  const F power = gain * gain;
  const F floor = (1.0f - power) * kMinRoughness;
  return {g.height * gain,
          g.stretch * gain,
          g.shear * gain,
          {g.roughness.xx * power + floor, g.roughness.zz * power + floor, g.roughness.xz * power},
          g.gain * gain};
}

// The eye sees more of the slopes that face it. For normal slopes of deviation `sigma`, on water that shows `area`
// to the eye at its mean slope, the mean that it sees leans toward it by sigma^2 times this.
// Fitted: to that integral, within 0.03 sigma.
template <class F>
KERNEL_FN F visible_lean(F sigma, F area) {
  return rsqrt(sigma * (0.637f * sigma + 0.45f * area) + 0.65f * square(area) + 1e-12f);
}

// The water that a pixel covers, in metres.
template <class F>
struct Footprint {
  Vec2<F> along;  // unit, the major axis
  F length;
  F width;
};

// Displaced area over rest area: below 1 where water gathers in a crest, below 0 where the surface folds.
template <class F>
KERNEL_FN F jacobian(const Gradients<F>& g) {
  return (1.0f + g.stretch.x) * (1.0f + g.stretch.y) - square(g.shear);
}

// The slope of the displaced surface, from the cross product of its two tangents.
template <class F>
KERNEL_FN Vec2<F> surface_slope(const Gradients<F>& g) {
  // Near a fold the true slope is unbounded, and past it the normal would point down.
  constexpr float kMinStretch = 0.3f;       // taste
  constexpr float kMinAreaFraction = 0.5f;  // of the area without shear; taste
  const F xx = max(1.0f + g.stretch.x, kMinStretch);
  const F zz = max(1.0f + g.stretch.y, kMinStretch);
  const F area = max(xx * zz - square(g.shear), kMinAreaFraction * xx * zz);
  return Vec2<F>{g.height.x * zz - g.height.y * g.shear, g.height.y * xx - g.height.x * g.shear} * reciprocal(area);
}

template <class F>
KERNEL_FN Vec3<F> normal_of(const Vec2<F>& slope) {
  return normalized(Vec3<F>{-slope.x, 1.0f, -slope.y});
}

}  // namespace spindrift
