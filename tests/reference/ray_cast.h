// What a pixel's ray meets, in double precision, with no snapping, clipping or edge functions (Moeller and Trumbore
// 1997).
#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "support/meshes.h"

namespace spindrift::reference {

struct Hit {
  double depth;
  double margin;  // pixels from the nearest edge's line: negative outside the triangle
};

inline Hit cast_ray(const TriangleList& list, int id, int x, int y) {
  const Projection& projection = list.projection;
  const Vec3d ray{(x + 0.5 - projection.centre.x) / projection.scale,
                  (y + 0.5 - projection.centre.y) / projection.scale, 1};
  const auto corner = [&](int i) { return convert<double>(xyz(list.positions[list.triangles[id][i % 3]])); };
  const Vec3d normal = cross(corner(1) - corner(0), corner(2) - corner(0));
  Hit hit{dot(normal, corner(0)) / dot(normal, ray), std::numeric_limits<double>::infinity()};
  for (int i = 0; i < 3; ++i) {
    const Vec3d plane = cross(corner(i), corner(i + 1));  // through the eye and the edge
    const double inward = std::copysign(projection.scale, dot(plane, corner(i + 2))) / std::hypot(plane.x, plane.y);
    hit.margin = std::min(hit.margin, dot(plane, ray) * inward);
  }
  return hit;
}

// Whether two rasterisers may differ on a pixel: it lies on an edge of one of their triangles, on the near plane, or
// where both triangles are equally deep.
inline bool is_a_close_call(const TriangleList& list, int pixel, int first_id, int second_id) {
  constexpr double kEdge = 2.0 / kSubpixels;  // pixels: a snap of the vertices, and another where they are clipped
  const int x = pixel % list.projection.rect.width;
  const int y = pixel / list.projection.rect.width;
  // A snap moves a triangle's depth by up to this much.
  const auto depth_slack = [&](int id) {
    const double depth = cast_ray(list, id, x, y).depth;
    return 1e-6 * depth + kEdge * depth *
                              (std::abs(depth / cast_ray(list, id, x + 1, y).depth - 1) +
                               std::abs(depth / cast_ray(list, id, x, y + 1).depth - 1));
  };
  for (const int id : {first_id, second_id}) {
    if (id == kSkyId) continue;
    const Hit hit = cast_ray(list, id, x, y);
    if (std::abs(hit.margin) < kEdge || std::abs(hit.depth - list.projection.near) < depth_slack(id)) return true;
  }
  if (first_id == kSkyId || second_id == kSkyId) return false;
  const Hit first = cast_ray(list, first_id, x, y);
  const Hit second = cast_ray(list, second_id, x, y);
  return first.margin > 0 && second.margin > 0 &&
         std::abs(first.depth - second.depth) < depth_slack(first_id) + depth_slack(second_id);
}

inline int nearest_triangle(const TriangleList& list, int pixel) {
  int nearest = kSkyId;
  double least_depth = std::numeric_limits<double>::infinity();
  for (int id = 0; id < std::ssize(list.triangles); ++id) {
    const Hit hit = cast_ray(list, id, pixel % list.projection.rect.width, pixel / list.projection.rect.width);
    if (hit.margin < 0 || hit.depth < list.projection.near || hit.depth >= least_depth) continue;
    nearest = id;
    least_depth = hit.depth;
  }
  return nearest;
}

}  // namespace spindrift::reference
