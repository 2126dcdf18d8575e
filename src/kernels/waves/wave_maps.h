// A cascade's fields as two mip maps: one that vertices sample, and one that pixels sample.
#pragma once

#include <array>

#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

// Displacement x and z, height, and coarse slopes x and z, which only size a pixel's footprint.
using ShapeFormat = TexelFormat<18, 7>;
// Slope x, slope z, stretch x, stretch z, shear.
using DetailFormat = TexelFormat<11, 11>;

struct CascadeMaps {
  Texel* shape;
  Texel* detail;
  Channels<float> shape_step;  // a channel's unit, in metres or as a slope
  Channels<float> detail_step;
  int level_count;
};

struct WaveMaps {
  std::array<CascadeMaps, kMaxCascades> cascades;
  int cascade_count;
  int size;
};

KERNEL_FN Channels<float> inverse(const Channels<float>& step) {
  return {1.0f / step.a, 1.0f / step.b, 1.0f / step.c, 1.0f / step.d, 1.0f / step.e};
}

// Fills level 0 of every map.
struct PackWaveMaps {
  const float* fields;  // [cascade][field][row][field_row_pitch]
  WaveMaps maps;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {maps.size, maps.size * maps.cascade_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int cascade = stacked.y / maps.size;
    const Items<F> at{stacked.x, stacked.y % maps.size, stacked.count};
    const auto read = [&](Field field) {
      return load(at, row_of(fields, (cascade * kFieldCount + field) * maps.size + at.y, field_row_pitch(maps.size)));
    };
    const CascadeMaps& out = maps.cascades[cascade];
    const Channels<F> shape{read(kDisplacementX), read(kDisplacementZ), read(kHeight), read(kSlopeX), read(kSlopeZ)};
    const Channels<F> detail{shape.d, shape.e, read(kStretchX), read(kStretchZ), read(kShear)};
    store_texels(at, out.shape, maps.size, ShapeFormat::pack(shape * inverse(out.shape_step)));
    store_texels(at, out.detail, maps.size, DetailFormat::pack(detail * inverse(out.detail_step)));
  }
};

// Fills one further level of every map that has it.
struct ReduceWaveMaps {
  WaveMaps maps;
  int level;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {maps.size >> level, (maps.size >> level) * maps.cascade_count};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int size = maps.size >> level;
    const CascadeMaps& cascade = maps.cascades[stacked.y / size];
    if (level >= cascade.level_count) return;
    const Items<F> at{stacked.x, stacked.y % size, stacked.count};
    reduce_texels<ShapeFormat>(at, cascade.shape, maps.size, level);
    reduce_texels<DetailFormat>(at, cascade.detail, maps.size, level);
  }
};

}  // namespace spindrift
