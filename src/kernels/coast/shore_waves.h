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
// The most by which a crest stands higher than that, as its wave grows cnoidal.
inline constexpr float kCrestGain = 1.375f;
// Taste: the range of Surf::saturation over which the surf zone begins.
inline constexpr float kSurfZoneStart = 0.48f;
inline constexpr float kSurfZoneFull = 0.66f;

// Taste: the levels of Surf::progress at which a plunging crest is thrown, and at which it lands.
inline constexpr float kLipThrown = -0.07f, kLipLands = 0.13f;

inline constexpr float kCrestAge = 0.24f;  // see Surf::age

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

  [[nodiscard]] KERNEL_FN F size() const { return sqrt(dot(wave, wave)); }

  // How far the break has gone, in breaking amplitudes: 0 as the crest gives way. Outside the surf zone only the
  // highest waves break; within it, a bore keeps going. `unevenness` is standard normal, and makes a crest peel in
  // sections.
  [[nodiscard]] KERNEL_FN F progress(F unevenness) const {
    constexpr float kOffshoreThreshold = 0.95f, kBoreThreshold = 0.4f, kPerUnevenness = 0.05f;  // taste
    return size() + kPerUnevenness * unevenness -
           mix(kOffshoreThreshold, kBoreThreshold, smoothstep(kSurfZoneStart, kSurfZoneFull, saturation));
  }
  // Periods since the toe of the wave's front passed.
  [[nodiscard]] KERNEL_FN F age() const {
    constexpr float kToePhase = 0.49f;  // turns; taste
    return fraction(kToePhase - atan2_turns(wave.y, wave.x));
  }
  // The rest are from 0 to 1, and their levels of progress and ages are taste.
  [[nodiscard]] KERNEL_FN F breaking(F unevenness) const { return smoothstep(-0.04f, 0.1f, progress(unevenness)); }
  // Periods since the edge of the white water passed, which spills from the crest down to the toe.
  [[nodiscard]] KERNEL_FN F foam_age(F unevenness) const {
    return age() - 0.2f * smoothstep(0.22f, -0.02f, progress(unevenness)) -
           0.022f * (2.0f - clamp(unevenness, -2.0f, 2.0f));
  }
  // The surface roller: the white water on the front.
  [[nodiscard]] KERNEL_FN F roller(F unevenness) const {
    return breaking(unevenness) * smoothstep(0.0f, 0.06f, foam_age(unevenness)) * smoothstep(0.4f, 0.25f, age());
  }
  // The steep front of a wave that is about to break.
  [[nodiscard]] KERNEL_FN F face() const {
    const F gone = progress(0.0f);
    return smoothstep(-0.4f, -0.15f, gone) * smoothstep(0.25f, 0.1f, gone) * smoothstep(0.15f, 0.35f, size()) *
           smoothstep(0.0f, 0.5f, wave.x * -1.0f * rough_reciprocal(size() + 1e-6f) + 0.4f * wave.y);
  }
  // Along a crest that is being thrown forward.
  [[nodiscard]] KERNEL_FN F lip(F unevenness) const {
    const F gone = progress(unevenness);
    return smoothstep(kLipThrown - 0.02f, kLipThrown + 0.02f, gone) *
           smoothstep(kLipLands + 0.08f, kLipLands + 0.01f, gone);
  }
  // Where that has landed, and splashes up.
  [[nodiscard]] KERNEL_FN F impact(F unevenness) const {
    return smoothstep(0.2f, 0.05f, abs(progress(unevenness) - 0.25f));
  }
};

template <class F>
struct ShoreSample {
  Vec3<F> offset;  // m
  Vec2<F> slope;   // of the displaced surface
  Surf<F> surf;
  Vec2<F> heading;  // of the waves; about unit
  F wavelength;     // m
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

  // Bars and cusps too small for the seabed's grid make surf uneven along its crests: sines, as waves per metre in x
  // and z, and the phase at the anchor. All are zero for a single wave, which stays regular.
  std::array<Vec3f, 4> cusps;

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

