// The sea's vertices, with continuous levels of detail (CDLOD, Strugar 2009). Toward the far edge of its level, a
// patch's odd vertices morph onto their even neighbours. Displacement depends on the rest position alone, so vertices
// that coincide at rest coincide on screen, and the mesh has no cracks.
#pragma once

#include "kernels/coast/ground_material.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/sea/filtered_slopes.h"
#include "kernels/sea/gusts.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/view.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// Cells grow with the distance from a point above the sea: the eye, for a perspective camera. Toward the horizon they
// grow faster, since each octave of distance has as many cells as the last but only half as many rows of pixels.
struct LodRule {
  Vec3f focus;        // m from the anchor
  float lod_range;    // a level ends where the weighted distance is this many of its cells
  float morph_start;  // as a fraction of the range
  float morph_end;
  float per_near_distance;  // 1/m: past that distance, the weight rises from 1 as the fourth root
  float max_weight;

  bool operator==(const LodRule&) const = default;

  template <bool IsRough = false, class F>
  [[nodiscard]] KERNEL_FN F weighted(F squared_distance) const {
    const auto root = [](F x) { return IsRough ? rough_sqrt(x) : sqrt(x); };
    const F distance = root(squared_distance);
    return distance * clamp(root(root(distance * per_near_distance)), 1.0f, max_weight);
  }

  template <bool IsRough = false, class F>
  [[nodiscard]] KERNEL_FN F weighted_distance(const Vec2<F>& rest) const {
    const Vec2<F> offset = rest - horizontal(focus);
    return weighted<IsRough>(dot(offset, offset) + square(focus.y));
  }

  // The filter is narrower than a cell, since what it removes shifts all the detail that rides on the mesh.
  template <class F>
  [[nodiscard]] KERNEL_FN F filter_width(const Vec2<F>& rest) const {
    constexpr float kWidth = 0.7f;  // of the smallest cell at this distance; fitted: to pictures with more samples
    return weighted_distance<true>(rest) * (kWidth / lod_range);
  }
};

// Five of a vertex's values share two words, since a pixel pays for each read: the mesh's smooth slope in x and z, and
// the shear, gust and foam margin of MeshValues.
using AttributeFormat = TexelFormat<12, 11>;
KERNEL_FN Channels<float> attribute_steps() { return Channels<float>{8, 8, 1, 4.5f, 4.5f} * (1 / kChannelRange); }

struct SeaVertices {
  Quad<float>* positions;                  // view space, then the height above mean sea level
  Quad<float>* attributes;                 // rest x and z, then the bits of AttributeFormat
  GradientCorrection<float>* corrections;  // null where all would be zero
  ScreenVertex* screen;
  Quad<float>* surf;      // null with no seabed
  Quad<float>* horizons;  // see HorizonAngle; null with no land
};

// The ground is meshed as the sea is. It has no horizontal displacement.
template <bool IsGround>
struct PlaceVerticesOf {
  const Patch* patches;
  int first_patch, patch_count;
  const int* outcodes;  // of each cluster, from CullClusters; null to keep them all
  LodRule detail;
  WaveField waves;
  FoamField foam;
  View view;
  SeaVertices out;         // [patch][kPatchVertices]
  GroundCover cover = {};  // for the seabed's relief, which only a camera under water can see

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kPatchVertices, patch_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int row = first_patch + at.y;
    if (outcodes != nullptr) {
      const IntOf<F> outcode = outcode_of(at, row_of(outcodes, row, kPatchClusters));
      if (!any(outcode == 0))
        return store(at, row_of(out.screen, row, kPatchVertices),
                     Quad<IntOf<F>>{0, 0, 0, outcode | int{kNeedsClipping}});
    }
    const Patch patch = patches[row];
    const Vec2f corner{patch.x, patch.y};
    const float cell = patch.z;
    const Vec2<F> grid = grid_point(to_float(columns(at)));
    const F range_fraction = detail.weighted_distance(grid * cell + corner) * (1.0f / (detail.lod_range * cell));
    const F morph = smoothstep(detail.morph_start, detail.morph_end, range_fraction);
    const Vec2<F> odd = Vec2<F>{fraction(grid.x * 0.5f), fraction(grid.y * 0.5f)} * 2.0f;
    const Vec2<F> rest = (grid - odd * morph) * cell + corner;

