// What the pixels of the finished picture show, whether it is drawn directly or through the faces of a lens.
#pragma once

#include "kernels/film/lens.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/sea_point.h"
#include "kernels/surface/view.h"

namespace spindrift {

// The ray is exactly the pixel's own. Through a lens, its id is that of the nearest pixel of the face.
template <class F>
struct PictureRay : PixelRay<F> {
  Vec2<IntOf<F>> drawn_at;  // within the view's rectangle
  IntOf<F> index;           // of that pixel
};

template <class F>
KERNEL_FN PictureRay<F> picture_ray(const VisibleSea& sea, const FaceMap& map, const Vec2<IntOf<F>>& pixel) {
  const Projection& projection = sea.view.projection;
  const PixelRect& rect = projection.rect;
  const Vec2<F> corner{to_float(pixel.x), to_float(pixel.y)};
  Vec2<F> film = sea.view.film_position(corner);
  Vec2<F> place = corner;
  F cover = 1.0f;
  if (map.is_on()) {
    const LensRay<F> ray = map.lens.ray_through(corner + Vec2f{0.5f, 0.5f});
    film = map.film_of(ray.direction);
    place = film * projection.scale + projection.centre;
    cover = ray.cover;
  }
  const auto within = [](F coordinate, int first, int count) {
    return floor_to_int(clamp(coordinate, to_float(first), to_float(first + count - 1))) - first;
  };
  const Vec2<IntOf<F>> drawn_at{within(place.x, rect.x, rect.width), within(place.y, rect.y, rect.height)};
  const IntOf<F> index = drawn_at.y * rect.width + drawn_at.x;
  const IntOf<F> id = select(cover < 0.5f, IntOf<F>(kSkyId), gather(sea.visibility, index));
  return {{id, film, sea.view.ray_through(film)}, drawn_at, index};
}

// For items that count from the corner of `rect`, in the canvas.
template <class F>
KERNEL_FN PictureRay<F> picture_ray(const VisibleSea& sea, const FaceMap& map, const PixelRect& rect, Items<F> at) {
  return picture_ray<F>(sea, map, {columns(at) + rect.x, IntOf<F>(at.y + rect.y)});
}

// The normal and the depth along the view's axis, where the ray shows an object.
template <class F>
KERNEL_FN Quad<F> object_point(const VisibleSea& sea, const FaceMap& map, const PictureRay<F>& ray) {
  if (!any(ray.shows_object())) return {};
  const Quad<F> point = gather(sea.object_points, ray.index);
  const Vec3<F> normal = select(ray.shows_object(), xyz(point), Vec3<F>{});
  F depth = select(ray.shows_object(), point.w, F(0.0f));
  if (map.is_on()) {
    // The point was found beside the ray, so it is moved along its tangent plane, unless that is seen edge-on.
    constexpr float kGrazing = 0.1f;  // a cosine; taste
    const PixelRect& rect = sea.view.projection.rect;
    const Vec2<F> beside =
        sea.view.film_position(Vec2<F>{to_float(ray.drawn_at.x + rect.x), to_float(ray.drawn_at.y + rect.y)});
    const auto facing = [&](const Vec2<F>& film) {
      return -dot(normal, sea.view.to_world(Vec3<F>{film.x, film.y, 1.0f}));
    };
    depth = depth * max(facing(beside), kGrazing) * reciprocal(max(facing(ray.film), kGrazing));
  }
  return {normal.x, normal.y, normal.z, depth};
}

// From a depth along the view's axis to the lens's own.
template <class F>
KERNEL_FN F picture_depth(const FaceMap& map, const PixelRay<F>& ray, F depth) {
  return map.is_on() ? depth * map.lens.depth_of(map.to_camera(Vec3<F>{ray.film.x, ray.film.y, 1.0f})) : depth;
}

// The visibility buffer's ids, for a rectangle of the canvas.
struct GatherPictureIds {
  VisibleSea sea;
  FaceMap map;
  PixelRect rect;
  int* ids;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {rect.width, rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    store(at, row_of(ids, at.y, rect.width), picture_ray(sea, map, rect, at).id);
  }
};

}  // namespace spindrift