  template <class F>
  [[nodiscard]] KERNEL_FN F breaking_amplitude(F depth) const {
    return clamp(kBreakingAmplitude * depth, swash, max_amplitude);
  }

  // A cascade is independent of the shore waves, so the squares of their weights add to 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F cascade_gain(int cascade, const Surf<F>& surf) const {
    // Taste: the gain within a roller, and the part of it that applies at zero depth and is added per metre.
    constexpr float kRollerGain = 2.0f, kAtShoreline = 0.35f, kPerDepth = 0.6f;
    if (cascade < long_cascades) return sqrt(1.0f - square(handover(surf.depth)));
    constexpr float kGlassiness = 0.25f;  // the share of the ripples that a steep face loses; taste
    const F gain = depth_limited_gain(surf.depth, gain_per_depth[cascade]) *
                   (cascade > roller_cascade ? 1.0f - kGlassiness * surf.face() : F(1.0f));
    return cascade == roller_cascade
               ? gain * (1.0f + kRollerGain * surf.roller(0.0f) * saturate(surf.depth * kPerDepth + kAtShoreline))
               : gain;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F gerstner_gain(int wave, F depth) const {
    return wave < long_gerstner_waves ? 1.0f - handover(depth) : depth_limited_gain(depth, gerstner_gain_per_depth);
  }

  // A soft minimum of a size, in breaking amplitudes, and 1; over that size. The clamp keeps the eighth power finite.
  template <class F>
  static KERNEL_FN F breaking_gain(F size) {
    return rsqrt(sqrt(sqrt(1.0f + square(square(square(min(size, 100.0f)))))));
  }

  // Calls `visit` with each wave and its values here, which are as those of `nodes`.
  template <class F, class Visit>
  KERNEL_FN void for_each_wave(const Vec2<F>& rest, const Visit& visit) const {
    const F across = dot(rest, grid.u) + grid.anchor.x;
    const TableCell<F> x = table_cell(grid.rows > 1 ? across : sqrt(max(across, 0.0f)), grid.columns);
    const TableCell<F> z = grid.rows > 1 ? table_cell(dot(rest, grid.v) + grid.anchor.y, grid.rows) : TableCell<F>{};
    const IntOf<F> first = (z.index * grid.columns + x.index) * wave_count;
    for (int w = 0; w < wave_count; ++w) {
      if (waves[w].amplitude == 0) continue;
      const auto along = [&](const Quad<float>* row) {
        return mix(gather(row, first), gather(row + wave_count, first), x.fraction);
      };
      Quad<F> node = along(nodes + w);
      if (grid.rows > 1) node = mix(node, along(row_of(nodes, grid.columns, wave_count) + w), z.fraction);
      visit(waves[w], node);
    }
  }

