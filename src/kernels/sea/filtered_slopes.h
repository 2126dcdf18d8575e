// The sea's slopes, filtered to a pixel's footprint. What the filter removes is kept as roughness.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/table.h"
#include "kernels/texture/texel.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/stochastic_tiling.h"
#include "kernels/waves/surface_sample.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

// Anisotropic filtering: a long footprint takes up to this many taps along its major axis, widened as needed.
inline constexpr float kMaxTaps = 4.0f;  // taste
// The distance between taps. Bilinear taps overlap, so they leave no gap at this spacing.
inline constexpr float kTapPitch = 1.5f;  // tap widths; taste

// A pixel's rest position and footprint, with the values that every lookup there shares.
template <class F>
struct SampleContext {
  Vec2<F> rest;
  Footprint<F> footprint;
  F tap_size;  // m
  F tap_size_log2;
  F gust;  // standard normal
  Surf<F> surf;
  WakeSample<F> wake;
};

template <class F>
KERNEL_FN SampleContext<F> make_sample_context(const WaveField& field, const Vec2<F>& rest,
                                               const Footprint<F>& footprint, const Surf<F>& surf = {}) {
  constexpr float kGustBlur = 1.0f;          // octaves above the tap's size; taste
  constexpr float kWakeFilterLength = 0.5f;  // of the footprint's length; taste
  const F tap_size = max(footprint.width, footprint.length * (1.0f / (kMaxTaps * kTapPitch)));
  const F size_log2 = log2(tap_size);
  return {rest,
          footprint,
          tap_size,
          size_log2,
          field.gusts.at(rest, size_log2 + kGustBlur),
          surf,
          field.wakes.at(rest, max(footprint.width, kWakeFilterLength * footprint.length))};
}

template <class F>
KERNEL_FN void add_cascade_gradients(Gradients<F>& sum, const WaveField& field, int cascade,
                                     const SampleContext<F>& context, F ripple_gain) {
  const CascadeMaps& maps = field.maps.cascades[cascade];
  const CascadePlacement& placement = field.placements[cascade];
  const Footprint<F>& footprint = context.footprint;
  const F lod = context.tap_size_log2 - placement.texel_size_log2;
  const F depth_gain = field.cascade_gain(cascade, context.surf);
  const MaskOf<F> resolved = lod < to_float(maps.level_count) && depth_gain > 0.0f;
  if (!any(resolved)) return;

  const TileCopies<F> copies =
      placement.copies(context.rest, seam_strength_at(placement.tile_size_log2 - context.tap_size_log2));
  const Vec2<F> centre = placement.position_in_tile(context.rest);
  const F gain = placement.is_gust_modulated ? ripple_gain * depth_gain : depth_gain;
  const auto add = [&](const Channels<F>& packed, F strength) {
    const Channels<F> mean = packed * maps.detail_step * strength;
    sum.height = sum.height + Vec2<F>{mean.a, mean.b};
    sum.stretch = sum.stretch + Vec2<F>{mean.c, mean.d};
    sum.shear = sum.shear + mean.e;
  };
  const F tap_reach = max(context.tap_size, placement.texel_size) * kTapPitch;
  const MaskOf<F> is_anisotropic = resolved && footprint.length > tap_reach;
  // The magnification fast path. It gives the same bits as the general path, so no lane depends on its neighbours.
  if (!any(is_anisotropic || lod > 0.0f)) {
    const MipLevel<F> level = finest_level<F>(field.maps.size);
    return copies.for_each([&](const Vec2<F>& tile_offset, F weight) {
      add(sample_tap<DetailFormat>(maps.detail, bilinear_tap(level, centre + tile_offset, F(1.0f))), weight * gain);
    });
  }

  // The outer taps move apart as the footprint outgrows one tap, so the second tap comes in without popping.
  const F taps =
      select(is_anisotropic, clamp(-floor(-footprint.length * reciprocal(tap_reach)), 1.0f, kMaxTaps), F(1.0f));
  const F span = select(is_anisotropic, (footprint.length - tap_reach) * placement.tiles_per_metre, F(0.0f));
  const Vec2<F> stride = footprint.along * (span * reciprocal(max(taps - 1.0f, 1.0f)));
  const Vec2<F> first = centre - footprint.along * (0.5f * span);
  const F tap_weight = select(is_anisotropic, reciprocal(taps), F(1.0f));
  const MipBlend<F> blend = mip_blend(field.maps.size, maps.level_count, lod);
  // The copies are independent, so their variances add.
  copies.for_each([&](const Vec2<F>& tile_offset, F weight) {
    const F lane_taps = select(weight > 0.0f, taps, F(0.0f));
    Channels<F> mean{};
    Covariance<F> mean_square{};
    Vec2<F> position = first + tile_offset;
    for (float tap = 0; any(lane_taps > tap); ++tap, position = position + stride) {
      const Channels<F> detail = sample_trilinear<DetailFormat>(maps.detail, blend, position);
      const F lane_weight = select(taps > tap, tap_weight, F(0.0f));
      mean = mean + detail * lane_weight;
      mean_square = mean_square + outer_product(Vec2<F>{detail.a, detail.b}, lane_weight);
    }
    const Covariance<F> covariance = mean_square + outer_product(Vec2<F>{mean.a, mean.b}, -1.0f);
    const F strength = weight * gain;
    const Vec2<F> unit = Vec2<F>{maps.detail_step.a, maps.detail_step.b} * select(is_anisotropic, strength, F(0.0f));
    sum.roughness = sum.roughness + Covariance<F>{covariance.xx * unit.x * unit.x, covariance.zz * unit.y * unit.y,
                                                  covariance.xz * unit.x * unit.y};
    add(mean, strength);
  });
}

template <class F>
KERNEL_FN Gradients<F> sample_gradients(const WaveField& field, const SampleContext<F>& context,
                                        const GradientCorrection<F>& correction) {
  constexpr float kShorelineRoughness = 0.45f;  // of RMS slope at zero depth, rising by 1 per metre; taste
  const TableCell<F> cell =
      table_cell((context.tap_size_log2 - kRoughnessFirstOctave) * (1.0f / kRoughnessOctaves), kRoughnessEntries);
  const auto [finer, coarser] = gather_two(field.roughness, cell.index, 1);
  const Vec3<F> removed = mix(xyz(finer), xyz(coarser), cell.fraction);
  const F ripple_gain = field.gusts.ripple_gain(context.gust);
  const F gust_variance = mix(finer.w, coarser.w, cell.fraction) * (square(ripple_gain) - 1.0f);
  Gradients<F> sum{};
  sum.roughness = {removed.x + gust_variance, removed.y + gust_variance, removed.z};
  if (field.coast.is_on) sum = scaled(sum, clamp(context.surf.depth + kShorelineRoughness, kShorelineRoughness, 1.0f));
  for (int c = 0; c < field.maps.cascade_count; ++c) add_cascade_gradients(sum, field, c, context, ripple_gain);
  for (int w = 0; w < field.gerstner_count; ++w)
    add_gradients(sum, field.gerstner_waves[w], context.rest, context.footprint, field.gerstner_gain(w, context.surf));
  if (field.mask.cells != nullptr) sum = scaled(sum, field.mask.at(context.rest).value);
  sum.height = sum.height + Vec2<F>{correction.x, correction.y} + context.wake.slope;
  sum.stretch = sum.stretch + Vec2<F>{correction.z, correction.w};
  return sum;
}

}  // namespace spindrift
