// Long waves over a seabed. As the water shallows, the cascades hand their energy to a few dozen waves whose phase and
// height the host has solved for (host/coast/refraction.h). Their sum is held to the depth, and leans forward to break.
#pragma once

#include <array>

#include "kernels/coast/ground.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// The greatest amplitude, over the depth: a height a little past McCowan's 0.78.
inline constexpr float kBreakingAmplitude = 0.41f;

struct ShoreWave {
  Vec2f carrier;    // waves per metre, in open water
  float phase;      // turns, at the anchor and the frame's time
  float frequency;  // Hz
  float amplitude;  // m, in open water
};

// Over a map, a lattice. Off a beach, one row, whose nodes crowd toward the land as the square of their number.
struct ShoreGrid {
  Vec2f u, v;    // per metre
  Vec2f anchor;  // from 0 to 1 across the grid
  int columns, rows;
};

// The shore waves at a point, as vertices work them out and pixels interpolate them.
template <class F>
struct Surf {
  Vec2<F> wave;  // their complex sum, over the amplitude at which they break; y is the height
  F depth;       // m of still water; below zero on land
  F fullness;    // their usual size, in the same measure: 0.67 in a surf zone

  [[nodiscard]] KERNEL_FN Quad<F> packed() const { return {wave.x, wave.y, depth, fullness}; }
  static KERNEL_FN Surf unpack(const Quad<F>& q) { return {{q.x, q.y}, q.z, q.w}; }

  // Outside the surf zone only the highest waves break; within it, a bore keeps going.
  [[nodiscard]] KERNEL_FN F breaking() const {
    return smoothstep(-0.13f, 0.13f, sqrt(dot(wave, wave)) - mix(0.95f, 0.4f, smoothstep(0.48f, 0.66f, fullness)));
  }
  // Periods since the foot of the wave's front went by. The crest is at 0.24.
  [[nodiscard]] KERNEL_FN F age() const { return fraction(0.49f - atan2_turns(wave.y, wave.x)); }
  // 0 to 1: the white water that tumbles down that front.
  [[nodiscard]] KERNEL_FN F roller() const {
    const F since = age();
    return breaking() * smoothstep(0.0f, 0.08f, since) * smoothstep(0.42f, 0.24f, since);
  }
};

template <class F>
struct Shore {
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
  // [row][column][wave]: turns ahead of the carrier, the gain in height, and waves per metre in x and z.
  const Quad<float>* nodes;
  float open_depth, shore_depth;  // m: the hand-over begins and ends
  float swash, largest;           // m: the bounds of the amplitude at which waves break
  float stride;                   // the farthest that water moves, over the root of that amplitude
  float choppiness;
  float irregularity;  // 1 for many waves; less for one, which breaks at its own height and not a significant one

  // The first of these are handed over, and the first shore waves are those same Gerstner waves.
  int long_cascades, long_gerstner_waves;
  // The rest keep their shape, and are only held to the depth.
  std::array<float, kMaxCascades> gain_per_depth;
  float gerstner_gain_per_depth;
  int lumpy_cascade;  // whose waves are the size of a roller's lumps

  template <class F>
  [[nodiscard]] KERNEL_FN F shore_share(F depth) const {
    return wave_count > 0 ? smoothstep(open_depth, shore_depth, depth) : F(0.0f);
  }

  // A cascade is independent of the shore waves, so the squares of their weights add to 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F cascade_gain(int cascade, const Surf<F>& surf) const {
    if (cascade < long_cascades) return sqrt(1.0f - square(shore_share(surf.depth)));
    const F gain = held_to_depth(surf.depth, gain_per_depth[cascade]);
    return cascade == lumpy_cascade ? gain * (1.0f + 6.0f * surf.roller() * saturate(surf.depth * 0.6f + 0.35f)) : gain;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F gerstner_gain(int wave, F depth) const {
    return wave < long_gerstner_waves ? 1.0f - shore_share(depth) : held_to_depth(depth, gerstner_gain_per_depth);
  }

