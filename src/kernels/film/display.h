// From linear light to eight bits: exposure, a tone curve, the sRGB curve, dither.
#pragma once

#include "kernels/film/grade.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

enum class ToneCurve : int { kFilmic, kReinhard, kNone };

// A rational curve with a toe and a long shoulder. Highlights desaturate, as they do on film.
template <class F>
KERNEL_FN Vec3<F> filmic(const Vec3<F>& color) {
  constexpr float kMaxDesaturation = 0.5f;                              // taste
  constexpr float kDesaturationStart = 0.6f, kDesaturationFull = 6.0f;  // exposed luminance; taste
  // Taste: the coefficients of x (a x + b) / (x (c x + d) + e).
  constexpr float kA = 2.7f, kB = 0.14f, kC = 2.43f, kD = 0.85f, kE = 0.3f;
  const F level = luminance(color);
  const Vec3<F> desaturated =
      mix(color, grey(level), kMaxDesaturation * smoothstep(kDesaturationStart, kDesaturationFull, level));
  const auto curve = [](F x) { return x * (kA * x + kB) * reciprocal(x * (kC * x + kD) + kE); };
  return {curve(desaturated.x), curve(desaturated.y), curve(desaturated.z)};
}

// Reinhard, Stark, Shirley and Ferwerda 2002, in each channel.
template <class F>
KERNEL_FN Vec3<F> reinhard(const Vec3<F>& c) {
  return c * Vec3<F>{reciprocal(1.0f + c.x), reciprocal(1.0f + c.y), reciprocal(1.0f + c.z)};
}

// IEC 61966-2-1, up to white. The power is fitted, within 7e-6, by a polynomial in the fourth root.
template <class F>
KERNEL_FN F srgb_encode(F linear) {
  const F root = sqrt(sqrt(saturate(linear)));
  return select(linear < 0.0031308f, 12.92f * linear,
                polynomial(root, -0.06133994f, 0.16202386f, 1.25541211f, -0.57749423f, 0.28954101f, -0.06814939f));
}

// Levels from 0 to 1 as three bytes, red lowest. `threshold` is 0.5 to round, or uniform from 0 to 1 to dither.
template <class F>
KERNEL_FN IntOf<F> quantise(const Vec3<F>& color, Like<F> threshold) {
  const auto byte = [&](F level) { return to_int(clamp(level * 255.0f + threshold, 0.0f, 255.0f)); };
  return byte(color.x) | byte(color.y) << 8 | byte(color.z) << 16;
}

// The bytes of pixel (x, y) of the whole image, from exposed radiance.
template <class F>
KERNEL_FN IntOf<F> display_bytes(Vec3<F> color, ToneCurve tone_curve, IntOf<F> x, int y, const Grade& grade = {}) {
  color = grade.graded(color, x, y);
  if (tone_curve == ToneCurve::kFilmic) color = filmic(color);
  if (tone_curve == ToneCurve::kReinhard) color = reinhard(color);
  // The same noise in all three channels and in every frame: it adds no colour, and compresses better.
  const F noise = to_float(logical_shift_right(hash(x, y), 24)) * (1.0f / 256.0f) + 1.0f / 512.0f;
  return quantise(grade.with_grain(Vec3<F>{srgb_encode(color.x), srgb_encode(color.y), srgb_encode(color.z)}, x, y),
                  noise);
}

}  // namespace spindrift
