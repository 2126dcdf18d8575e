// The sea's vertices, with continuous levels of detail (CDLOD, Strugar 2009). Toward the far edge of its level, a
// patch's odd vertices morph onto their even neighbours. Displacement depends on the rest position alone, so vertices
// that coincide at rest coincide on screen, and the mesh has no cracks.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/view.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// Cells grow with the distance from a point above the sea: the eye, for a perspective camera.
struct LodRule {
  Vec3f focus;        // m from the anchor
  float lod_range;    // a level ends this many of its cells from the focus
  float morph_start;  // as a fraction of the range
  float morph_end;

  template <class F>
  [[nodiscard]] KERNEL_FN F distance(const Vec2<F>& rest) const {
    const Vec2<F> offset = rest - horizontal(focus);
    return sqrt(dot(offset, offset) + square(focus.y));
  }

  // Cells at this distance are up to twice distance / range. Filtered to that, the surface is smooth across a cell, so
  // a morphing vertex does not make it swim.
  template <class F>
  [[nodiscard]] KERNEL_FN F filter_width(const Vec2<F>& rest) const {
    return distance(rest) * (2.0f / lod_range);
  }
};

struct SeaVertices {
  Quad<float>* positions;                  // view space, then the height above mean sea level
  Quad<float>* attributes;                 // rest x and z, then the mesh's smooth slope in x and z
  GradientCorrection<float>* corrections;  // null where no weight varies
  ScreenVertex* screen;
  Quad<float>* surf;      // null with no seabed
  Quad<float>* horizons;  // see HorizonAngle; null with no land
};

// The ground is meshed as the sea is. It has no horizontal displacement.
template <bool IsGround>
struct PlaceVerticesOf {
  const Patch* patches;
  int first_patch, patch_count;
  LodRule detail;
  WaveField waves;
  View view;
  SeaVertices out;  // [patch][kPatchVertices]

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kPatchVertices, patch_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int row = first_patch + at.y;
    const Patch patch = patches[row];
    const Vec2f corner{patch.x, patch.y};
    const float cell = patch.z;
    const Vec2<F> grid = grid_point(to_float(columns(at)));
    const F range_fraction = detail.distance(grid * cell + corner) * (1.0f / (detail.lod_range * cell));
    const F morph = smoothstep(detail.morph_start, detail.morph_end, range_fraction);
    const Vec2<F> odd = Vec2<F>{fraction(grid.x * 0.5f), fraction(grid.y * 0.5f)} * 2.0f;
    const Vec2<F> rest = (grid - odd * morph) * cell + corner;

    const F spacing = detail.filter_width(rest);
    const ShoreSample<F> shore = waves.coast.sample(rest, spacing);
    Displacement<F> wave{};
    if constexpr (IsGround) {
      wave = {{0.0f, -shore.surf.depth, 0.0f}, waves.coast.ground.slope(rest, spacing), {}};
    } else {
      wave = sample_displacement(waves, rest, spacing, shore);
    }
    const Vec3<F> position =
        view.to_view_curved(Vec3<F>{rest.x + wave.offset.x, wave.offset.y, rest.y + wave.offset.z});

    store(at, row_of(out.positions, row, kPatchVertices), Quad<F>{position.x, position.y, position.z, wave.offset.y});
    store(at, row_of(out.attributes, row, kPatchVertices), Quad<F>{rest.x, rest.y, wave.slope.x, wave.slope.y});
    if (out.corrections != nullptr) store(at, row_of(out.corrections, row, kPatchVertices), wave.correction);
    if (out.surf != nullptr) store(at, row_of(out.surf, row, kPatchVertices), shore.surf.packed());
    store(at, row_of(out.screen, row, kPatchVertices), project(view.projection, position));
  }
};
using PlaceVertices = PlaceVerticesOf<false>;
using PlaceGround = PlaceVerticesOf<true>;

}  // namespace spindrift
