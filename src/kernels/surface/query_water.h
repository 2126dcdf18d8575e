// The water under floating objects, and at the camera.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// The samples under one float, along and across it.
inline constexpr int kPlaneRows = 7, kPlaneColumns = 5, kPlaneSamples = kPlaneRows * kPlaneColumns;

struct FloatOutline {
  Vec2f centre;         // m from the anchor
  Vec2f along, across;  // m between samples
  float filter_width;   // m
  int object;
};

struct SampleUnderFloats {
  WaveField waves;  // with no wakes
  WakeField wakes;
  const FloatOutline* floats;
  int float_count;
  Quad<float>* offsets;  // [float][row][column]

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kPlaneSamples, float_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const FloatOutline outline = floats[at.y];
    const F row = floor((to_float(columns(at)) + 0.5f) * (1.0f / kPlaneColumns));
    const F column = to_float(columns(at)) - row * to_float(kPlaneColumns);
    const Vec2<F> rest = outline.along * (row - to_float(kPlaneRows / 2)) +
                         outline.across * (column - to_float(kPlaneColumns / 2)) + outline.centre;
    Vec3<F> offset = sample_displacement(waves, rest, F(outline.filter_width)).offset;
    // An object does not ride its own wake.
    offset.y = offset.y + wakes.at(rest, F(outline.filter_width), outline.object).height;
    store(at, row_of(offsets, at.y, kPlaneSamples), as_quad(offset));
  }
};

// At the anchor.
struct FindWaterLevel {
  WaveField waves;
  Quad<float>* level;  // its height, and its slope in x and z

  [[nodiscard]] static KERNEL_FN Extent extent() { return {1}; }

  KERNEL_FN void operator()(int /*item*/) const {
    constexpr float kFilterWidth = 0.02f;  // m, about that of a lens; taste
    const Displacement<float> water = displacement_at_position(waves, Vec2f{}, kFilterWidth);
    *level = {water.offset.y, water.slope.x, water.slope.y, 0};
  }
};

}  // namespace spindrift
