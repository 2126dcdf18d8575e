// The sea's slopes, filtered to a pixel's footprint. What the filter removes is kept as roughness.
#pragma once

#include "kernels/waves/wave_field.h"

namespace spindrift {

// A long footprint is covered by up to this many taps in a row, each as wide as it must then be.
inline constexpr float kMostTaps = 4.0f;
// The distance between taps, in their own widths. Bilinear taps overlap, so they leave no gap at this.
inline constexpr float kTapPitch = 1.5f;

// A footprint, with what all that sample it need.
template <class F>
struct SeenWater {
  Vec2<F> rest;
  Footprint<F> footprint;
  F tap_size;  // m
  F tap_octave;
  F gust;
  Surf<F> surf;
  Stir<F> stir;
};

template <class F>
KERNEL_FN SeenWater<F> look_at_water(const WaveField& field, const Vec2<F>& rest, const Footprint<F>& footprint,
                                     const Surf<F>& surf = {}) {
  const F tap_size = max(footprint.width, footprint.length * (1.0f / (kMostTaps * kTapPitch)));
  const F octave = log2(tap_size);
  return {rest,
          footprint,
          tap_size,
          octave,
          field.gusts.at(rest, octave + 1.0f),
          surf,
          field.wakes.at(rest, max(footprint.width, 0.5f * footprint.length))};
}

template <class F>
KERNEL_FN void add_cascade_gradients(Gradients<F>& sum, const WaveField& field, int cascade, const SeenWater<F>& seen,
                                     F ripple_gain) {
  const CascadeMaps& maps = field.maps.cascades[cascade];
  const CascadePlacement& placement = field.placements[cascade];
  const Footprint<F>& footprint = seen.footprint;
  const F lod = seen.tap_octave - placement.texel_octave;
  const F shelter = field.cascade_gain(cascade, seen.surf);
  const MaskOf<F> resolved = lod < to_float(maps.level_count) && shelter > 0.0f;
  if (!any(resolved)) return;

  const Copies<F> copies = placement.copies(seen.rest, seam_strength_at(placement.tile_octave - seen.tap_octave));
  const Vec2<F> centre = placement.position_in_tile(seen.rest);
  const F gain = placement.feels_gusts ? ripple_gain * shelter : shelter;
  const auto add = [&](const Channels<F>& packed, F strength) {
    const Channels<F> mean = packed * maps.detail_step * strength;
    sum.height = sum.height + Vec2<F>{mean.a, mean.b};
    sum.stretch = sum.stretch + Vec2<F>{mean.c, mean.d};
    sum.shear = sum.shear + mean.e;
  };
  const F reach = max(seen.tap_size, placement.texel_size) * kTapPitch;
  const MaskOf<F> is_long = resolved && footprint.length > reach;
  // A lane that may take this short cut gets the same bits without it, or its neighbours would change it.
  if (!any(is_long || lod > 0.0f)) {
    const MipLevel<F> level = finest_level<F>(field.maps.size);
    return copies.for_each([&](const Vec2<F>& shift, F weight) {
      add(sample_tap<DetailFormat>(maps.detail, bilinear_tap(level, centre + shift, F(1.0f))), weight * gain);
    });
  }

  // The outer taps part from the centre as the footprint outgrows one tap, so the second comes in unseen.
  const F taps = select(is_long, clamp(-floor(-footprint.length * reciprocal(reach)), 1.0f, kMostTaps), F(1.0f));
  const F span = select(is_long, (footprint.length - reach) * placement.tiles_per_metre, F(0.0f));
  const Vec2<F> stride = footprint.along * (span * reciprocal(max(taps - 1.0f, 1.0f)));
  const Vec2<F> first = centre - footprint.along * (0.5f * span);
  const F share = select(is_long, reciprocal(taps), F(1.0f));
  const MipBlend<F> blend = mip_blend(field.maps.size, maps.level_count, lod);
  // The copies are independent, so their variances add.
  copies.for_each([&](const Vec2<F>& shift, F weight) {
    const F wanted = select(weight > 0.0f, taps, F(0.0f));
    Channels<F> mean{};
    Covariance<F> mean_square{};
    Vec2<F> position = first + shift;
    for (float tap = 0; any(wanted > tap); ++tap, position = position + stride) {
      const Channels<F> detail = sample_trilinear<DetailFormat>(maps.detail, blend, position);
      const F own_share = select(taps > tap, share, F(0.0f));
      mean = mean + detail * own_share;
      mean_square = mean_square + outer_product(Vec2<F>{detail.a, detail.b}, own_share);
    }
    const Covariance<F> spread = mean_square + outer_product(Vec2<F>{mean.a, mean.b}, -1.0f);
    const F strength = weight * gain;
    const Vec2<F> unit = Vec2<F>{maps.detail_step.a, maps.detail_step.b} * select(is_long, strength, F(0.0f));
    sum.roughness = sum.roughness + Covariance<F>{spread.xx * unit.x * unit.x, spread.zz * unit.y * unit.y,
                                                  spread.xz * unit.x * unit.y};
    add(mean, strength);
  });
}

template <class F>
KERNEL_FN Gradients<F> sample_gradients(const WaveField& field, const SeenWater<F>& seen, const Bend<F>& bend) {
  const TableCell<F> cell =
      table_cell((seen.tap_octave - kRoughnessFirstOctave) * (1.0f / kRoughnessOctaves), kRoughnessEntries);
  const auto [finer, coarser] = gather_two(field.roughness, cell.index, 1);
  const Vec3<F> removed = mix(xyz(finer), xyz(coarser), cell.share);
  const F ripple_gain = field.gusts.ripple_gain(seen.gust);
  const F gusted = mix(finer.w, coarser.w, cell.share) * (square(ripple_gain) - 1.0f);
  Gradients<F> sum{};
  sum.roughness = {removed.x + gusted, removed.y + gusted, removed.z};
  if (field.coast.is_on) sum = scaled(sum, clamp(seen.surf.depth + 0.45f, 0.45f, 1.0f));
  for (int c = 0; c < field.maps.cascade_count; ++c) add_cascade_gradients(sum, field, c, seen, ripple_gain);
  for (int w = 0; w < field.gerstner_count; ++w)
    add_gradients(sum, field.gerstner_waves[w], seen.rest, seen.footprint, field.gerstner_gain(w, seen.surf));
  if (field.mask.cells != nullptr) sum = scaled(sum, field.mask.at(seen.rest).value);
  sum.height = sum.height + Vec2<F>{bend.x, bend.y} + seen.stir.slope;
  sum.stretch = sum.stretch + Vec2<F>{bend.z, bend.w};
  return sum;
}

}  // namespace spindrift
