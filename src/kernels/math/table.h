// Look-up tables of three-channel values, interpolated linearly and clamped at their edges.
#pragma once

#include "kernels/math/vector.h"

namespace spindrift {

template <class F>
struct TableCell {
  IntOf<F> index;  // of the entry before the point
  F share;         // of the entry after it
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
  return mix(xyz(before), xyz(after), cell.share);
}

template <class F>
KERNEL_FN Vec3<F> look_up(const Quad<float>* table, int width, const TableCell<F>& column, const TableCell<F>& row) {
  const TableCell<F> corner{row.index * width + column.index, column.share};
  return mix(look_up(table, corner), look_up(table + width, corner), row.share);
}

template <class F>
KERNEL_FN Quad<F> mix(const Quad<F>& a, const Quad<F>& b, F share) {
  return {mix(a.x, b.x, share), mix(a.y, b.y, share), mix(a.z, b.z, share), mix(a.w, b.w, share)};
}

}  // namespace spindrift
