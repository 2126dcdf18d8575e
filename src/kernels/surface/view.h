// The camera as kernels see it. World positions are relative to an anchor near the camera, so floats suffice.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

inline constexpr float kEarthRadius = 6.371e6f;  // m; measured: the earth's mean radius

struct View {
  Projection projection;
  Vec3f right, down, ahead;  // unit, in the world
  Vec3f eye;                 // m from the anchor, which lies at mean sea level

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> to_view(const Vec3<F>& from_eye) const {
    return {dot(from_eye, right), dot(from_eye, down), dot(from_eye, ahead)};
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> to_world(const Vec3<F>& v) const {
    return right * v.x + down * v.y + ahead * v.z;
  }

  // How far the earth's curvature lowers a place, in metres.
  template <class F>
  [[nodiscard]] KERNEL_FN F drop_at(const Vec2<F>& place) const {
    const Vec2<F> from_nadir = place - horizontal(eye);
    return dot(from_nadir, from_nadir) * (0.5f / kEarthRadius);
  }

  // To view space, from a position above mean sea level, which the earth's curvature lowers.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> to_view_curved(const Vec3<F>& position) const {
    const Vec2<F> from_nadir = horizontal(position) - horizontal(eye);
    return to_view(Vec3<F>{from_nadir.x, position.y - eye.y - drop_at(horizontal(position)), from_nadir.y});
  }

  // In pixels of the whole image. A point behind the near plane counts as on it.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> pixel_of(const Vec3<F>& in_view) const {
    const F scale = reciprocal(projection.divisor(max(in_view.z, projection.near))) * projection.scale;
    return Vec2<F>{in_view.x, in_view.y} * scale + projection.centre;
  }

  // The centre of a pixel of the whole image, as view x and y over the projection's divisor.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> film_position(const Vec2<F>& pixel) const {
    return (pixel + (Vec2f{0.5f, 0.5f} - projection.centre)) * (1.0f / projection.scale);
  }
  // The same for these pixels of the projection's rectangle.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> film_position(Items<F> at) const {
    return film_position(Vec2<F>{to_float(columns(at) + projection.rect.x), to_float(at.y + projection.rect.y)});
  }

  // Unit, in the world.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> ray_through(const Vec2<F>& film) const {
    return projection.is_perspective() ? normalized(to_world(Vec3<F>{film.x, film.y, 1.0f})) : convert<F>(ahead);
  }
};

}  // namespace spindrift