  // `spacing` is the mesh's, and `time_offset` is in seconds after the frame's time.
  template <class F>
  [[nodiscard]] KERNEL_FN ShoreSample<F> sample(const Vec2<F>& rest, F spacing, float time_offset = 0) const {
    // Taste: horizontal strain, as displacement times wave number. Orbits sharpen a crest, and the lean pitches it.
    constexpr float kMaxOrbitalStrain = 0.26f, kLeanStrain = 0.72f, kPitchStrain = 0.78f;
    // Taste: the lean starts at this many breaking amplitudes. It is completed over a range of progress, and with the
    // size of a small bore.
    constexpr float kLeanStart = 0.3f, kPitchStart = -0.4f, kPitchFull = -0.1f, kBoreRamp = 3.0f;
    constexpr float kPeakStart = 0.15f, kPeakFull = 0.9f;  // m of depth; taste
    constexpr float kPeakSteepening = 0.55f;               // of the steepest slope, by that shape
    constexpr float kMinDepth = 0.1f;                      // m; taste
    constexpr float kMinJacobian = 0.08f;                  // bounds the slope near a fold; taste
    if (!is_on) return {};
    const F depth = -ground.height(rest);
    const F shore_weight = handover(depth);
    const F limit = breaking_amplitude(depth);
    if (!any(shore_weight > 0.0f)) return {{}, {}, {{}, depth, 0.0f}, {}, 0.0f};
    Surf<F> surf{};
    F size = 0.0f;
    const Sum<F> sum = sum_with_state(rest, spacing, time_offset, surf, size);

    // The epsilons below guard against division by zero in still water.
    const F gain = shore_weight * breaking_gain(size);
    const F steepness =
        sqrt(dot(sum.cos_gradient, sum.cos_gradient) + dot(sum.sin_gradient, sum.sin_gradient)) * gain + 1e-6f;
    // Orbits flatten in shallow water, which sharpens crests. A breaking crest also overtakes the trough ahead.
    const F amplitude = size * limit;
    const F orbit_aspect = sqrt(1.0f + square(amplitude * reciprocal(steepness * max(depth, kMinDepth))));
    const F orbital = min(choppiness * orbit_aspect, kMaxOrbitalStrain * reciprocal(steepness));
    const F pitch = smoothstep(kPitchStart, kPitchFull, surf.progress(0.0f)) * min(kBoreRamp * size, 1.0f);
    // Near breaking, a wave is cnoidal: a tall, narrow crest and a flat trough, with the same height and mean.
    const F peak = pitch * smoothstep(kPeakStart, kPeakFull, depth);
    const F raised = 0.5f + 0.5f * surf.wave.y * reciprocal(surf.size() + 1e-6f);
    const F elevation =
        mix(sum.wave.y, sqrt(dot(sum.wave, sum.wave)) * (2.0f * raised * square(raised) - 0.625f), peak);
    const Vec2<F> elevation_gradient = sum.sin_gradient * mix(1.0f, 3.0f * square(raised), peak);
    const F lean = max(kLeanStrain * smoothstep(kLeanStart, 1.0f, size), kPitchStrain * pitch) *
                   reciprocal(steepness * (1.0f + kPeakSteepening * peak));
    const F shift_gain =
        gain * min(excursion_scale * sqrt(limit) *
                       reciprocal(amplitude * (orbital + lean * (1.0f + (kCrestGain - 1) * peak)) + 1e-9f),
                   1.0f);
    const Vec2<F> heading = sum.heading * reciprocal(sum.power + 1e-20f);
    const Vec2<F> shift = heading * ((sum.wave.x * orbital + elevation * lean) * shift_gain);
    // The shift has one direction, so the inverse of its Jacobian has a closed form (Sherman and Morrison 1950).
    const Vec2<F> strain = (sum.cos_gradient * orbital + elevation_gradient * lean) * shift_gain;
    const Vec2<F> slope = elevation_gradient * gain;
    // Cusps lead the uprush into tongues.
    constexpr float kScallop = 1.4f;  // of the swash's amplitude, per radian; taste
    const F scallop = sum.delay * (kScallop * swash) * smoothstep(kPeakFull, 0.0f, depth);
    return {{shift.x, elevation * gain + scallop, shift.y},
            slope - strain * (dot(heading, slope) * reciprocal(max(1.0f + dot(heading, strain), kMinJacobian))),
            surf,
            heading,
            2 * kPi * amplitude * gain * reciprocal(steepness * shore_weight + 1e-9f)};
  }

 private:
  template <class F>
  struct Sum {
    Vec2<F> wave, cos_gradient, sin_gradient;
    F power;          // the sum of squared amplitudes, before filtering to the mesh
    Vec2<F> heading;  // weighted by those
    F delay;          // rad, from cusps
  };

  template <class F>
  static KERNEL_FN F depth_limited_gain(F depth, float per_depth) {
    constexpr float kSwashThickness = 0.06f;  // m; taste
    return min((max(depth, 0.0f) + kSwashThickness) * per_depth, 1.0f);
  }