  // `spacing` is the mesh's, and `later` is in seconds after the frame's time.
  template <class F>
  [[nodiscard]] KERNEL_FN Shore<F> sample(const Vec2<F>& rest, F spacing, float later = 0) const {
    if (!is_on) return {};
    const F depth = -ground.height(rest);
    const F share = shore_share(depth);
    const F limit = clamp(kBreakingAmplitude * depth, swash, largest);
    if (!any(share > 0.0f)) return {{}, {}, {{}, depth, 0.0f}};
    const Sum<F> sum = add_up(rest, spacing, later);
    const F scale = share * reciprocal(limit);
    const Surf<F> surf{sum.wave * scale, depth, sqrt(sum.power) * scale * irregularity};

    const F size = sqrt(dot(surf.wave, surf.wave)) + 1e-6f;
    const F held = share * rsqrt(sqrt(sqrt(1.0f + square(square(square(min(size, 100.0f)))))));  // a soft minimum
    const F steepness =
        sqrt(dot(sum.cos_gradient, sum.cos_gradient) + dot(sum.sin_gradient, sum.sin_gradient)) * held + 1e-6f;
    // Orbits flatten in shallow water, which sharpens crests. A breaking crest also overtakes the trough ahead.
    const F amplitude = size * limit;
    const F flatness = sqrt(1.0f + square(amplitude * reciprocal(steepness * max(depth, 0.1f))));
    const F sway = min(choppiness * flatness, 0.26f * reciprocal(steepness));
    const F lean =
        0.72f * smoothstep(0.3f, 1.0f, size + 0.4f * smoothstep(0.48f, 0.66f, surf.fullness) * min(3.0f * size, 1.0f)) *
        reciprocal(steepness);
    const F fit = held * min(stride * sqrt(limit) * reciprocal(amplitude * (sway + lean) + 1e-9f), 1.0f);
    const Vec2<F> heading = sum.heading * reciprocal(sum.power + 1e-20f);
    const Vec2<F> shift = heading * ((sum.wave.x * sway + sum.wave.y * lean) * fit);
    // The shift has one direction, so the inverse of its Jacobian has a closed form (Sherman and Morrison 1950).
    const Vec2<F> strain = (sum.cos_gradient * sway + sum.sin_gradient * lean) * fit;
    const Vec2<F> slope = sum.sin_gradient * held;
    return {{shift.x, sum.wave.y * held, shift.y},
            slope - strain * (dot(heading, slope) * reciprocal(max(1.0f + dot(heading, strain), 0.15f))),
            surf};
  }

 private:
  template <class F>
  struct Sum {
    Vec2<F> wave, cos_gradient, sin_gradient;
    F power;          // the sum of squared amplitudes, whatever the mesh can hold
    Vec2<F> heading;  // weighted by those
  };

  template <class F>
  static KERNEL_FN F held_to_depth(F depth, float per_depth) {
    constexpr float kThinnestSheet = 0.06f;  // m, of the swash
    return min((max(depth, 0.0f) + kThinnestSheet) * per_depth, 1.0f);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Sum<F> add_up(const Vec2<F>& rest, F spacing, float later) const {
    const F across = dot(rest, grid.u) + grid.anchor.x;
    const TableCell<F> x = table_cell(grid.rows > 1 ? across : sqrt(max(across, 0.0f)), grid.columns);
    const TableCell<F> z = grid.rows > 1 ? table_cell(dot(rest, grid.v) + grid.anchor.y, grid.rows) : TableCell<F>{};
    const IntOf<F> first = (z.index * grid.columns + x.index) * wave_count;
    Sum<F> sum{};
    for (int w = 0; w < wave_count; ++w) {
      const auto along = [&](const Quad<float>* row) {
        return mix(gather(row, first), gather(row + wave_count, first), x.share);
      };
      Quad<F> node = along(nodes + w);
      if (grid.rows > 1) node = mix(node, along(row_of(nodes, grid.columns, wave_count) + w), z.share);
      const ShoreWave& wave = waves[w];
      const Vec2<F> k{node.z, node.w};
      const F waves_per_metre = sqrt(dot(k, k)) + 1e-9f;
      const F full = node.y * wave.amplitude;
      sum.power = sum.power + square(full);
      sum.heading = sum.heading + k * (square(full) * reciprocal(waves_per_metre));
      const F amplitude = full * smoothstep(0.5f, 0.25f, spacing * waves_per_metre);
      const SinCos<F> phase = sincos_turns(dot(rest, wave.carrier) + (wave.phase - wave.frequency * later) + node.x);
      sum.wave = sum.wave + Vec2<F>{phase.cos, phase.sin} * amplitude;
      sum.cos_gradient = sum.cos_gradient + k * (-2 * kPi * amplitude * phase.sin);
      sum.sin_gradient = sum.sin_gradient + k * (2 * kPi * amplitude * phase.cos);
    }
    return sum;
  }
};

}  // namespace spindrift
