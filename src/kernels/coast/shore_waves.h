// Shoaling and breaking of long waves. As depth falls, the cascades hand their energy to a few dozen waves whose phase
// and height the host has solved for (host/coast/refraction.h). Their sum is depth-limited, and pitches forward.
#pragma once

#include <array>

#include "kernels/coast/ground.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/table.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

// The greatest amplitude over depth. As a height it is a little above McCowan's breaker index of 0.78.
inline constexpr float kBreakingAmplitude = 0.41f;  // taste
// Taste: the range of Surf::saturation over which the surf zone begins.
inline constexpr float kSurfZoneStart = 0.48f;
inline constexpr float kSurfZoneFull = 0.66f;

struct ShoreWave {
  Vec2f carrier;    // waves per metre, in open water
  float phase;      // turns, at the anchor and the frame's time
  float frequency;  // Hz
  float amplitude;  // m, in open water
};

// A 2D grid over a height map. Off a plane beach it is one row, with nodes spaced quadratically from the land.
struct ShoreGrid {
  Vec2f u, v;    // per metre
  Vec2f anchor;  // from 0 to 1 across the grid
  int columns, rows;
};

// The state of the shore waves at a point, computed per vertex and interpolated.
template <class F>
struct Surf {
  Vec2<F> wave;  // their complex sum, over the amplitude at which they break; y is the height
  F depth;       // m of still water; below zero on land
  F saturation;  // their typical amplitude, in the same unit: 0.67 in a surf zone

  [[nodiscard]] KERNEL_FN Quad<F> packed() const { return {wave.x, wave.y, depth, saturation}; }
  static KERNEL_FN Surf unpack(const Quad<F>& q) { return {{q.x, q.y}, q.z, q.w}; }

  // Outside the surf zone only the highest waves break; within it, a bore keeps going.
  [[nodiscard]] KERNEL_FN F breaking() const {
    // Taste: thresholds in breaking amplitudes.
    constexpr float kOffshoreThreshold = 0.95f, kBoreThreshold = 0.4f, kSoftness = 0.13f;
    return smoothstep(-kSoftness, kSoftness,
                      sqrt(dot(wave, wave)) - mix(kOffshoreThreshold, kBoreThreshold,
                                                  smoothstep(kSurfZoneStart, kSurfZoneFull, saturation)));
  }
  // Periods since the toe of the wave's front passed. The crest is at 0.24.
  [[nodiscard]] KERNEL_FN F age() const {
    constexpr float kToePhase = 0.49f;  // turns; taste
    return fraction(kToePhase - atan2_turns(wave.y, wave.x));
  }
  // 0 to 1: the surface roller, the whitewater on that front.
  [[nodiscard]] KERNEL_FN F roller() const {
    constexpr float kFullAge = 0.08f, kCrestAge = 0.24f, kEndAge = 0.42f;  // periods; taste
    const F since = age();
    return breaking() * smoothstep(0.0f, kFullAge, since) * smoothstep(kEndAge, kCrestAge, since);
  }
};

template <class F>
struct ShoreSample {
  Vec3<F> offset;  // m
  Vec2<F> slope;   // of the displaced surface
  Surf<F> surf;
};

struct CoastField {
  bool is_on;
  Ground ground;

  const ShoreWave* waves;
  int wave_count;
  ShoreGrid grid;
  // [row][column][wave]: phase lead over the carrier in turns, amplitude gain, and waves per metre in x and z.
  const Quad<float>* nodes;
  float open_depth, shore_depth;  // m: the hand-over begins and ends
  float swash, max_amplitude;     // m: the bounds of the amplitude at which waves break
  float excursion_scale;          // the greatest horizontal excursion, over the root of that amplitude
  float choppiness;
  float irregularity;  // 1 for many waves; less for one, which breaks at its own height and not a significant one

  // The first of these are handed over, and the first shore waves are those same Gerstner waves.
  int long_cascades, long_gerstner_waves;
  // The rest keep their shape, and are only depth-limited.
  std::array<float, kMaxCascades> gain_per_depth;
  float gerstner_gain_per_depth;
  int roller_cascade;  // the cascade that is amplified to roughen a roller

  template <class F>
  [[nodiscard]] KERNEL_FN F handover(F depth) const {
    return wave_count > 0 ? smoothstep(open_depth, shore_depth, depth) : F(0.0f);
  }

  // A cascade is independent of the shore waves, so the squares of their weights add to 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F cascade_gain(int cascade, const Surf<F>& surf) const {
    // Taste: the gain within a roller, and the part of it that applies at zero depth and is added per metre.
    constexpr float kRollerGain = 6.0f, kAtShoreline = 0.35f, kPerDepth = 0.6f;
    if (cascade < long_cascades) return sqrt(1.0f - square(handover(surf.depth)));
    const F gain = depth_limited_gain(surf.depth, gain_per_depth[cascade]);
    return cascade == roller_cascade
               ? gain * (1.0f + kRollerGain * surf.roller() * saturate(surf.depth * kPerDepth + kAtShoreline))
               : gain;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F gerstner_gain(int wave, F depth) const {
    return wave < long_gerstner_waves ? 1.0f - handover(depth) : depth_limited_gain(depth, gerstner_gain_per_depth);
  }

