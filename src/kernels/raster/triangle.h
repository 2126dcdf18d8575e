// Coverage and depth of one triangle, by integer edge functions (Pineda 1988) and the top-left rule.
// Every step is exact or rounded in one defined way, so all back ends agree on every pixel.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// Pixels from first to last, both included.
template <class I>
struct PixelBox {
  I left, top, right, bottom;

  [[nodiscard]] KERNEL_FN auto has_pixels() const { return left <= right && top <= bottom; }
};

KERNEL_FN PixelBox<int> box_of(const PixelRect& rect) {
  return {rect.x, rect.y, rect.x + rect.width - 1, rect.y + rect.height - 1};
}

template <class I>
struct SubpixelBounds {
  I left, top, right, bottom;

  // The pixels of `limit` whose centres lie inside.
  [[nodiscard]] KERNEL_FN PixelBox<I> pixels(const PixelBox<int>& limit) const {
    constexpr int kHalf = kSubpixels / 2;
    return {max((left + (kHalf - 1)) >> kSubpixelBits, I(limit.left)),
            max((top + (kHalf - 1)) >> kSubpixelBits, I(limit.top)),
            min((right - kHalf) >> kSubpixelBits, I(limit.right)),
            min((bottom - kHalf) >> kSubpixelBits, I(limit.bottom))};
  }

  // Whether edge functions fit in 32 bits, up to 16 pixels past these bounds: 2 (96 + 16) 96 256^2 < 2^31.
  [[nodiscard]] KERNEL_FN auto is_small() const { return max(right - left, bottom - top) <= 96 * kSubpixels; }
};

template <class I>
KERNEL_FN SubpixelBounds<I> bounds_of(const ScreenTriangle<I>& t) {
  return {min(t.a.x, min(t.b.x, t.c.x)), min(t.a.y, min(t.b.y, t.c.y)), max(t.a.x, max(t.b.x, t.c.x)),
          max(t.a.y, max(t.b.y, t.c.y))};
}

// One value for each edge, named after the vertex opposite. A pixel is covered where none is negative.
template <class W>
struct Edges {
  W a, b, c;

  [[nodiscard]] KERNEL_FN auto cover() const { return (a | b | c) >= 0; }
  KERNEL_FN Edges operator+(const Edges& other) const { return {a + other.a, b + other.b, c + other.c}; }
  KERNEL_FN Edges operator*(int steps) const { return {a * steps, b * steps, c * steps}; }
};

template <class F>
struct DepthPlane {
  F base, per_b, per_c;

  template <class W>
  [[nodiscard]] KERNEL_FN F inverse_depth(const Edges<W>& edges) const {
    return base + exact_product(to_float(edges.b), per_b) + exact_product(to_float(edges.c), per_c);
  }
};

// W is the type of the edge functions: 32 bits for small triangles, else 64. Both give the same image.
template <class W, class F>
struct TriangleSetup {
  Edges<W> first;  // at the box's top left pixel
  Edges<W> step_x, step_y;
  DepthPlane<F> depth;
};

// A triangle of no area covers nothing: two of its edges then face apart, and at most one is top or left.
template <class W, class I>
KERNEL_FN auto set_up_triangle(const ScreenTriangle<I>& t, const PixelBox<I>& box) {
  using F = decltype(float_from_bits(t.a.z));
  const W signed_area = W(t.b.x - t.a.x) * W(t.c.y - t.a.y) - W(t.b.y - t.a.y) * W(t.c.x - t.a.x);
  const auto facing = [&](I value) { return select(signed_area < 0, W(-value), W(value)); };  // both faces are drawn
  const I centre_x = (box.left << kSubpixelBits) + kSubpixels / 2;
  const I centre_y = (box.top << kSubpixelBits) + kSubpixels / 2;

  struct Edge {
    W value, step_x, step_y, bias;
  };
  const auto edge = [&](const Quad<I>& from, const Quad<I>& to) {
    const W per_x = facing(from.y - to.y);
    const W per_y = facing(to.x - from.x);
    const W bias = select(per_x > 0 || (per_x == 0 && per_y > 0), W(0), W(1));
    return Edge{per_x * W(centre_x - from.x) + per_y * W(centre_y - from.y) - bias, per_x << kSubpixelBits,
                per_y << kSubpixelBits, bias};
  };
  const Edge a = edge(t.b, t.c);
  const Edge b = edge(t.c, t.a);
  const Edge c = edge(t.a, t.b);

  const F per_area = exact_quotient(F(1.0f), max(abs(to_float(signed_area)), 1.0f));
  DepthPlane<F> depth{float_from_bits(t.a.z), exact_product(float_from_bits(t.b.z) - float_from_bits(t.a.z), per_area),
                      exact_product(float_from_bits(t.c.z) - float_from_bits(t.a.z), per_area)};
  depth.base = depth.inverse_depth(Edges<W>{a.bias, b.bias, c.bias});  // takes the bias back out
  return TriangleSetup<W, F>{
      {a.value, b.value, c.value}, {a.step_x, b.step_x, c.step_x}, {a.step_y, b.step_y, c.step_y}, depth};
}

}  // namespace spindrift
