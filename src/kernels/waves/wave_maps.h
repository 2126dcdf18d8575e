// A cascade's fields as two mip maps: one that vertices sample, and one that pixels sample.
#pragma once

#include <array>

#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

// Displacement x and z, height, and coarse slopes x and z, which only size a pixel's footprint.
using ShapeFormat = TexelFormat<18, 7>;

struct CascadeMaps {
  Texel* shape;
  Channels<float> shape_step;  // a channel's unit, in metres or as a slope
  float mean_rise;             // m, which the map's heights leave out, so that blends and filters keep it
  int level_count;
  // Slopes x and z; half the sum of the two stretches, and half their difference; shear. Its last level is zero.
  ByteMap detail;
  Channels<float> detail_step;
};

struct WaveMaps {
  std::array<CascadeMaps, kMaxCascades> cascades;
  int cascade_count;
  int size;
};

// One row of a cascade's field, as the inverse FFT leaves it.
template <class Float>
KERNEL_FN Float* field_row(Float* fields, int size, int cascade, Field field, int y) {
  return row_of(fields, (cascade * kFieldCount + field) * size + y, field_row_pitch(size));
}

// `read` gives the value of a field.
template <class Read>
KERNEL_FN auto detail_channels(const Read& read) {
  const auto half_x = 0.5f * read(kStretchX);
  const auto half_z = 0.5f * read(kStretchZ);
  return Channels{read(kSlopeX), read(kSlopeZ), half_x + half_z, half_x - half_z, read(kShear)};
}

// Fills one level of every map that has it: level 0 from the fields, and any other from the one before.
struct BuildWaveMaps {
  const float* fields;
  WaveMaps maps;
  int level;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {maps.size >> level, (maps.size >> level) * maps.cascade_count};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int size = maps.size >> level;
    const int cascade = stacked.y >> log2_of(size);
    const CascadeMaps& out = maps.cascades[cascade];
    const Items<F> at{stacked.x, stacked.y & (size - 1), stacked.count};
    if (level == 0) return pack(at, cascade);
    if (level >= out.level_count) return;
    reduce_texels<ShapeFormat>(at, out.shape, maps.size, level);
    if (out.detail.pairs != nullptr) out.detail.reduce(at, level, false);
  }

 private:
  template <class F>
  KERNEL_FN void pack(Items<F> at, int cascade) const {
    const CascadeMaps& out = maps.cascades[cascade];
    const auto read = [&](Items<F> row, Field field) {
      return load(row, field_row(fields, maps.size, cascade, field, row.y));
    };
    const Channels<F> shape{read(at, kDisplacementX), read(at, kDisplacementZ), read(at, kHeight) - out.mean_rise,
                            read(at, kSlopeX), read(at, kSlopeZ)};
    store_texels(at, out.shape, maps.size, ShapeFormat::pack(shape * inverse(out.shape_step)));
    if (out.detail.pairs == nullptr) return;
    out.detail.fill(at, 0, {out.detail_step},
                    [&](Items<F> row) { return detail_channels([&](Field field) { return read(row, field); }); });
  }
};

}  // namespace spindrift