  // `spacing` is the mesh's, and `time_offset` is in seconds after the frame's time.
  template <class F>
  [[nodiscard]] KERNEL_FN ShoreSample<F> sample(const Vec2<F>& rest, F spacing, float time_offset = 0) const {
    // Taste: horizontal strain, as displacement times wave number. Orbits sharpen a crest, and the lean pitches it.
    constexpr float kMaxOrbitalStrain = 0.26f, kLeanStrain = 0.72f;
    // Taste: the lean starts at this many breaking amplitudes, and bores get a bias that ramps in with their size.
    constexpr float kLeanStart = 0.3f, kBoreBias = 0.4f, kBoreRamp = 3.0f;
    constexpr float kMinDepth = 0.1f;      // m; taste
    constexpr float kMinJacobian = 0.15f;  // bounds the slope near a fold; taste
    if (!is_on) return {};
    const F depth = -ground.height(rest);
    const F shore_weight = handover(depth);
    const F limit = clamp(kBreakingAmplitude * depth, swash, max_amplitude);
    if (!any(shore_weight > 0.0f)) return {{}, {}, {{}, depth, 0.0f}};
    const Sum<F> sum = sum_waves(rest, spacing, time_offset);
    const F scale = shore_weight * reciprocal(limit);
    const Surf<F> surf{sum.wave * scale, depth, sqrt(sum.power) * scale * irregularity};

    // The epsilons below guard against division by zero in still water.
    const F size = sqrt(dot(surf.wave, surf.wave)) + 1e-6f;
    // A soft minimum of the amplitude and its limit. The clamp keeps the eighth power finite.
    const F gain = shore_weight * rsqrt(sqrt(sqrt(1.0f + square(square(square(min(size, 100.0f)))))));
    const F steepness =
        sqrt(dot(sum.cos_gradient, sum.cos_gradient) + dot(sum.sin_gradient, sum.sin_gradient)) * gain + 1e-6f;
    // Orbits flatten in shallow water, which sharpens crests. A breaking crest also overtakes the trough ahead.
    const F amplitude = size * limit;
    const F orbit_aspect = sqrt(1.0f + square(amplitude * reciprocal(steepness * max(depth, kMinDepth))));
    const F orbital = min(choppiness * orbit_aspect, kMaxOrbitalStrain * reciprocal(steepness));
    const F lean = kLeanStrain *
                   smoothstep(kLeanStart, 1.0f,
                              size + kBoreBias * smoothstep(kSurfZoneStart, kSurfZoneFull, surf.saturation) *
                                         min(kBoreRamp * size, 1.0f)) *
                   reciprocal(steepness);
    const F shift_gain =
        gain * min(excursion_scale * sqrt(limit) * reciprocal(amplitude * (orbital + lean) + 1e-9f), 1.0f);
    const Vec2<F> heading = sum.heading * reciprocal(sum.power + 1e-20f);
    const Vec2<F> shift = heading * ((sum.wave.x * orbital + sum.wave.y * lean) * shift_gain);
    // The shift has one direction, so the inverse of its Jacobian has a closed form (Sherman and Morrison 1950).
    const Vec2<F> strain = (sum.cos_gradient * orbital + sum.sin_gradient * lean) * shift_gain;
    const Vec2<F> slope = sum.sin_gradient * gain;
    return {{shift.x, sum.wave.y * gain, shift.y},
            slope - strain * (dot(heading, slope) * reciprocal(max(1.0f + dot(heading, strain), kMinJacobian))),
            surf};
  }

 private:
  template <class F>
  struct Sum {
    Vec2<F> wave, cos_gradient, sin_gradient;
    F power;          // the sum of squared amplitudes, before filtering to the mesh
    Vec2<F> heading;  // weighted by those
  };

  template <class F>
  static KERNEL_FN F depth_limited_gain(F depth, float per_depth) {
    constexpr float kSwashThickness = 0.06f;  // m; taste
    return min((max(depth, 0.0f) + kSwashThickness) * per_depth, 1.0f);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Sum<F> sum_waves(const Vec2<F>& rest, F spacing, float time_offset) const {
    constexpr float kFadeStart = 0.25f, kFadeEnd = 0.5f;  // wavelengths of mesh spacing; taste
    const F across = dot(rest, grid.u) + grid.anchor.x;
    const TableCell<F> x = table_cell(grid.rows > 1 ? across : sqrt(max(across, 0.0f)), grid.columns);
    const TableCell<F> z = grid.rows > 1 ? table_cell(dot(rest, grid.v) + grid.anchor.y, grid.rows) : TableCell<F>{};
    const IntOf<F> first = (z.index * grid.columns + x.index) * wave_count;
    Sum<F> sum{};
    for (int w = 0; w < wave_count; ++w) {
      const auto along = [&](const Quad<float>* row) {
        return mix(gather(row, first), gather(row + wave_count, first), x.fraction);
      };
      Quad<F> node = along(nodes + w);
      if (grid.rows > 1) node = mix(node, along(row_of(nodes, grid.columns, wave_count) + w), z.fraction);
      const ShoreWave& wave = waves[w];
      const Vec2<F> k{node.z, node.w};
      const F waves_per_metre = sqrt(dot(k, k)) + 1e-9f;
      const F shoaled = node.y * wave.amplitude;
      sum.power = sum.power + square(shoaled);
      sum.heading = sum.heading + k * (square(shoaled) * reciprocal(waves_per_metre));
      const F amplitude = shoaled * smoothstep(kFadeEnd, kFadeStart, spacing * waves_per_metre);
      const SinCos<F> phase =
          sincos_turns(dot(rest, wave.carrier) + (wave.phase - wave.frequency * time_offset) + node.x);
      sum.wave = sum.wave + Vec2<F>{phase.cos, phase.sin} * amplitude;
      sum.cos_gradient = sum.cos_gradient + k * (-2 * kPi * amplitude * phase.sin);
      sum.sin_gradient = sum.sin_gradient + k * (2 * kPi * amplitude * phase.cos);
    }
    return sum;
  }
};

}  // namespace spindrift
