// The sea's slopes, filtered to a pixel's footprint. What the filter removes is kept as roughness.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/surface_sample.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

// Anisotropic filtering: a long footprint takes two taps along its major axis, widened as needed. Bilinear taps
// overlap, so each can stand for this many of its widths.
inline constexpr float kTapReach = 1.63f;  // fitted: to pictures with more samples

// What varies so slowly that a pixel takes it from the vertices.
template <class F>
struct MeshValues {
  Vec2<F> rest;
  F spacing;  // m: the mesh's filter
  GradientCorrection<F> correction;
  F shear;
  F gust;         // standard normal
  F foam_margin;  // above 0 where there may be whitecaps
  Surf<F> surf;
};

// A pixel's rest position and footprint, with the values that every lookup there shares.
template <class F>
struct SampleContext : MeshValues<F> {
  Footprint<F> footprint;
  F tap_size;  // m
  F tap_size_log2;
  WakeSample<F> wake;
};

template <class F>
KERNEL_FN SampleContext<F> make_sample_context(const WaveField& field, const MeshValues<F>& mesh,
                                               const Footprint<F>& footprint) {
  constexpr float kWakeFilterLength = 0.5f;  // of the footprint's length; taste
  const F tap_size = max(footprint.width, footprint.length * (0.5f / kTapReach));
  return {mesh, footprint, tap_size, rough_log2(tap_size),
          field.wakes.at(mesh.rest, max(footprint.width, kWakeFilterLength * footprint.length))};
}

// A cascade's channels of detail over a footprint: see CascadeMaps.
template <class F>
KERNEL_FN Channels<F> filter_detail(const CascadeMaps& maps, const CascadePlacement& placement,
                                    const SampleContext<F>& context) {
  using I = IntOf<F>;
  const F texels_log2 = placement.tile_size_log2 - context.tap_size_log2;
  const LevelBlend<F> levels = maps.detail.short_blend(texels_log2);
  // The taps move apart as the footprint outgrows one, so the second comes in without popping.
  const F span = context.footprint.length - max(context.tap_size, placement.texel_size) * kTapReach;
  const bool has_second = any(span > 0.0f);
  Vec2<I> first = placement.fixed_position_in_tile(context.rest);
  Vec2<I> stride{};
  if (has_second) {
    const Vec2<F> half = context.footprint.along * (clamp(span * placement.tiles_per_metre, 0.0f, 0.5f) * 0x1p31f);
    first = wrapping_sum(first, Vec2<I>{to_int(-half.x), to_int(-half.y)});
    stride = {to_int(half.x) << 1, to_int(half.y) << 1};
  }
  Channels<I> sums{};
  placement.visible_copies(context.rest, texels_log2).for_each([&](const Vec2<I>& shift, F copy_weight) {
    const I total = to_int(copy_weight * to_float(kFullWeight));
    I weight = select(span > 0.0f, total >> 1, total);
    Vec2<I> position = wrapping_sum(first, shift);
    KERNEL_NO_UNROLL
    for (int remaining = has_second ? 2 : 1; remaining > 0; --remaining) {
      maps.detail.add_trilinear(sums, position, levels, weight);
      position = wrapping_sum(position, stride);
      weight = total - weight;
    }
  });
  return ByteFormat{maps.detail_step}.decode(sums);
}

// The covariance of the slopes that filter_detail removes, with that of ripples too short for any cascade.
template <class F>
KERNEL_FN Covariance<F> removed_slopes(const WaveField& field, const SampleContext<F>& context, F ripple_gain) {
  // Two taps remove about as much as one that is wider by this fraction of their span, in quadrature.
  constexpr float kSpanWeight = 0.85f;  // fitted: to pictures with more samples
  constexpr float kPerOctave = (kRoughnessEntries - 1) / kRoughnessOctaves;
  const F span = max(context.footprint.length - context.tap_size * kTapReach, 0.0f);
  const F size_log2 = 0.5f * rough_log2(square(context.tap_size) + square(span * kSpanWeight));
  const Quad<F> entry = gather(field.roughness, nearest_int(clamp((size_log2 - kRoughnessFirstOctave) * kPerOctave,
                                                                  0.0f, to_float(kRoughnessEntries - 1))));
  const F gust_variance = entry.w * (square(ripple_gain) - 1.0f);
  return {entry.x + gust_variance, entry.y + gust_variance, entry.z};
}

// `detail_of` takes a cascade's index, and returns its channels of detail.
template <class F, class DetailOf>
KERNEL_FN Gradients<F> sum_gradients(const WaveField& field, const SampleContext<F>& context,
                                     const DetailOf& detail_of) {
  constexpr float kShorelineRoughness = 0.45f;  // of RMS slope at zero depth, rising by 1 per metre; taste
  const F ripple_gain = field.gusts.ripple_gain(context.gust);
  Gradients<F> sum{};
  for (int c = 0; c < field.maps.cascade_count; ++c) {
    const CascadePlacement& placement = field.placements[c];
    const F lod = context.tap_size_log2 - placement.texel_size_log2;
    const F share = select(lod < to_float(field.maps.cascades[c].level_count) - kBlendStart,
                           1.0f - placement.vertex_share(context.spacing), F(0.0f));
    if (!any(share > 0.0f)) continue;
    const F gain = (placement.is_gust_modulated ? share * ripple_gain : share) * field.cascade_gain(c, context.surf);
    if (field.coast.is_on && !any(gain > 0.0f)) continue;
    const Channels<F> detail = detail_of(c);
    sum.height = sum.height + Vec2<F>{detail.a, detail.b} * gain;
    sum.stretch = sum.stretch + Vec2<F>{detail.c + detail.d, detail.c - detail.d} * gain;
    sum.shear = sum.shear + detail.e * gain;
  }
  sum.roughness = removed_slopes(field, context, ripple_gain);
  if (field.coast.is_on)
    sum.roughness = scaled(sum, clamp(context.surf.depth + kShorelineRoughness, kShorelineRoughness, 1.0f)).roughness;
  for (int w = 0; w < field.gerstner_count; ++w)
    add_gradients(sum, field.gerstner_waves[w], context.rest, context.footprint, field.gerstner_gain(w, context.surf));
  if (field.mask.cells != nullptr) sum = scaled(sum, field.mask.at(context.rest).value);
  sum.height = sum.height + Vec2<F>{context.correction.x, context.correction.y} + context.wake.slope;
  sum.stretch = sum.stretch + Vec2<F>{context.correction.z, context.correction.w};
  sum.shear = sum.shear + context.shear;
  return sum;
}

template <class F>
KERNEL_FN Gradients<F> sample_gradients(const WaveField& field, const SampleContext<F>& context) {
  return sum_gradients(field, context,
                       [&](int c) { return filter_detail(field.maps.cascades[c], field.placements[c], context); });
}

}  // namespace spindrift
