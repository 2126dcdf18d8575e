// Foam over a footprint. Each term is a sum of normal variables against a threshold, and the variance that filtering
// removes widens the normal CDF (Dupuy and Bruneton 2012), so cover is the same from any distance.
#pragma once

#include <array>

#include "kernels/coast/shore_waves.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/filtered_slopes.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/stochastic_tiling.h"

namespace spindrift {

// The range of breaking index over which foam thins from solid, through lace, to nothing.
inline constexpr float kLaceRange = 0.45f;  // standard deviations; taste
// The same for wind streaks, which follow breaking far more loosely.
inline constexpr float kStreakRange = 2.0f;  // standard deviations; taste
// Taste: bubbles spread wider than foam, and have softer edges.
inline constexpr float kBubbleMargin = 0.2f, kBubbleVariance = 0.16f;
// The weight of the fine lace against the coarse, in whitecaps.
inline constexpr float kWhitecapFineLace = 0.55f;  // taste
// The filter for foam is this fraction of a footprint's width, at the least.
inline constexpr float kFoamFilterWidth = 0.7f;  // taste

struct FoamField {
  ByteMap first_map;                          // of breaking
  int layer_count;                            // 0 for no whitecaps
  std::array<int, kMaxFoamLayers> cascades;   // that the layers belong to
  std::array<float, kMaxFoamLayers> weights;  // whose squares, with the gusts', add to 1
  float gust_weight;
  float threshold;
  float streak_threshold;              // infinite for no streaks
  float shortest_breaker;              // m, of wavelength
  TexelPair* lace;                     // null for no foam
  std::array<PatternFrame, 5> frames;  // of the fine lace, the coarse lace, the streaks, the surf and the next streaks
  std::array<float, 5> periods_log2;
  float amount;            // of foam from the surf and from wakes
  float next_streaks = 0;  // their weight, as the wind turns

  [[nodiscard]] KERNEL_FN bool has_streaks() const { return layer_count > 0 && streak_threshold < 100; }

  // The compression at which a crest is making foam. However much foam lies about, few crests are.
  [[nodiscard]] KERNEL_FN float fresh_threshold() const {
    constexpr float kLeast = 1.35f, kPerThreshold = 0.35f;  // standard deviations; taste
    return kLeast + kPerThreshold * max(threshold, 0.0f);
  }

  // Eddies draw foam out, one way here and another there: three shears, each of which keeps area.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> swirled(const Vec2<F>& place) const {
    // Taste: whole cycles in the surf's frame, and the greatest shift in metres.
    const auto sheared = [&](const Vec2<F>& from, float along, float across, float shift) KERNEL_INLINE {
      const Vec2f k = frames[3].u * along + frames[3].v * across;
      const F saw = fraction(dot(from, k) + (along * frames[3].anchor.x + across * frames[3].anchor.y)) - 0.5f;
      return from + Vec2f{-k.y, k.x} * (saw * (1.0f - 2.0f * abs(saw)) * (8 * shift * rsqrt(dot(k, k))));
    };
    return sheared(sheared(sheared(place, 11, 2, 0.9f), -13, 9, 0.5f), 37, 8, 0.22f);
  }

  // The lace in one of its frames, made smaller by a whole number. The filter's width is in metres.
  template <class F>
  [[nodiscard]] KERNEL_FN Channels<F> pattern(int frame, const Vec2<F>& rest, F width_log2, int shrink = 1) const {
    const Vec2<IntOf<F>> place = fixed_position(frames[frame].at(rest));
    return noise_map(lace).sample(
        lace_format(),
        Vec2<IntOf<F>>{wrapping_product(place.x, IntOf<F>(shrink)), wrapping_product(place.y, IntOf<F>(shrink))},
        width_log2 - (periods_log2[frame] - (shrink > 1 ? rough_log2(to_float(shrink)) : 0)));
  }
};

template <class F>
struct Foam {
  F cover;         // 0 to 1
  F thickness;     // 0 at a patch's edge, to 1 in a breaking crest
  F bubbles;       // 0 to 1: air in the water beneath
  Vec2<F> relief;  // bump slopes
  F grain;
};

template <class F>
struct Breaking {
  Filtered<F> index;
  F compression;  // at present
};

