// A grey image that scales the waves' amplitude by position.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/table.h"

namespace spindrift {

// A factor on waves, and its gradient over rest position.
template <class F>
struct Weight {
  F value;
  Vec2<F> gradient;
};

struct PlacedMask {
  const Quad<float>* cells;  // the levels at each cell's four corners, row-major; null for no mask
  int columns, rows;         // of cells, which lie between the image's pixels
  Vec2f centre;              // m from the anchor
  Vec2f per_size;            // 1/m

  template <class F>
  [[nodiscard]] KERNEL_FN Weight<F> at(const Vec2<F>& rest) const {
    const Axis<F> x = axis((rest.x - centre.x) * per_size.x, columns, per_size.x);
    const Axis<F> z = axis((rest.y - centre.y) * per_size.y, rows, per_size.y);
    const Quad<F> corners = gather(cells, z.cell.index * columns + x.cell.index);
    const F north = mix(corners.x, corners.y, x.cell.fraction);
    const F south = mix(corners.z, corners.w, x.cell.fraction);
    const F deficit = mix(north, south, z.cell.fraction) - 1.0f;
    const Vec2<F> gradient{mix(corners.y - corners.x, corners.w - corners.z, z.cell.fraction) * x.cells_per_metre,
                           (south - north) * z.cells_per_metre};
    const F fade = x.fade * z.fade;
    return {1.0f + deficit * fade,
            gradient * fade + Vec2<F>{x.fade_per_metre * z.fade, x.fade * z.fade_per_metre} * deficit};
  }

 private:
  template <class F>
  struct Axis {
    TableCell<F> cell;
    F cells_per_metre;
    F fade;  // 1 inside the image, falling to 0 just outside, so that its edge makes no step
    F fade_per_metre;
  };

  // `offset` is from the centre, in sizes of the image.
  template <class F>
  static KERNEL_FN Axis<F> axis(F offset, int cell_count, float sizes_per_metre) {
    constexpr float kFadeRate = 20;  // per size of the image; taste
    const float pixels = to_float(cell_count + 1);
    const F position = offset * (pixels / to_float(cell_count)) + 0.5f;
    const F t = saturate((0.5f - abs(offset)) * kFadeRate + 1.0f);
    return {table_cell(position, cell_count + 1),
            select(abs(position - 0.5f) < 0.5f, F(pixels * sizes_per_metre), F(0.0f)), t * t * (3.0f - 2.0f * t),
            t * (1.0f - t) * select(offset < 0.0f, F(1.0f), F(-1.0f)) * (6 * kFadeRate * sizes_per_metre)};
  }
};

}  // namespace spindrift
