// Bloom: a sum of ever wider blurs, from a pyramid of downsampled images.
#pragma once

#include "kernels/device/kernel.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/texture/table.h"

namespace spindrift {

// An RGB image as three consecutive planes.
struct BloomLevel {
  float* planes;
  int width, height;

  [[nodiscard]] KERNEL_FN float* row(int plane, int y) const {
    return row_of(planes, plane * height + clamp(y, 0, height - 1), width);
  }

  // For a column that is less than the width past an edge of a panorama.
  template <class I>
  [[nodiscard]] KERNEL_FN I wrapped(I x) const {
    return clamp(select(x < 0, x + width, select(x >= width, x - width, x)), 0, width - 1);
  }

  // Bilinear upsampling, at a run of pixels of an image twice the size. If it `wraps`, its left and right edges meet.
  template <class F>
  [[nodiscard]] KERNEL_FN F upsampled(int plane, Items<F> at, bool wraps = false) const {
    const IntOf<F> x = columns(at);
    const IntOf<F> near = x >> 1;
    const IntOf<F> far = near + ((x & 1) << 1) - 1;
    const bool is_at_seam = wraps && any(far < 0 || far >= width);
    const auto blend = [](F nearer, F further) { return (3.0f * nearer + further) * 0.25f; };
    const auto along = [&](int y) {
      const RowPart run{row(plane, y), width, max(at.x / 2 - 1, 0)};
      return blend(gather(run, near),
                   is_at_seam ? gather(run.row, wrapped(far)) : gather(run, clamp(far, 0, width - 1)));
    };
    return blend(along(at.y / 2), along(at.y / 2 + at.y % 2 * 2 - 1));
  }
};

// Halves an image with the binomial filter [1 3 3 1] / 8 on each axis.
struct DownsampleBloom {
  BloomLevel source;
  Vec2<int> source_corner;  // in the whole image that is downsampled
  BloomLevel half;
  PixelRect rect;      // of `half`; the source covers it, with a border wherever the image has one
  bool wraps = false;  // whether the source is a whole panorama

  [[nodiscard]] KERNEL_FN Extent extent() const { return {rect.width, 3 * rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int plane = at.y / rect.height;
    const int y = rect.y + at.y % rect.height;
    const int first = 2 * (at.x + rect.x) - source_corner.x;
    const IntOf<F> centre = ((columns(at) + rect.x) << 1) - source_corner.x;
    const bool is_at_seam = wraps && any(centre < 1 || centre + 2 >= source.width);
    F sum = 0.0f;
    KERNEL_UNROLL
    for (int i = -1; i <= 2; ++i) {
      const IntOf<F> x = clamp(centre + i, 0, source.width - 1);
      KERNEL_UNROLL
      for (int j = -1; j <= 2; ++j) {
        const RowPart run{source.row(plane, 2 * y + j - source_corner.y), source.width,
                          clamp(first + (i < 1 ? -1 : 1), 0, source.width - 1)};
        sum = sum + (is_at_seam ? gather(run.row, source.wrapped(centre + i)) : gather(run, x)) *
                        (binomial_weight(i) * binomial_weight(j));
      }
    }
    store(at, half.row(plane, y) + rect.x, sum);
  }
};

template <>
inline constexpr Extent kCpuTaskItems<DownsampleBloom> = kStreamingTaskItems;

// Blends a level with the upsampled next level, which holds the wider blurs.
struct UpsampleBloom {
  BloomLevel layer, half;
  float wide_weight;
  bool wraps = false;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {layer.width, 3 * layer.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int plane = at.y / layer.height;
    const int y = at.y % layer.height;
    store(at, layer.row(plane, y),
          mix(load(at, layer.row(plane, y)), half.upsampled(plane, Items<F>{at.x, y, at.count}, wraps), wide_weight));
  }
};

}  // namespace spindrift