template <class F>
KERNEL_FN Breaking<F> sample_breaking(const FoamField& foam, const WaveField& waves, const MeshValues<F>& context,
                                      F width_log2) {
  // Fitted: to keep cover steady with distance. The variance's scale runs from the first to the sum of both.
  constexpr float kSparseVarianceScale = 0.82f, kVarianceScaleRise = 0.18f;
  constexpr float kSuppression = 5.0f;   // standard deviations, in masked or shallow water; taste
  constexpr float kShallowDepth = 4.0f;  // m, below which surf replaces whitecaps; taste
  constexpr float kGustFilterLog2 =
      2.5f;  // of the foam's filter, or the mesh's if that is less; fitted: to keep cover steady
  const F gust = waves.gusts.height_at(context.rest, min(width_log2 + kGustFilterLog2, rough_log2(context.spacing)));
  Breaking<F> sum{{gust * foam.gust_weight, 0.0f}, 0.0f};
  for (int layer = 0; layer < foam.layer_count; ++layer) {
    const CascadePlacement& placement = waves.placements[foam.cascades[layer]];
    const F texels_log2 = placement.tile_size_log2 - width_log2;
    const TileCopies<F> copies = placement.visible_copies(context.rest, texels_log2);
    const Vec2<IntOf<F>> position = placement.fixed_position_in_tile(context.rest);
    const ByteMap map = foam.first_map.layer(layer);
    const LevelBlend<F> levels = map.short_blend(texels_log2);
    copies.for_each([&](const Vec2<IntOf<F>>& shift, F copy_weight) {
      Channels<IntOf<F>> sums{};
      map.add_trilinear(sums, wrapping_sum(position, shift), levels, kFullWeight);
      const Channels<F> texel = breaking_format().decode(sums);
      const F weight = copy_weight * foam.weights[layer];
      sum = {add_weighted(sum.index, filtered_normal(texel), weight), sum.compression + texel.c * weight};
    });
  }
  // A footprint that holds only a few crests has a shorter tail than a normal distribution of its variance.
  sum.index.variance = sum.index.variance * (kSparseVarianceScale + kVarianceScaleRise * min(sum.index.variance, 1.0f));
  if (waves.mask.cells != nullptr)
    sum.index.mean = sum.index.mean - kSuppression * (1.0f - waves.mask.at(context.rest).value);
  if (waves.coast.is_on)
    sum.index.mean = sum.index.mean - kSuppression * smoothstep(kShallowDepth, 0.0f, context.surf.depth);
  return sum;
}

// Above 0 wherever pixels round a vertex may show foam or bubbles. Most of a sea has none, and its pixels need not
// look.
template <class F>
KERNEL_FN F foam_margin(const FoamField& foam, const WaveField& waves, const MeshValues<F>& vertex) {
  // Past this many deviations of the softest edge, which is that of the lace, no foam is drawn.
  constexpr float kTail = 3.2f;
  constexpr float kWidest = 0.21f;    // breakers: a mesh with a wider filter can't tell
  constexpr float kMaxMargin = 4.0f;  // standard deviations, which is also the allowance for what that mesh misses
  const F coarseness = vertex.spacing * (1 / (kWidest * foam.shortest_breaker));
  if (foam.layer_count == 0 || foam.has_streaks() || !any(coarseness < 1.0f)) return kMaxMargin;
  const Filtered<F> index = sample_breaking(foam, waves, vertex, rough_log2(vertex.spacing)).index;
  const F margin = index.mean - foam.threshold + kTail * sqrt(index.variance + square(kLaceRange));
  return mix(clamp(margin, -kMaxMargin, kMaxMargin), kMaxMargin, square(square(min(coarseness, 1.0f))));
}

// The breaking away from any mesh. `width` is the filter's, in metres.
template <class F>
KERNEL_FN Breaking<F> breaking_at(const FoamField& foam, const WaveField& waves, const Vec2<F>& rest, F width,
                                  const Surf<F>& surf) {
  return sample_breaking(foam, waves, MeshValues<F>{rest, width, {}, 0.0f, 0.0f, 1.0f, surf}, rough_log2(width));
}

// 0 to 1: where a whitecap is still being made.
template <class F>
KERNEL_FN F whitecap_roller(const FoamField& foam, const Breaking<F>& breaking) {
  constexpr float kStart = -0.2f, kFull = 0.35f;  // standard deviations; taste
  return smoothstep(kStart, kFull,
                    min(breaking.index.mean - foam.threshold, breaking.compression - foam.fresh_threshold()) +
                        0.5f * sqrt(breaking.index.variance));
}

