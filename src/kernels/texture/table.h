// Look-up tables of three-channel values, interpolated linearly and clamped at their edges.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

template <class F>
struct TableCell {
  IntOf<F> index;  // of the entry before the point
  F fraction;      // the weight of the entry after it
};

// `position` runs from 0 at the first of `size` entries to 1 at the last.
template <class F>
KERNEL_FN TableCell<F> table_cell(F position, int size) {
  const F scaled = saturate(position) * to_float(size - 1);
  const F first = min(floor(scaled), to_float(size - 2));
  return {to_int(first), scaled - first};
}

template <class F>
KERNEL_FN Vec3<F> look_up(const Quad<float>* table, const TableCell<F>& cell) {
  const auto [before, after] = gather_two(table, cell.index, 1);
  return mix(xyz(before), xyz(after), cell.fraction);
}

template <class F>
KERNEL_FN Vec3<F> look_up(const Quad<float>* table, int width, const TableCell<F>& column, const TableCell<F>& row) {
  const TableCell<F> corner{row.index * width + column.index, column.fraction};
  return mix(look_up(table, corner), look_up(table + width, corner), row.fraction);
}

template <class F>
KERNEL_FN Quad<F> mix(const Quad<F>& a, const Quad<F>& b, F t) {
  return {mix(a.x, b.x, t), mix(a.y, b.y, t), mix(a.z, b.z, t), mix(a.w, b.w, t)};
}

}  // namespace spindrift
