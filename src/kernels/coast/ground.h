// The height of the seabed and the land: a plane, which may be level, or a map. Positions are metres from the anchor.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/table.h"

namespace spindrift {

inline constexpr float kBermHeight = 4.0f;  // m, toward which a plane levels off; taste

struct Ground {
  const Quad<float>* cells;  // the heights at each cell's corners, row-major; null for a plane
  int columns, rows;
  Vec2f centre, half_size;  // of the cells
  float per_margin;         // 1 over the distance past the map's edge in which it falls to the deepest
  Vec2f tilt;               // the gradient of a plane
  float level;              // of a plane, at the anchor
  float deepest;            // m, below zero

  template <class F>
  [[nodiscard]] KERNEL_FN F height(const Vec2<F>& position) const {
    if (cells == nullptr) {
      const F plane = dot(position, tilt) + level;
      return select(plane > 0.0f, plane * rsqrt(1.0f + square(plane * (1 / kBermHeight))), max(plane, deepest));
    }
    const Vec2<F> offset = position - centre;
    const TableCell<F> x = table_cell(offset.x * (0.5f / half_size.x) + 0.5f, columns + 1);
    const TableCell<F> z = table_cell(offset.y * (0.5f / half_size.y) + 0.5f, rows + 1);
    const Quad<F> corners = gather(cells, z.index * columns + x.index);
    const F mapped = mix(mix(corners.x, corners.y, x.fraction), mix(corners.z, corners.w, x.fraction), z.fraction);
    const Vec2<F> outside{max(abs(offset.x) - half_size.x, 0.0f), max(abs(offset.y) - half_size.y, 0.0f)};
    return mix(mapped, deepest, smoothstep(0.0f, 1.0f, sqrt(dot(outside, outside)) * per_margin));
  }

  // Central differences over `width`, or over a cell if that is wider, which hides the creases between cells.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> slope(const Vec2<F>& position, F width) const {
    const F step = max(0.5f * width, cells == nullptr ? 0.5f : half_size.x / to_float(columns));
    const auto difference = [&](const Vec2<F>& along) { return height(position + along) - height(position - along); };
    return Vec2<F>{difference({step, 0.0f}), difference({0.0f, step})} * (0.5f * reciprocal(step));
  }
};

}  // namespace spindrift