// No crest breaks evenly, so this standard normal noise modulates the surf along it.
template <class F>
KERNEL_FN F surf_intensity(const FoamField& foam, const Vec2<F>& rest, F width) {
  constexpr float kMinNoiseWidth = 2.5f;  // m; taste
  constexpr float kGain = 1.7f;           // fitted: to what that filter leaves
  return kGain * foam.pattern(3, rest, rough_log2(max(width, kMinNoiseWidth))).a;
}

// The fraction of a pattern that lies above -level. `softness` blurs its edges, since thin foam is translucent.
template <class F>
KERNEL_FN F pattern_cover(F level, const Filtered<F>& pattern, float softness) {
  return normal_cdf((level * sqrt(1.0f + square(softness)) + pattern.mean) *
                    rough_rsqrt(pattern.variance + square(softness)));
}

// The amount of foam, before a pattern is applied.
template <class F>
struct FoamDensity {
  F level, streak_level;  // normal_cdf of each is a cover
  F fresh;                // 0 to 1: whether it is still being generated
  F bubbles;
  F fine_weight = kWhitecapFineLace;  // of the fine lace, against the coarse
};

template <class F>
KERNEL_FN FoamDensity<F> whitecap_density(const FoamField& foam, const WaveField& waves,
                                          const SampleContext<F>& context) {
  constexpr float kNoFoam = -9.0f;                         // a level with no visible cover
  constexpr float kMaxThreshold = 100.0f;                  // keeps an infinite threshold out of the arithmetic
  constexpr float kFilterLength = 0.4f;                    // of the footprint's length; taste
  constexpr float kFreshStart = -0.9f, kFreshFull = 0.3f;  // standard deviations of compression; taste
  constexpr float kUnresolvedFresh = 0.8f;                 // the weight of crests that the filter removed; taste
  constexpr float kFadeRate = 3.0f;                        // per standard deviation of the margin; taste
  // The foam of surf and wakes is fresher where the sea is compressed, so it needs the maps too.
  constexpr float kLeastSaturation = 0.25f, kPerSaturation = 4.0f, kPerWakeFoam = 100.0f;  // taste
  const F margin = max(context.foam_margin, max((context.surf.saturation - kLeastSaturation) * kPerSaturation,
                                                context.wake.foam * kPerWakeFoam));
  const MaskOf<F> may_show = margin > 0.0f;
  if (foam.layer_count == 0 || !any(may_show)) return {kNoFoam, kNoFoam, 0.0f, 0.0f};
  const F width_log2 =
      rough_log2(max(kFoamFilterWidth * context.footprint.width, context.footprint.length * kFilterLength));
  const auto [index, compression] = sample_breaking(foam, waves, context, width_log2);
  const F excess = index.mean - foam.threshold;
  const F fade = saturate(kFadeRate * margin);
  return {select(may_show, excess * rough_rsqrt(index.variance + square(kLaceRange)), F(kNoFoam)),
          (index.mean - min(foam.streak_threshold, kMaxThreshold)) * rough_rsqrt(index.variance + square(kStreakRange)),
          fade * smoothstep(kFreshStart, kFreshFull,
                            compression - foam.fresh_threshold() + kUnresolvedFresh * sqrt(index.variance)),
          fade * normal_cdf((excess + kBubbleMargin) * rough_rsqrt(index.variance + kBubbleVariance))};
}

