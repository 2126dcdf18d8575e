// The whole sea at one time: cascades plus Gerstner waves, filtered to a mesh's spacing
// (Bruneton, Neyret and Holzschuch 2010). Positions are at rest, in metres from the frame's anchor.
#pragma once

#include <array>

#include "kernels/coast/shore_waves.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/gusts.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/focused_field.h"
#include "kernels/waves/gerstner.h"
#include "kernels/waves/height_mask.h"
#include "kernels/waves/stochastic_tiling.h"
#include "kernels/waves/surface_sample.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

// The roughness table gives the slope covariance (xx, zz, xz) that a filter removes, by the log2 of its size in metres;
// then the share of it that follows the wind from place to place.
inline constexpr int kRoughnessEntries = 1025;
inline constexpr float kRoughnessFirstOctave = -14.0f;
inline constexpr float kRoughnessOctaves = 32.0f;

struct CascadePlacement {
  Vec2f anchor;  // in tiles, within one of zero
  float tiles_per_metre;
  float tile_size_log2;  // of the size in metres
  float texel_size;      // m
  float texel_size_log2;
  TilingStripes stripes;
  bool is_gust_modulated;
  float patchy_share;  // of its slope variance, which follows Gust::wind

  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> position_in_tile(const Vec2<F>& rest) const {
    return wrapped(rest * tiles_per_metre + anchor);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<IntOf<F>> fixed_position_in_tile(const Vec2<F>& rest) const {
    return fixed_position(rest * tiles_per_metre + anchor);
  }

  // The share of its gradients that pixels take from the vertices: all of them, where a texel spans several cells.
  template <class F>
  [[nodiscard]] KERNEL_FN F vertex_share(F spacing) const {
    constexpr float kNone = 0.19f, kAll = 0.15f;  // texels; fitted: to pictures with more samples
    if (is_gust_modulated) return 0.0f;           // pixels gather these on crests
    return saturate((kNone * texel_size - spacing) * (1 / ((kNone - kAll) * texel_size)));
  }

  template <class F>
  [[nodiscard]] KERNEL_FN TileCopies<F> copies(const Vec2<F>& rest) const {
    return tile_copies_at(stripes, rest * tiles_per_metre, 1.0f, 0);
  }

  // The same for pixels, which can't show a faint second copy. `texels_log2` is that of the filter's widths in a tile.
  template <class F>
  [[nodiscard]] KERNEL_FN TileCopies<F> visible_copies(const Vec2<F>& rest, F texels_log2) const {
    constexpr float kSkipped = 0.3f;  // where its weight is under 0.1; taste
    return tile_copies_at(stripes, rest * tiles_per_metre, seam_strength_at(texels_log2), kSkipped);
  }
};

struct WaveField {
  WaveMaps maps;
  // After the cascades' own comes that of capillary ripples, which only pixels show: the finest cascade again, smaller.
  std::array<CascadePlacement, kMaxCascades + 1> placements;
  const Quad<float>* roughness;  // [kRoughnessEntries]
  const GerstnerWave* gerstner_waves;
  int gerstner_count;
  PlacedMask mask;
  Gusts gusts;
  CoastField coast;
  WakeField wakes;
  float capillary_gain = 0;  // on that cascade's slopes
  FocusedField focused = {};