    const F spacing = detail.filter_width(rest);
    const ShoreSample<F> shore = waves.coast.sample(rest, spacing);
    Displacement<F> wave{};
    MeshValues<F> values{rest, spacing, {}, 0.0f, 0.0f, 0.0f, shore.surf};
    if constexpr (IsGround) {
      wave = {{0.0f, -shore.surf.depth, 0.0f}, waves.coast.ground.slope(rest, spacing), {}, 0.0f};
      if (cover.weather != nullptr) add_relief(wave, rest, spacing);
    } else {
      const Gust<F> gust = waves.gusts.at(rest, spacing);
      values.gust = gust.wind;
      wave = sample_displacement(waves, rest, spacing, shore, gust);
      values.foam_margin = foam_margin(foam, waves, values);
    }
    const Vec3<F> position =
        view.to_view_curved(Vec3<F>{rest.x + wave.offset.x, wave.offset.y, rest.y + wave.offset.z});

    store(at, row_of(out.positions, row, kPatchVertices), Quad<F>{position.x, position.y, position.z, wave.offset.y});
    const Pair<IntOf<F>> packed =
        AttributeFormat::pack(Channels<F>{wave.slope.x, wave.slope.y, wave.shear, values.gust, values.foam_margin} *
                              inverse(attribute_steps()));
    store(at, row_of(out.attributes, row, kPatchVertices),
          Quad<F>{rest.x, rest.y, float_from_bits(packed.x), float_from_bits(packed.y)});
    if (out.corrections != nullptr) store(at, row_of(out.corrections, row, kPatchVertices), wave.correction);
    if (out.surf != nullptr) store(at, row_of(out.surf, row, kPatchVertices), shore.surf.packed());
    store(at, row_of(out.screen, row, kPatchVertices), project(view.projection, position));
  }

 private:
  template <class F>
  KERNEL_FN void add_relief(Displacement<F>& ground, const Vec2<F>& rest, F spacing) const {
    constexpr float kStartDepth = -0.7f, kFullDepth = -2.0f;  // m; taste
    constexpr float kFlatWidth = 1.0f;                        // m of filter, at which none is left; taste
    constexpr float kClearance = 0.25f;                       // m under the eye, which is never buried
    const F height = ground.offset.y;
    const F strength = smoothstep(kStartDepth, kFullDepth, height) * smoothstep(kFlatWidth, 0.5f * kFlatWidth, spacing);
    if (!any(strength > 0.0f)) return;
    constexpr float kLeastWidth = 0.3f;  // m, or growth would be spikes; taste
    const F width = max(1.5f * spacing, kLeastWidth);
    const F step = 0.5f * width;
    Vec3<F> reliefs{};
    KERNEL_NO_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      const Vec2<F> place = rest + Vec2f{corner == 1 ? 1.0f : 0.0f, corner == 2 ? 1.0f : 0.0f} * step;
      const Vec2<F> from_eye = place - horizontal(view.eye);
      const F room = max(view.eye.y - kClearance - height + dot(from_eye, from_eye), 0.0f);
      reliefs = {
          reliefs.y, reliefs.z,
          min(clamp(cover.at(waves.coast.ground, place, height, width).relief, -kMaxRelief, kMaxRelief) * strength,
              room)};
    }
    ground.offset.y = height + reliefs.x;
    ground.slope = ground.slope + Vec2<F>{reliefs.y - reliefs.x, reliefs.z - reliefs.x} * reciprocal(step);
  }

  // A batch lies in at most two clusters.
  template <class F>
  static KERNEL_FN IntOf<F> outcode_of(Items<F> at, const int* of_clusters) {
    const int last = (at.x + at.count - 1) / kClusterVertices;
    return select(columns(at) < last * kClusterVertices, IntOf<F>(of_clusters[at.x / kClusterVertices]),
                  IntOf<F>(of_clusters[last]));
  }
};
using PlaceVertices = PlaceVerticesOf<false>;
using PlaceGround = PlaceVerticesOf<true>;

}  // namespace spindrift