// A breaker is solid down its front and thins into lace behind, over the residual foam of earlier breakers.
template <class F>
KERNEL_FN FoamDensity<F> with_surf(const FoamDensity<F>& base, const FoamField& foam, const SampleContext<F>& context) {
  const Surf<F>& surf = context.surf;
  const float amount = foam.amount;
  if (!any(surf.saturation > 0.0f)) return base;
  const F age = surf.age();

  const F intensity = surf_intensity(foam, context.rest, context.footprint.width);
  constexpr float kZoneStart = 0.42f, kZoneFull = 0.68f;  // of Surf::saturation; taste
  const F zone = smoothstep(kZoneStart, kZoneFull, surf.saturation);

  // Taste: the trail behind a breaker. Ages are in periods. Where the noise is low, it is weaker and decays faster.
  constexpr float kFullAge = 0.11f, kDecayAge = 0.25f, kFadeAge = 0.7f;
  constexpr float kDecayRate = 4.6f, kDecayVariation = 0.45f, kWeakTrail = 0.68f, kWeakIntensity = -1.5f;
  const F sharp_trail = surf.breaking(intensity) * smoothstep(0.0f, kFullAge, surf.foam_age(intensity)) *
                        exp(exp(-kDecayVariation * intensity) * -kDecayRate * max(age - kDecayAge, 0.0f)) *
                        smoothstep(1.0f, kFadeAge, age) *
                        mix(kWeakTrail, 1.0f, smoothstep(kWeakIntensity, 0.0f, intensity));

  // Seen edge-on, a line of surf only a pixel or two high would come and go with each row. It is spread over its zone.
  constexpr float kMeanTrail = 0.35f;                       // taste
  constexpr float kSharpRows = 0.2f, kLostRows = 0.6f;      // pixel widths per breaker's height; taste
  constexpr float kSharpLength = 3.0f, kLostLength = 9.0f;  // m of footprint; taste
  const F spread =
      smoothstep(kSharpRows, kLostRows,
                 context.footprint.width * rough_reciprocal(max(2 * kBreakingAmplitude * surf.depth, 0.3f))) *
      smoothstep(kSharpLength, kLostLength, context.footprint.length);
  const F trail = mix(sharp_trail, kMeanTrail * zone, spread);

  // Taste: levels, in standard deviations. A trail adds to the residual foam, or stands alone on clear water.
  constexpr float kClearLevel = -4.0f, kResidualLevel = -0.8f, kTrailGain = 2.7f;
  constexpr float kLoneTrailGain = 5.7f, kLoneTrailBias = 4.0f;
  constexpr float kFaceClearing = 0.3f, kZoneNoise = 0.55f, kTrailNoise = 0.6f;
  constexpr int kAmountPenalty = 8;
  constexpr float kPerDoubling = 0.8f, kSwashThinning = 0.7f, kSwashDepth = 0.3f;  // the last in metres
  const F level =
      max(mix(kClearLevel, kResidualLevel, zone) - kFaceClearing * surf.face() * (1.0f - trail) + kTrailGain * trail,
          kLoneTrailGain * trail - kLoneTrailBias) +
      intensity * (kZoneNoise * zone + kTrailNoise * trail) - kAmountPenalty * square(1 - min(amount, 1.0f)) +
      zone * (kPerDoubling * log2(max(amount, 1.0f)) - kSwashThinning * smoothstep(kSwashDepth, 0.0f, surf.depth));

  constexpr float kZoneBubbles = 0.12f, kTrailBubbles = 0.7f, kSurfFineLace = 0.5f;  // taste
  constexpr float kCloseWidth = 0.05f, kFarWidth = 0.25f;                            // m of footprint; taste
  const F bubbles = saturate(kZoneBubbles * zone + kTrailBubbles * trail) * saturate(surf.depth) * min(amount, 1.0f);
  return {max(base.level, level), base.streak_level, max(base.fresh, mix(surf.roller(intensity), kMeanTrail, spread)),
          max(base.bubbles, bubbles),
          mix(F(kWhitecapFineLace), kSurfFineLace, zone * smoothstep(kFarWidth, kCloseWidth, context.footprint.width))};
}

// Turns a wake's cover into a level, with the logit in place of the inverse normal CDF.
template <class F>
KERNEL_FN FoamDensity<F> with_wake(const FoamDensity<F>& base, const WakeSample<F>& wake, float amount) {
  constexpr float kLogitToProbit = 0.41f;                 // ln(2) / 1.7, the usual logistic approximation
  constexpr float kMinCover = 1e-6f;                      // keeps the logarithm finite
  constexpr float kMaxCover = 0.85f;                      // taste
  constexpr float kFreshStart = 0.1f, kFreshFull = 0.7f;  // covers; taste
  constexpr float kWakeFineLace = 0.72f;                  // taste
  constexpr float kFineLaceFull = 0.05f;                  // cover; taste
  const F cover = clamp(wake.foam * min(amount, 1.0f), kMinCover, kMaxCover);
  const F level = kLogitToProbit * log2(cover * reciprocal(1.0f - cover));
  return {select(wake.foam > 0.0f, max(base.level, level), base.level), base.streak_level,
          max(base.fresh, smoothstep(kFreshStart, kFreshFull, cover)),
          max(base.bubbles, wake.bubbles * min(amount, 1.0f)),
          mix(base.fine_weight, F(kWakeFineLace), smoothstep(0.0f, kFineLaceFull, cover))};
}

