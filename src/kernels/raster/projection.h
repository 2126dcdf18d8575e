// From view space (x right, y down, z ahead, in metres) to snapped positions in the whole image.
#pragma once

#include <cstdint>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;
// Pixels from the principal point past which a triangle is clipped. It keeps snapped coordinates within 24 bits.
inline constexpr float kGuardBand = 24576.0f;

struct PixelRect {
  int x, y, width, height;
};

enum class ProjectionType : std::uint8_t { kOrthographic, kPerspective };

struct Projection {
  ProjectionType type;
  float scale;     // the focal length in pixels, or pixels per metre if orthographic
  Vec2f centre;    // the principal point, in pixels
  float near;      // m
  PixelRect rect;  // the part of the image that is drawn

  [[nodiscard]] KERNEL_FN bool is_perspective() const { return type == ProjectionType::kPerspective; }

  template <class T>
  [[nodiscard]] KERNEL_FN T divisor(T depth) const {
    return is_perspective() ? depth : T(1.0f);
  }
  // 1 / depth, or -depth if orthographic: it grows toward the eye, and is linear across a triangle on screen.
  template <class F>
  [[nodiscard]] KERNEL_FN F inverse_depth(F depth) const {
    return is_perspective() ? exact_quotient(F(1.0f), depth) : 0.0f - depth;
  }
};

// Where a vertex lies. A triangle whose vertices share an "outside" bit is not seen.
enum Outcode : int {
  kOutsideLeft = 1,
  kOutsideRight = 2,
  kOutsideTop = 4,
  kOutsideBottom = 8,
  kOutsideNear = 16,
  kCulled = 32,  // set with kNeedsClipping, since only those triangles are tested one by one
  kOutsideAny = 63,
  kNeedsClipping = 64,  // before the near plane or past the guard band: it has no snapped position
};

// x and y in sub-pixels, the bits of the inverse depth, and the outcode.
using ScreenVertex = Quad<int>;

template <class F>
KERNEL_FN Quad<IntOf<F>> project(const Projection& projection, const Vec3<F>& view) {
  using I = IntOf<F>;
  const F w = projection.divisor(view.z);
  const Vec2<F> scaled{view.x * projection.scale, view.y * projection.scale};
  const MaskOf<F> too_near = view.z < projection.near;
  const MaskOf<F> clipped = too_near || max(abs(scaled.x), abs(scaled.y)) > w * kGuardBand;

  const PixelRect& rect = projection.rect;
  const Vec2f corner = Vec2f{to_float(rect.x), to_float(rect.y)} - projection.centre;
  const auto bit = [](MaskOf<F> mask, Outcode code) { return select(mask, I(static_cast<int>(code)), I(0)); };
  const I outcode = bit(scaled.x < w * corner.x, kOutsideLeft) |
                    bit(scaled.x > w * (corner.x + to_float(rect.width)), kOutsideRight) |
                    bit(scaled.y < w * corner.y, kOutsideTop) |
                    bit(scaled.y > w * (corner.y + to_float(rect.height)), kOutsideBottom) |
                    bit(too_near, kOutsideNear) | bit(clipped, kNeedsClipping);

  const F inverse_depth = projection.inverse_depth(select(clipped, F(1.0f), view.z));
  const F to_subpixels = select(clipped, F(0.0f), projection.divisor(inverse_depth) * to_float(kSubpixels));
  return {round_to_int(scaled.x * to_subpixels) + round_to_int(projection.centre.x * kSubpixels),
          round_to_int(scaled.y * to_subpixels) + round_to_int(projection.centre.y * kSubpixels),
          bits_of(inverse_depth), outcode};
}

}  // namespace spindrift
