// Foam over a footprint. Everything here is a sum of normal variables against a threshold, and what a filter removes
// from one goes into the normal distribution (Dupuy and Bruneton 2012): cover is the same from any distance.
#pragma once

#include "kernels/foam/breaking_maps.h"
#include "kernels/waves/seen_water.h"

namespace spindrift {

// The breaking index over which foam thins from solid, through lace, to nothing.
inline constexpr float kLaceRange = 0.33f;
// Streaks lie where waves have broken too, but far more loosely.
inline constexpr float kStreakRange = 1.1f;

struct FoamField {
  NoiseMaps maps;                             // no layers for no whitecaps
  std::array<int, kMaxFoamLayers> cascades;   // that the layers belong to
  std::array<float, kMaxFoamLayers> weights;  // whose squares, with the gusts', add to 1
  float gust_weight;
  float threshold;
  float streak_threshold;  // infinite for no streaks
  // Channels: a unit normal pattern of webs; its square less one; the slope of its lumps in u and v; a grain.
  const Texel* lace;                   // null for no foam
  std::array<PatternFrame, 4> frames;  // of the fine lace, the coarse lace, the streaks and the surf
  std::array<float, 4> period_octaves;
  float amount;  // of foam from the surf and from wakes
};

template <class F>
struct Foam {
  F cover;      // 0 to 1
  F thickness;  // 0 at a patch's edge, to 1 in a breaking crest
  F bubbles;    // 0 to 1: air in the water beneath
  Vec2<F> relief;
  F grain;
};

template <class F>
struct Breaking {
  Filtered<F> index;
  F squeeze;  // now
};

template <class F>
KERNEL_FN Breaking<F> sample_breaking(const FoamField& foam, const WaveField& waves, const SeenWater<F>& seen,
                                      F octave) {
  Breaking<F> sum{{seen.gust * foam.gust_weight, 0.0f}, 0.0f};
  for (int layer = 0; layer < foam.maps.layer_count; ++layer) {
    const CascadePlacement& placement = waves.placements[foam.cascades[layer]];
    const F texels_log2 = placement.tile_octave - octave;
    const F lod = to_float(log2_of(foam.maps.size)) - texels_log2;
    const Copies<F> copies = placement.copies(seen.rest, seam_strength_at(texels_log2));
    const Vec2<F> position = placement.position_in_tile(seen.rest);
    const MipBlend<F> blend = mip_blend(foam.maps.size, foam.maps.level_count, lod);
    copies.for_each([&](const Vec2<F>& shift, F copy_weight) {
      const Channels<F> texel = sample_trilinear<NoiseFormat>(foam.maps.layer(layer), blend, position + shift);
      const F weight = copy_weight * foam.weights[layer];
      sum = {add_weighted(sum.index, filtered_normal(texel), weight), sum.squeeze + texel.c * (weight * kNoiseStep)};
    });
  }
  // A footprint that holds only a few crests has a shorter tail than a normal distribution of its variance.
  sum.index.variance = sum.index.variance * (0.82f + 0.18f * min(sum.index.variance, 1.0f));
  if (waves.mask.cells != nullptr) sum.index.mean = sum.index.mean - 5.0f * (1.0f - waves.mask.at(seen.rest).value);
  if (waves.coast.is_on) sum.index.mean = sum.index.mean - 5.0f * smoothstep(4.0f, 0.0f, seen.surf.depth);
  return sum;
}

// The share of a pattern that lies above -level. Its edges are as soft as thin foam is clear.
template <class F>
KERNEL_FN F pattern_cover(F level, const Filtered<F>& pattern, float softness) {
  return normal_cdf((level * sqrt(1.0f + square(softness)) + pattern.mean) *
                    rsqrt(pattern.variance + square(softness)));
}

// How much foam there is, before it has a pattern.
template <class F>
struct Churn {
  F level, streak_level;  // normal_cdf of each is a cover
  F fresh;                // 0 to 1: whether it is still being piled up
  F bubbles;
  F fine_weight = 0.6f;  // of the fine lace, against the coarse
};

template <class F>
KERNEL_FN Churn<F> whitecap_churn(const FoamField& foam, const WaveField& waves, const SeenWater<F>& seen) {
  if (foam.maps.layer_count == 0) return {-9.0f, -9.0f, 0.0f, 0.0f};
  const F octave = log2(max(0.7f * seen.footprint.width, seen.footprint.length * 0.4f));
  const auto [index, squeeze] = sample_breaking(foam, waves, seen, octave);
  const F excess = index.mean - foam.threshold;
  return {excess * rsqrt(index.variance + square(kLaceRange)),
          (index.mean - min(foam.streak_threshold, 100.0f)) * rsqrt(index.variance + square(kStreakRange)),
          smoothstep(0.8f, 2.2f, squeeze + 0.8f * sqrt(index.variance)),
          normal_cdf((excess + 0.25f) * rsqrt(index.variance + 0.16f))};
}

// A breaker is solid down its front and thins into lace behind, over the scum that those before it left.
template <class F>
KERNEL_FN Churn<F> with_surf(const Churn<F>& open, const FoamField& foam, const SeenWater<F>& seen) {
  const Surf<F>& surf = seen.surf;
  const float amount = foam.amount;
  if (!any(surf.fullness > 0.0f)) return open;
  const F age = surf.age();
  // No crest breaks evenly: it leaves fingers of foam and gaps.
  const F vigour = kNoiseStep * sample_noise(foam.lace, foam.frames[3].at(seen.rest),
                                             log2(max(seen.footprint.width, 0.8f)) - foam.period_octaves[3])
                                    .a;
  const F zone = smoothstep(0.42f, 0.68f, surf.fullness);
  const F trail = surf.breaking() * smoothstep(0.0f, 0.11f, age) *
                  exp(exp(-0.45f * vigour) * -4.6f * max(age - 0.25f, 0.0f)) * smoothstep(1.0f, 0.7f, age) *
                  mix(0.68f, 1.0f, smoothstep(-1.5f, 0.0f, vigour));
  const F level = max(mix(-4.0f, -1.15f, zone) + 3.9f * trail, 6.6f * trail - 4.0f) +
                  vigour * (0.3f * zone + 0.6f * trail) - 8 * square(1 - min(amount, 1.0f));
  const F bubbles = saturate(0.5f * zone + trail) * saturate(surf.depth) * min(amount, 1.0f);
  return {max(open.level, level), open.streak_level, max(open.fresh, surf.roller()), max(open.bubbles, bubbles),
          mix(F(0.6f), 0.88f, zone * smoothstep(0.25f, 0.05f, seen.footprint.width))};
}

// The logistic curve stands for the normal distribution.
template <class F>
KERNEL_FN Churn<F> with_stir(const Churn<F>& open, const Stir<F>& stir, float amount) {
  const F cover = clamp(stir.foam * min(amount, 1.0f), 1e-6f, 0.97f);
  const F level = 0.41f * log2(cover * reciprocal(1.0f - cover));
  return {select(stir.foam > 0.0f, max(open.level, level), open.level), open.streak_level,
          max(open.fresh, smoothstep(0.1f, 0.7f, cover)), max(open.bubbles, stir.bubbles * min(amount, 1.0f)),
          mix(open.fine_weight, F(0.72f), smoothstep(0.0f, 0.05f, cover))};
}

template <class F>
KERNEL_FN Foam<F> sample_foam(const FoamField& foam, const WaveField& waves, const SeenWater<F>& seen) {
  if (foam.lace == nullptr) return {};
  Churn<F> churn = whitecap_churn(foam, waves, seen);
  if (waves.coast.is_on) churn = with_surf(churn, foam, seen);
  if (any(seen.stir.foam + seen.stir.bubbles > 0.0f)) churn = with_stir(churn, seen.stir, foam.amount);
  const F level = churn.level;
  Foam<F> found{};
  found.bubbles = churn.bubbles;

  constexpr float kFaintest = -3.6f;  // a cover of 0.02%
  const F lace_octave = log2(max(0.7f * seen.footprint.width, 0.22f * seen.footprint.length));
  const auto pattern = [&](int which) {
    return sample_noise(foam.lace, foam.frames[which].at(seen.rest), lace_octave - foam.period_octaves[which]);
  };
  const F presence = smoothstep(kFaintest, kFaintest + 0.5f, level);
  if (any(presence > 0.0f)) {
    const Channels<F> fine = pattern(0);
    const Channels<F> coarse = pattern(1);
    const Filtered<F> lace = add_weighted(add_weighted({}, filtered_normal(fine), churn.fine_weight),
                                          filtered_normal(coarse), sqrt(1.0f - square(churn.fine_weight)));
    found.cover = pattern_cover(level, lace, 0.42f) * presence;
    const F heap = min(level, 1.3f) + 1.5f * lace.mean + 1.2f * lace.variance;
    found.thickness =
        mix(0.6f * smoothstep(0.8f, 4.0f, heap), 1.0f, churn.fresh * smoothstep(-0.5f, 2.6f, heap)) * presence;
    found.relief = (Vec2<F>{fine.c, fine.d} * 0.7f + Vec2<F>{coarse.c, coarse.d}) * (kNoiseStep * presence);
    found.grain = fine.e * kNoiseStep * presence;
  }
  if (foam.maps.layer_count > 0 && foam.streak_threshold < 100) {
    const Filtered<F> streaks =
        add_weighted(add_weighted({}, filtered_normal(pattern(2)), 0.8f), filtered_normal(pattern(0)), 0.6f);
    found.cover = mix(found.cover, 1.0f, pattern_cover(churn.streak_level, streaks, 0.7f));
  }
  return found;
}

}  // namespace spindrift