template <class F>
KERNEL_FN Foam<F> sample_foam(const FoamField& foam, const WaveField& waves, const SampleContext<F>& context) {
  if (foam.lace == nullptr) return {};
  FoamDensity<F> density = whitecap_density(foam, waves, context);
  if (waves.coast.is_on) density = with_surf(density, foam, context);
  if (any(context.wake.foam + context.wake.bubbles > 0.0f)) density = with_wake(density, context.wake, foam.amount);
  const F level = density.level;
  Foam<F> result{};
  result.bubbles = density.bubbles;

  constexpr float kMinLevel = -3.2f;      // a cover of 0.07%, below which foam is skipped; taste
  constexpr float kFadeIn = 0.5f;         // standard deviations above that; taste
  constexpr float kFilterLength = 0.22f;  // of the footprint's length; taste
  const F lace_width_log2 =
      rough_log2(max(kFoamFilterWidth * context.footprint.width, kFilterLength * context.footprint.length));

  const F presence = smoothstep(kMinLevel, kMinLevel + kFadeIn, level);
  const bool is_present = any(presence > 0.0f);
  if (!foam.has_streaks() && !is_present) return result;
  const Vec2<F> place = foam.swirled(context.lace_place);
  const auto pattern = [&](int which) { return foam.pattern(which, place, lace_width_log2); };
  const Channels<F> fine = pattern(0);
  if (is_present) {
    constexpr float kLaceSoftness = 0.28f, kFineRelief = 0.7f;  // taste
    // Taste: foam piles up with its level and on the lace's walls. Fresh foam thickens sooner, and further.
    constexpr float kMaxPileLevel = 1.3f, kPileFromLace = 1.5f, kPileFromVariance = 1.2f;
    constexpr float kOldThickness = 0.7f, kOldStart = -0.5f, kOldFull = 3.2f;
    constexpr float kFreshStart = -1.0f, kFreshFull = 3.0f;
    const Channels<F> coarse = pattern(1);
    Filtered<F> lace = add_weighted(add_weighted({}, filtered_normal(fine), density.fine_weight),
                                    filtered_normal(coarse), sqrt(1.0f - square(density.fine_weight)));
    result.relief = Vec2<F>{fine.c, fine.d} * kFineRelief + Vec2<F>{coarse.c, coarse.d};
    result.grain = kFineRelief * (fine.e + coarse.e);
    // Close up, the fine lace comes again at a fifth of its size.
    constexpr float kCloseWeight = 0.5f, kCloseLog2 = -6.3f, kFarLog2 = -5.0f;  // taste
    if (const F weight = kCloseWeight * smoothstep(kFarLog2, kCloseLog2, lace_width_log2); any(weight > 0.0f)) {
      const Channels<F> finest = foam.pattern(0, place, lace_width_log2, 5);
      lace = add_weighted(add_weighted({}, lace, sqrt(1.0f - square(weight))), filtered_normal(finest), weight);
      result.relief = result.relief + Vec2<F>{finest.c, finest.d} * weight;
      result.grain = result.grain + finest.e * weight;
    }
    result.cover = pattern_cover(level, lace, kLaceSoftness) * presence;
    const F pile = min(level, kMaxPileLevel) + kPileFromLace * lace.mean + kPileFromVariance * lace.variance;
    result.thickness = mix(kOldThickness * smoothstep(kOldStart, kOldFull, pile), 1.0f,
                           density.fresh * smoothstep(kFreshStart, kFreshFull, pile)) *
                       presence;
    result.relief = result.relief * presence;
    result.grain = result.grain * presence;
  }
  if (foam.has_streaks()) {
    // Taste: the two weights' squares add to 1.
    constexpr float kMeander = 0.4f;  // of the swirl; taste
    constexpr float kStreakWeight = 0.9f, kFineWeight = 0.436f, kStreakSoftness = 0.5f;
    const auto along = [&](int frame) KERNEL_INLINE {
      return filtered_normal(foam.pattern(frame, mix(context.lace_place, place, kMeander), lace_width_log2));
    };
    Filtered<F> lines = add_weighted({}, along(2), kStreakWeight);
    if (foam.next_streaks > 0)
      lines = add_weighted(add_weighted({}, lines, sqrt(1 - square(foam.next_streaks))), along(4),
                           kStreakWeight * foam.next_streaks);
    const Filtered<F> streaks = add_weighted(lines, filtered_normal(fine), kFineWeight);
    result.cover = mix(result.cover, 1.0f, pattern_cover(density.streak_level, streaks, kStreakSoftness));
    constexpr float kStreakThickness = 0.7f, kThinLevel = -0.8f, kThickLevel = 1.2f;  // taste
    result.thickness = max(result.thickness,
                           kStreakThickness * smoothstep(kThinLevel, kThickLevel, density.streak_level + streaks.mean));
  }
  return result;
}

}  // namespace spindrift
