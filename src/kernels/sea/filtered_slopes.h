// The sea's slopes, filtered to a pixel's footprint. What the filter removes is kept as roughness.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/gusts.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/focused_field.h"
#include "kernels/waves/surface_sample.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

// Anisotropic filtering: a long footprint takes two taps along its major axis, widened as needed. Bilinear taps
// overlap, so each can stand for this many of its widths.
inline constexpr float kTapReach = 1.63f;  // fitted: to pictures with more samples

// Capillary ripples fade out by this mip level, where little of them is left.
inline constexpr float kCapillaryLevels = 1.5f;  // taste

// What varies so slowly that a pixel takes it from the vertices.
template <class F>
struct MeshValues {
  Vec2<F> rest;
  F spacing;  // m: the mesh's filter
  GradientCorrection<F> correction;
  F shear;
  F gust;         // see Gust::wind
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
  Vec2<F> lace_place;  // where the patterns of foam are read
};

// `position` is where the water has moved to.
template <class F>
KERNEL_FN SampleContext<F> make_sample_context(const WaveField& field, const MeshValues<F>& mesh,
                                               const Footprint<F>& footprint, const Vec2<F>& position) {
  // Most of a breaker's lean is a change of shape, which does not carry the foam along.
  constexpr float kLeftBehind = 0.6f, kStart = 0.15f, kFull = 0.4f;  // the last two of Surf::saturation; taste
  const Vec2<F> lace_place =
      field.coast.is_on ? mix(mesh.rest, position, kLeftBehind * smoothstep(kStart, kFull, mesh.surf.saturation))
                        : mesh.rest;
  constexpr float kWakeFilterLength = 0.5f;  // of the footprint's length; taste
  const F tap_size = max(footprint.width, footprint.length * (0.5f / kTapReach));
  WakeSample<F> wake = field.wakes.at(mesh.rest, max(footprint.width, kWakeFilterLength * footprint.length));
  field.focused.for_each_breaker([&](const FocusedGroup& group) KERNEL_INLINE {
    const WhiteWater<F> white = group.white_water(mesh.rest);
    wake.foam = max(wake.foam, white.foam);
    wake.bubbles = max(wake.bubbles, white.bubbles);
  });
  return {mesh, footprint, tap_size, rough_log2(tap_size), wake, lace_place};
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

template <class F>
KERNEL_FN Quad<F> roughness_entry(const WaveField& field, F filter_log2) {
  constexpr float kPerOctave = (kRoughnessEntries - 1) / kRoughnessOctaves;
  return gather(field.roughness, nearest_int(clamp((filter_log2 - kRoughnessFirstOctave) * kPerOctave, 0.0f,
                                                   to_float(kRoughnessEntries - 1))));
}

// The covariance of the slopes that filter_detail removes, with that of ripples too short for any cascade.
template <class F>
KERNEL_FN Covariance<F> removed_slopes(const WaveField& field, const SampleContext<F>& context, F variance_gain) {
  // Two taps remove about as much as one that is wider by this fraction of their span, in quadrature.
  constexpr float kSpanWeight = 0.85f;  // fitted: to pictures with more samples
  const F span = max(context.footprint.length - context.tap_size * kTapReach, 0.0f);
  const F size_log2 = 0.5f * rough_log2(square(context.tap_size) + square(span * kSpanWeight));
  const Quad<F> entry = roughness_entry(field, size_log2);
  const F gain = mix(F(1.0f), variance_gain, entry.w);
  return {entry.x * gain, entry.y * gain, entry.z * gain};
}

template <class F>
KERNEL_FN void add_detail(Gradients<F>& sum, const Channels<F>& detail, F gain) {
  sum.height = sum.height + Vec2<F>{detail.a, detail.b} * gain;
  sum.stretch = sum.stretch + Vec2<F>{detail.c + detail.d, detail.c - detail.d} * gain;
  sum.shear = sum.shear + detail.e * gain;
}

// Completes the cascades' gradients with Gerstner waves, the mask, wakes, and what the vertices carry.
template <class F>
KERNEL_FN Gradients<F> with_other_waves(Gradients<F> sum, const WaveField& field, const SampleContext<F>& context) {
  for (int w = 0; w < field.gerstner_count; ++w)
    add_gradients(sum, field.gerstner_waves[w], context.rest, context.footprint, field.gerstner_gain(w, context.surf));
  if (field.mask.cells != nullptr) sum = scaled(sum, field.mask.at(context.rest).value);
  sum.height = sum.height + Vec2<F>{context.correction.x, context.correction.y} + context.wake.slope;
  sum.stretch = sum.stretch + Vec2<F>{context.correction.z, context.correction.w};
  sum.shear = sum.shear + context.shear;
  return sum;
}

// Minus the divergence of the displacement, with the part that the vertices carry.
template <class F>
KERNEL_FN F compression_of(const Gradients<F>& waves, const MeshValues<F>& mesh) {
  return -(waves.stretch.x + waves.stretch.y + mesh.correction.z + mesh.correction.w);
}

// The factor on the slope variance of ripples, which crowd on the crests of longer waves and leave their troughs glassy
// (Longuet-Higgins and Stewart 1960). The wind makes the effect several times what straining alone would.
template <class F>
KERNEL_FN F crowding(const Gradients<F>& longer, const MeshValues<F>& mesh) {
  constexpr float kPerCompression = 3.5f, kLeast = 0.25f;  // taste
  return max(1.0f + kPerCompression * compression_of(longer, mesh), kLeast);
}

// Longer waves also squeeze ripples along one axis, so that their crests line up and cross from place to place.
template <class F>
KERNEL_FN Channels<F> strained(Channels<F> ripples, const Gradients<F>& longer) {
  constexpr float kPerStrain = 5.0f;  // taste
  const F along_axes = (-0.5f * kPerStrain) * (longer.stretch.x - longer.stretch.y);
  const F along_diagonals = -kPerStrain * longer.shear;
  const F scale = rough_rsqrt(1.0f + square(along_axes) + square(along_diagonals));
  const F a = ripples.a * scale;
  const F b = ripples.b * scale;
  ripples.a = a + along_axes * a + along_diagonals * b;
  ripples.b = b - along_axes * b + along_diagonals * a;
  return ripples;
}

// The slope of parasitic ripples: trains that ride the front of a steep wave, parallel to its crest (Cox 1958). Their
// crests are drawn as the contours of that wave's compression.
template <class F>
KERNEL_FN Vec2<F> parasitic_ripples(const Gusts& gusts, const Gradients<F>& longer, const SampleContext<F>& context) {
  // All taste.
  constexpr float kWavesPerCompression = 30, kSlope = 0.04f;
  constexpr float kSharpSize = 0.004f, kLostSize = 0.013f;  // m of filter
  constexpr float kFrontStart = 0.03f, kFrontFull = 0.2f;
  const F sharpness = smoothstep(kLostSize, kSharpSize, context.tap_size);
  if (!any(sharpness > 0.0f)) return {};
  const Vec2f& upwind = gusts.upwind;
  const F compression = compression_of(longer, context);
  const F front = dot(longer.height + Vec2<F>{context.correction.x, context.correction.y}, upwind);
  const F strength = sharpness * smoothstep(kFrontStart, kFrontFull, front + 0.5f * compression);
  return upwind * (kSlope * strength * sincos_turns(kWavesPerCompression * (compression - 0.5f * front)).sin);
}

// The slope to add to that of a face, for ripples to tilt its normal as much as they would level water's.
template <class F>
KERNEL_FN Vec2<F> on_steep_face(const Vec2<F>& ripples, const Vec2<F>& face) {
  constexpr float kSteepest = 9.0f;  // a squared slope; taste
  const F secant = rough_sqrt(1.0f + min(dot(face, face), kSteepest));
  return ripples * secant +
         face * (dot(ripples, face) * (square(secant) - secant) * rough_reciprocal(dot(face, face) + 1e-6f));
}

template <class F>
KERNEL_FN Gradients<F> sample_gradients(const WaveField& field, const SampleContext<F>& context) {
  constexpr float kShorelineRoughness = 0.45f;  // of RMS slope at zero depth, rising by 1 per metre; taste
  const int count = field.maps.cascade_count;
  F variance_gain = field.gusts.variance_gain(context.gust);
  Gradients<F> sum{};
  for (int layer = 0; layer < (field.capillary_gain > 0 ? count + 1 : count); ++layer) {
    const int c = min(layer, count - 1);
    const CascadePlacement& placement = field.placements[layer];
    if (placement.is_gust_modulated && layer < count) {
      variance_gain = variance_gain * crowding(sum, context);
      sum.height = sum.height + parasitic_ripples(field.gusts, sum, context) *
                                    (field.cascade_gain(c, context.surf) * min(variance_gain, 1.0f));
    }
    const F lod = context.tap_size_log2 - placement.texel_size_log2;
    F gain = select(lod < to_float(field.maps.cascades[c].level_count) - kBlendStart,
                    1.0f - placement.vertex_share(context.spacing), F(0.0f));
    if (layer == count) gain = field.capillary_gain * saturate(kCapillaryLevels - lod);
    if (placement.is_gust_modulated) {
      gain = gain * field.gusts.ripple_gain(variance_gain) *
             saturate(to_float(field.maps.cascades[c].level_count - 1) - lod);
    } else if (placement.patchy_share > 0) {
      gain = gain * rough_sqrt(mix(F(1.0f), variance_gain, placement.patchy_share));
    }
    if (!any(gain > 0.0f)) continue;
    gain = gain * field.cascade_gain(c, context.surf);
    if (field.coast.is_on && !any(gain > 0.0f)) continue;
    const Channels<F> detail = filter_detail(field.maps.cascades[c], placement, context);
    add_detail(sum, placement.is_gust_modulated ? strained(detail, sum) : detail, gain);
  }
  sum.roughness = removed_slopes(field, context, variance_gain);
  if (field.coast.is_on) {
    const Gradients<F> calmer = scaled(sum, clamp(context.surf.depth + kShorelineRoughness, kShorelineRoughness, 1.0f));
    sum.roughness = calmer.roughness;
    sum.gain = calmer.gain;
    sum.height = on_steep_face(sum.height, Vec2<F>{context.correction.x, context.correction.y} * context.surf.face());
  }
  return with_other_waves(sum, field, context);
}

}  // namespace spindrift
