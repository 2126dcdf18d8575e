// The second-order rise of the water under a group of waves, which linear choppy waves lack. For a narrow band it is
// (D . grad h - h div D) / 2: one wave of amplitude a then rises by k a^2 / 2, and has Stokes' profile.
#pragma once

#include <array>

#include "kernels/math/lanes.h"
#include "kernels/texture/mip_map.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

// From the linear fields. Given their rates of change too, it finds that of the rise.
struct FindRise {
  const float* fields;
  const float* rates;  // or null
  int size;
  int cascade_count;
  float* rise;  // [cascade][size][size]

  [[nodiscard]] KERNEL_FN Extent extent() const { return {size, size * cascade_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const auto product = [&](const float* vertical, const float* level) {
      const auto read = [&](const float* from, Field field) {
        return load(at, field_row(from, size, at.y >> log2_of(size), field, at.y & (size - 1)));
      };
      return read(level, kDisplacementX) * read(vertical, kSlopeX) +
             read(level, kDisplacementZ) * read(vertical, kSlopeZ) -
             read(vertical, kHeight) * (read(level, kStretchX) + read(level, kStretchZ));
    };
    store(at, row_of(rise, at.y, size),
          0.5f * (rates == nullptr ? product(fields, fields) : product(fields, rates) + product(rates, fields)));
  }
};

// Adds the rise to the height, and its central differences to the slopes. It varies over groups, and not over waves.
struct AddRise {
  const float* rise;
  int size;
  int cascade_count;
  std::array<float, kMaxCascades> texel_sizes;  // m
  float* fields;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {size, size * cascade_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int cascade = at.y >> log2_of(size);
    const auto row = [&](int down) { return row_of(rise, cascade * size + ((at.y + down) & (size - 1)), size); };
    const auto beside = [&](int right) {
      const bool is_inside = at.x + right >= 0 && at.x + at.count + right <= size;
      return is_inside ? load(at, row(0) + right) : gather(row(0), (columns(at) + right) & (size - 1));
    };
    const auto add = [&](Field field, F value) {
      float* out = field_row(fields, size, cascade, field, at.y & (size - 1));
      store(at, out, load(at, out) + value);
    };
    const float per_span = 0.5f / texel_sizes[cascade];
    add(kHeight, load(at, row(0)));
    add(kSlopeX, (beside(1) - beside(-1)) * per_span);
    add(kSlopeZ, (load(at, row(1)) - load(at, row(-1))) * per_span);
  }
};

}  // namespace spindrift
