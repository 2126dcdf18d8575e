// The pixels that a triangle covers in one row, found without testing each. They are exactly those that Edges::cover
// would pick.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/raster/triangle.h"

namespace spindrift {

// In pixels from a box's left side.
struct Span {
  int first, last;
};

// `edges` are at the box's left side. It is at most 128 pixels wide.
template <class W>
KERNEL_FN Span covered_span(const Edges<W>& edges, const Edges<W>& step_x, int width) {
  Span span{0, width - 1};
  const auto clip_to_edge = [&](W value, W step) {
    // The floor of value / |step|. An estimate is rounded to that or one more, which an exact remainder tells apart.
    // The half keeps a horizontal edge from giving 0 / 0.
    constexpr float kFar = 130.0f;  // pixels, just past the widest box
    const W size = step < 0 ? -step : step;
    const int estimate = round_to_int(clamp((to_float(value) + 0.5f) * reciprocal(to_float(size)), -kFar, kFar));
    const int quotient = estimate - (value < size * estimate ? 1 : 0);
    span = {step > 0 ? max(span.first, -quotient) : span.first, step > 0 ? span.last : min(span.last, quotient)};
  };
  clip_to_edge(edges.a, step_x.a);
  clip_to_edge(edges.b, step_x.b);
  clip_to_edge(edges.c, step_x.c);
  return span;
}

}  // namespace spindrift