  // Sets `surf`, and the true `size` here. The whole front of a wave breaks as its crest does, so ahead of a crest the
  // size in `surf` is lowered to give the crest's progress. A loop, so that the sum's code stands once.
  template <class F>
  [[nodiscard]] KERNEL_FN Sum<F> sum_with_state(const Vec2<F>& rest, F spacing, float time_offset, Surf<F>& surf,
                                                F& size) const {
    constexpr float kLeastShare = 0.1f;  // keeps the phase
    Sum<F> here{};
    F ahead = 0.0f;
    KERNEL_NO_UNROLL
    for (int look = 0; look < 2; ++look) {
      const Vec2<F> place = rest - here.heading * (ahead * reciprocal(here.power + 1e-20f));
      const F depth = -ground.height(place);
      const F scale = handover(depth) * reciprocal(breaking_amplitude(depth));
      const Sum<F> sum = over_cusps(sum_waves(place, spacing, time_offset), place, spacing, scale);
      const Surf<F> state{sum.wave * scale, depth, sqrt(sum.power) * scale * irregularity};
      if (look == 0) {
        here = sum;
        surf = state;
        size = surf.size() + 1e-6f;
        ahead = distance_to_crest(sum, surf);
        if (!any(ahead > 0.0f)) break;
      } else {
        const F change = min(state.progress(0.0f) - surf.progress(0.0f), 0.0f);
        surf.wave = surf.wave * select(ahead > 0.0f, max(1.0f + change * reciprocal(size), kLeastShare), F(1.0f));
      }
    }
    return here;
  }

  // In metres, back to the crest of a wave that is near breaking. It falls to 0 again toward the trough and the shore.
  template <class F>
  static KERNEL_FN F distance_to_crest(const Sum<F>& sum, const Surf<F>& surf) {
    constexpr float kStart = -0.45f, kFull = -0.3f;  // of progress; taste
    constexpr float kMostPerDepth = 6;               // per radian; taste
    const Vec2<F> phasor = surf.wave * reciprocal(surf.size() + 1e-6f);
    const F radians = max(-phasor.x, 0.0f) * (1.5f - 0.5f * phasor.y);
    const F per_radian = sqrt(dot(sum.wave, sum.wave) * reciprocal(dot(sum.cos_gradient, sum.cos_gradient) +
                                                                   dot(sum.sin_gradient, sum.sin_gradient) + 1e-12f));
    return radians * clamp(kMostPerDepth * surf.depth, 0.0f, per_radian) *
           smoothstep(kStart, kFull, surf.progress(0.0f));
  }

  // `scale` takes an amplitude to breaking amplitudes.
  template <class F>
  [[nodiscard]] KERNEL_FN Sum<F> over_cusps(Sum<F> sum, const Vec2<F>& rest, F spacing, F scale) const {
    constexpr float kGain = 0.012f, kGrowth = 1.9f,
                    kDelay = 0.06f;  // from the shortest sine; the last in radians; taste

    const F strength = smoothstep(kSurfZoneStart, kSurfZoneFull, sqrt(sum.power) * scale);
    if (cusps[0].x == 0 || !any(strength > 0.0f)) return sum;
    Vec2<F> factor{1.0f, 0.0f};
    float gain = kGain;
    KERNEL_NO_UNROLL
    for (const Vec3f& cusp : cusps) {
      const SinCos<F> phase = sincos_turns(rest.x * cusp.x + rest.y * cusp.y + cusp.z);
      const F resolved = saturate(2.0f - spacing * (5 * (abs(cusp.x) + abs(cusp.y))));
      factor = factor + Vec2<F>{gain * phase.cos, kDelay * phase.sin} * (strength * resolved);
      gain *= kGrowth;
    }
    return {{sum.wave.x * factor.x - sum.wave.y * factor.y, sum.wave.y * factor.x + sum.wave.x * factor.y},
            sum.cos_gradient * factor.x - sum.sin_gradient * factor.y,
            sum.sin_gradient * factor.x + sum.cos_gradient * factor.y,
            sum.power,
            sum.heading,
            factor.y};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Sum<F> sum_waves(const Vec2<F>& rest, F spacing, float time_offset) const {
    constexpr float kFadeStart = 0.25f, kFadeEnd = 0.5f;  // wavelengths of mesh spacing; taste
    Sum<F> sum{};
    for_each_wave(rest, [&](const ShoreWave& wave, const Quad<F>& node) KERNEL_INLINE {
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
    });
    return sum;
  }
};

}  // namespace spindrift