  template <class F>
  [[nodiscard]] KERNEL_FN F depth_or_deep(const Surf<F>& surf) const {
    return coast.is_on ? surf.depth : F(1e6f);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F cascade_gain(int cascade, const Surf<F>& surf) const {
    return coast.is_on ? coast.cascade_gain(cascade, surf) : F(1.0f);
  }
  template <class F>
  [[nodiscard]] KERNEL_FN F gerstner_gain(int wave, const Surf<F>& surf) const {
    return coast.is_on ? coast.gerstner_gain(wave, surf.depth) : F(1.0f);
  }
};

template <class F>
KERNEL_FN void add_cascade_displacement(Displacement<F>& sum, const WaveField& field, int cascade, const Vec2<F>& rest,
                                        F spacing, F weight, F variance_gain) {
  const CascadeMaps& maps = field.maps.cascades[cascade];
  const CascadePlacement& placement = field.placements[cascade];
  // Only a mesh that is drawn takes the quicker filter. How objects float must not depend on it.
  const bool is_drawn = maps.detail.pairs != nullptr;
  const F lod = is_drawn ? with_short_blends(rough_log2(spacing) - placement.texel_size_log2)
                         : log2(spacing) - placement.texel_size_log2;
  if (!any(lod < to_float(maps.level_count) && weight > 0.0f)) return;
  const TileCopies<F> copies = placement.copies(rest);
  const Vec2<F> position = placement.position_in_tile(rest);
  const MipBlend<F> blend = mip_blend(field.maps.size, maps.level_count, lod);
  const auto copy = [&](const Vec2<IntOf<F>>& shift) {
    return sample_trilinear<ShapeFormat>(maps.shape, blend, position + in_tiles(shift)) * maps.shape_step * weight;
  };
  // A lane outside a seam gets the same bits whichever way this goes, or the mesh would crack.
  Channels<F> shape = copy(copies.main_shift);
  if (copies.has_other) {
    const Channels<F> other = copy(copies.other_shift);
    const Channels<F> angle_derivative = other * copies.main_weight + shape * -copies.other_weight;
    sum.correction = add_correction(sum.correction, {angle_derivative.a, angle_derivative.c, angle_derivative.b},
                                    copies.angle_gradient * placement.tiles_per_metre);
    shape = shape * copies.main_weight + other * copies.other_weight;
  }
  sum.offset = sum.offset + Vec3<F>{shape.a, shape.c, shape.b};
  sum.slope = sum.slope + Vec2<F>{shape.d, shape.e};

  const F share = placement.vertex_share(spacing);
  if (!is_drawn || !any(share > 0.0f)) return;
  Channels<IntOf<F>> sums{};
  copies.for_each([&](const Vec2<IntOf<F>>& shift, F copy_weight) {
    maps.detail.add_bilinear(sums, wrapping_sum(fixed_position(position), shift),
                             to_int(copy_weight * to_float(kFullWeight)));
  });
  const Channels<F> detail = ByteFormat{maps.detail_step}.decode(sums) *
                             (share * weight * rough_sqrt(mix(F(1.0f), variance_gain, placement.patchy_share)));
  const GradientCorrection<F>& before = sum.correction;
  sum.correction = {before.x + detail.a, before.y + detail.b, before.z + (detail.c + detail.d),
                    before.w + (detail.c - detail.d)};
  sum.shear = sum.shear + detail.e;
}

// The shore waves are long, so pixels take their slope from the vertices.
template <class F>
KERNEL_FN Displacement<F> sample_displacement(const WaveField& field, const Vec2<F>& rest, F spacing,
                                              const ShoreSample<F>& shore, const Gust<F>& gust) {
  Displacement<F> sum{shore.offset, shore.slope, {shore.slope.x, shore.slope.y, 0.0f, 0.0f}, 0.0f};
  const F ripple_gain = field.gusts.height_gain(gust.height);
  const F variance_gain = field.gusts.variance_gain(gust.wind);
  F mean_rise = 0.0f;  // of second order in every gain
  for (int c = 0; c < field.maps.cascade_count; ++c) {
    const F gain = field.cascade_gain(c, shore.surf) * (field.placements[c].is_gust_modulated ? ripple_gain : F(1.0f));
    add_cascade_displacement(sum, field, c, rest, spacing, gain, variance_gain);
    mean_rise = mean_rise + square(gain) * field.maps.cascades[c].mean_rise;
  }
  for (int w = 0; w < field.gerstner_count; ++w)
    add_displacement(sum, field.gerstner_waves[w], rest, spacing, field.gerstner_gain(w, shore.surf));
  if (field.mask.cells != nullptr) {
    const Weight<F> mask = field.mask.at(rest);
    const GradientCorrection<F> correction{sum.correction.x * mask.value, sum.correction.y * mask.value,
                                           sum.correction.z * mask.value, sum.correction.w * mask.value};
    sum = {sum.offset * mask.value, sum.slope * mask.value, add_correction(correction, sum.offset, mask.gradient),
           sum.shear * mask.value};
    mean_rise = mean_rise * square(mask.value);
  }
  field.focused.add_to(sum, rest, spacing, field.depth_or_deep(shore.surf));
  const WakeSample<F> wake = field.wakes.at(rest, spacing);
  return {{sum.offset.x, sum.offset.y + mean_rise + wake.height, sum.offset.z},
          sum.slope + wake.slope,
          sum.correction,
          sum.shear};
}

template <class F>
KERNEL_FN Displacement<F> sample_displacement(const WaveField& field, const Vec2<F>& rest, F spacing) {
  return sample_displacement(field, rest, spacing, field.coast.sample(rest, spacing), field.gusts.at(rest, spacing));
}

// Of the cascades and the Gerstner waves alone, as if there were no coast, mask or wake.
template <class F>
KERNEL_FN Vec2<F> open_water_slope(const WaveField& field, const Vec2<F>& rest, F width) {
  Displacement<F> sum{};
  KERNEL_NO_UNROLL
  for (int c = 0; c < field.maps.cascade_count; ++c)
    add_cascade_displacement(sum, field, c, rest, width, F(1.0f), F(1.0f));
  for (int w = 0; w < field.gerstner_count; ++w) add_displacement(sum, field.gerstner_waves[w], rest, width, F(1.0f));
  return sum.slope;
}

// Inverts horizontal displacement: finds the water that has moved to `target`. Displacement is nearly the gradient of a
// potential, so this damped fixed-point iteration converges even where Newton's method would jump across a fold.
// If it adapts, its first steps follow the secant (Barzilai and Borwein 1988), within bounds that keep that property.
template <bool Adapts = false, class F>
KERNEL_FN Displacement<F> displacement_at_position(const WaveField& field, const Vec2<F>& target, float spacing) {
  constexpr float kTolerance = 2e-4f;  // m: the spacing of floats 2 km from the anchor
  // Taste: the iteration's limit and step sizes. Points that are slow to converge get shorter steps.
  constexpr int kMaxSteps = 200, kFastSteps = 30, kSecantSteps = 12;
  constexpr float kFastRelaxation = 0.8f, kSlowRelaxation = 0.4f, kMostRelaxation = 2;
  Vec2<F> rest = target;
  Vec2<F> last_move{}, last_residual{};
  for (int step = 0;; ++step) {
    const Displacement<F> water = sample_displacement(field, rest, F(spacing));
    const Vec2<F> residual = rest - target + horizontal(water.offset);
    const MaskOf<F> is_unconverged = dot(residual, residual) > square(kTolerance);
    if (!any(is_unconverged) || step == kMaxSteps) return water;
    F relaxation = step < kFastSteps ? kFastRelaxation : kSlowRelaxation;
    if (Adapts && step > 0 && step < kSecantSteps) {
      const Vec2<F> change = last_residual - residual;
      relaxation =
          clamp(dot(last_move, change) * reciprocal(dot(change, change) + 1e-20f), kSlowRelaxation, kMostRelaxation);
    }
    last_move = residual * select(is_unconverged, relaxation, F(0.0f));
    last_residual = residual;
    rest = rest - last_move;
  }
}

}  // namespace spindrift
