// The whole sea at one time: cascades plus Gerstner waves, filtered to a mesh's spacing
// (Bruneton, Neyret and Holzschuch 2010). Positions are at rest, in metres from the frame's anchor.
#pragma once

#include <array>

#include "kernels/coast/shore_waves.h"
#include "kernels/math/noise.h"
#include "kernels/math/table.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/gerstner.h"
#include "kernels/waves/height_mask.h"
#include "kernels/waves/stripes.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

// The roughness table gives the slope covariance (xx, zz, xz) that a filter removes, by the log2 of its size in metres;
// then the part of xx and of zz that gusts scale.
inline constexpr int kRoughnessEntries = 129;
inline constexpr float kRoughnessFirstOctave = -14.0f;
inline constexpr float kRoughnessOctaves = 32.0f;

struct CascadePlacement {
  Vec2f anchor;  // in tiles, within one of zero
  float tiles_per_metre;
  float tile_octave;   // log2 of the tile's size in metres
  float texel_size;    // m
  float texel_octave;  // log2(texel_size)
  Stripes stripes;
  bool feels_gusts;

  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> position_in_tile(const Vec2<F>& rest) const {
    return wrapped(rest * tiles_per_metre + anchor);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Copies<F> copies(const Vec2<F>& rest, Like<F> seam_strength = 1.0f) const {
    return copies_at(stripes, rest * tiles_per_metre, seam_strength);
  }
};

// Patches of stronger and weaker wind, which raise and calm the ripples.
struct Gusts {
  static constexpr float kStrength = 0.2f;  // the deviation of the log of ripple height

  const Texel* noise;  // null for none
  PatternFrame frame;
  float period_octave;  // log2 of the pattern's lesser period in metres
  Drift drift;

  // Normally distributed.
  template <class F>
  [[nodiscard]] KERNEL_FN F at(const Vec2<F>& rest, F octave) const {
    if (noise == nullptr) return 0.0f;
    const Vec2<F> position = frame.at(rest);
    return drift.blend([&](const Vec2f& offset) {
      return sample_noise(noise, position + offset, octave - period_octave).a;
    }) * kNoiseStep;
  }

  // With a mean square of 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F ripple_gain(F gust) const {
    return noise == nullptr ? F(1.0f) : exp((gust - kStrength) * kStrength);
  }
};

struct WaveField {
  WaveMaps maps;
  std::array<CascadePlacement, kMaxCascades> placements;
  const Quad<float>* roughness;  // [kRoughnessEntries]
  const GerstnerWave* gerstner_waves;
  int gerstner_count;
  PlacedMask mask;
  Gusts gusts;
  CoastField coast;
  WakeField wakes;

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
                                        F octave, F weight) {
  const CascadeMaps& maps = field.maps.cascades[cascade];
  const CascadePlacement& placement = field.placements[cascade];
  const F lod = octave - placement.texel_octave;
  if (!any(lod < to_float(maps.level_count) && weight > 0.0f)) return;
  const Copies<F> copies = placement.copies(rest);
  const Vec2<F> position = placement.position_in_tile(rest);
  const F gain = placement.feels_gusts ? field.gusts.ripple_gain(field.gusts.at(rest, octave)) * weight : weight;
  const MipBlend<F> blend = mip_blend(field.maps.size, maps.level_count, lod);
  const auto copy = [&](const Vec2<F>& shift) {
    return sample_trilinear<ShapeFormat>(maps.shape, blend, position + shift) * maps.shape_step * gain;
  };
  // A lane outside a seam gets the same bits whichever way this goes, or the mesh would crack.
  Channels<F> shape = copy(copies.main_shift);
  if (copies.has_other) {
    const Channels<F> other = copy(copies.other_shift);
    const Channels<F> turned = other * copies.main_weight + shape * -copies.other_weight;
    sum.bend = add_bend(sum.bend, {turned.a, turned.c, turned.b}, copies.turning * placement.tiles_per_metre);
    shape = shape * copies.main_weight + other * copies.other_weight;
  }
  sum.offset = sum.offset + Vec3<F>{shape.a, shape.c, shape.b};
  sum.slope = sum.slope + Vec2<F>{shape.d, shape.e};
}

// The shore waves are long, so pixels take their slope from the vertices.
template <class F>
KERNEL_FN Displacement<F> sample_displacement(const WaveField& field, const Vec2<F>& rest, F spacing,
                                              const Shore<F>& shore) {
  const F octave = log2(spacing);
  Displacement<F> sum{shore.offset, shore.slope, {shore.slope.x, shore.slope.y, 0.0f, 0.0f}};
  for (int c = 0; c < field.maps.cascade_count; ++c)
    add_cascade_displacement(sum, field, c, rest, octave, field.cascade_gain(c, shore.surf));
  for (int w = 0; w < field.gerstner_count; ++w)
    add_displacement(sum, field.gerstner_waves[w], rest, spacing, field.gerstner_gain(w, shore.surf));
  if (field.mask.cells != nullptr) {
    const Weight<F> mask = field.mask.at(rest);
    const Bend<F> bend{sum.bend.x * mask.value, sum.bend.y * mask.value, sum.bend.z * mask.value,
                       sum.bend.w * mask.value};
    sum = {sum.offset * mask.value, sum.slope * mask.value, add_bend(bend, sum.offset, mask.gradient)};
  }
  const Stir<F> stir = field.wakes.at(rest, spacing);
  return {{sum.offset.x, sum.offset.y + stir.height, sum.offset.z}, sum.slope + stir.slope, sum.bend};
}

template <class F>
KERNEL_FN Displacement<F> sample_displacement(const WaveField& field, const Vec2<F>& rest, F spacing) {
  return sample_displacement(field, rest, spacing, field.coast.sample(rest, spacing));
}

// The water that has moved to `place`. Horizontal displacement is near the gradient of a potential, so these steps run
// downhill and settle even where Newton's method would leap across a fold. A lane that has arrived stays put.
template <class F>
KERNEL_FN Displacement<F> water_at(const WaveField& field, const Vec2<F>& place, float spacing) {
  constexpr float kNearEnough = 2e-4f;  // m: the spacing of floats 2 km from the anchor
  Vec2<F> rest = place;
  for (int step = 0;; ++step) {
    const Displacement<F> water = sample_displacement(field, rest, F(spacing));
    const Vec2<F> miss = rest - place + horizontal(water.offset);
    const MaskOf<F> is_off = dot(miss, miss) > square(kNearEnough);
    if (!any(is_off) || step == 200) return water;
    rest = rest - miss * select(is_off, F(step < 30 ? 0.8f : 0.4f), F(0.0f));
  }
}

}  // namespace spindrift
