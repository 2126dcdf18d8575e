// Trochoidal waves (Gerstner 1802; Fournier and Reeves 1986), with exact derivatives.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

struct GerstnerWave {
  Vec2f direction;  // unit, of travel
  float waves_per_metre;
  float phase;                 // turns, at the anchor and the frame's time
  float amplitude;             // m
  float horizontal_amplitude;  // m

  template <class F>
  [[nodiscard]] KERNEL_FN SinCos<F> at(const Vec2<F>& rest) const {
    return sincos_turns(dot(rest, direction) * waves_per_metre + phase);
  }
};

// `spacing` is the mesh's, in metres. A wave fades out of the geometry before it reaches the Nyquist limit.
template <class F>
KERNEL_FN void add_displacement(Displacement<F>& sum, const GerstnerWave& wave, const Vec2<F>& rest, F spacing,
                                F weight) {
  constexpr float kFadeStart = 0.25f, kFadeEnd = 0.5f;  // wavelengths of mesh spacing; taste
  const F gain = weight * smoothstep(kFadeEnd, kFadeStart, spacing * wave.waves_per_metre);
  if (!any(gain > 0.0f)) return;
  const SinCos<F> phase = wave.at(rest);
  const Vec2<F> horizontal_shift = wave.direction * (gain * phase.cos);
  sum.offset = sum.offset + Vec3<F>{horizontal_shift.x * wave.horizontal_amplitude, gain * phase.sin * wave.amplitude,
                                    horizontal_shift.y * wave.horizontal_amplitude};
  sum.slope = sum.slope + horizontal_shift * (2 * kPi * wave.waves_per_metre * wave.amplitude);
}

// A wave fades into roughness as the footprint comes to span half of it.
template <class F>
KERNEL_FN void add_gradients(Gradients<F>& sum, const GerstnerWave& wave, const Vec2<F>& rest,
                             const Footprint<F>& footprint, F weight) {
  constexpr float kFadeEndSquared = 0.36f;  // wavelengths^2 of footprint; taste
  const F span_squared = square(dot(footprint.along, wave.direction) * footprint.length) +
                         square(cross(footprint.along, wave.direction) * footprint.width);
  const F gain = weight * smoothstep(kFadeEndSquared, 0.0f, span_squared * square(wave.waves_per_metre));
  const float wave_number = 2 * kPi * wave.waves_per_metre;
  const float max_slope = wave_number * wave.amplitude;
  sum.roughness = sum.roughness + outer_product(convert<F>(wave.direction),
                                                (square(weight) - square(gain)) * (0.5f * square(max_slope)));
  if (!any(gain > 0.0f)) return;

  const SinCos<F> phase = wave.at(rest);
  const Covariance<F> strain =
      outer_product(convert<F>(wave.direction), gain * phase.sin * (-wave_number * wave.horizontal_amplitude));
  sum.height = sum.height + wave.direction * (gain * phase.cos * max_slope);
  sum.stretch = sum.stretch + Vec2<F>{strain.xx, strain.zz};
  sum.shear = sum.shear + strain.xz;
}

}  // namespace spindrift
