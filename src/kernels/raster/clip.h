// Clips a triangle to the near plane and the guard band (Sutherland and Hodgman 1974). Few triangles come here, so it
// works in double, with explicit fused operations that round alike on every back end.
#pragma once

#include <array>
#include <cmath>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"

namespace spindrift {

inline constexpr int kClipPlanes = 5;

struct ClipPolygon {
  struct Corner {
    Vec3d view;
    int vertex;  // in the mesh, or -1 for a corner that clipping made
  };
  // Each plane adds one corner to a convex polygon. Rounding can make a sliver concave, so there is room to spare.
  static constexpr int kCapacity = 12;

  std::array<Corner, kCapacity> corners;
  int count = 0;

  KERNEL_FN void add(const Corner& corner) {
    if (count < kCapacity) corners[count++] = corner;
  }
};

// Not negative inside the plane. The guard planes lie a little outside the band that `project` tests, so a vertex
// that it let through is never clipped here.
KERNEL_FN double clip_distance(const Projection& projection, int plane, const Vec3d& view) {
  if (plane == 0) return view.z - projection.near;
  const double offset = plane <= 2 ? view.x : view.y;
  const double scale = plane % 2 == 0 ? projection.scale : -projection.scale;
  return fma(offset, scale, projection.divisor(view.z) * (kGuardBand + 1.0));
}

KERNEL_FN ClipPolygon clip_to_plane(const ClipPolygon& polygon, const Projection& projection, int plane) {
  ClipPolygon kept;
  for (int i = 0; i < polygon.count; ++i) {
    const ClipPolygon::Corner& corner = polygon.corners[i];
    const Vec3d& next = polygon.corners[i + 1 < polygon.count ? i + 1 : 0].view;
    const bool is_inside = clip_distance(projection, plane, corner.view) >= 0;
    if (is_inside) kept.add(corner);
    if (is_inside == (clip_distance(projection, plane, next) >= 0)) continue;

    // Always from the inside out, so that both triangles of an edge get the same point.
    const Vec3d& inside = is_inside ? corner.view : next;
    const Vec3d& outside = is_inside ? next : corner.view;
    const double depth = clip_distance(projection, plane, inside);
    const double t = depth / (depth - clip_distance(projection, plane, outside));
    const Vec3d edge = outside - inside;
    kept.add({{fma(edge.x, t, inside.x), fma(edge.y, t, inside.y), fma(edge.z, t, inside.z)}, -1});
  }
  return kept;
}

KERNEL_FN ScreenVertex snap_corner(const Mesh& mesh, const Projection& projection, const ClipPolygon::Corner& corner) {
  // A vertex keeps the position that its unclipped neighbours use.
  if (corner.vertex >= 0 && (mesh.screen[corner.vertex].w & kNeedsClipping) == 0) return mesh.screen[corner.vertex];
  const double to_subpixels = projection.scale / projection.divisor(corner.view.z) * kSubpixels;
  const auto snap = [&](double offset, float centre) {
    return static_cast<int>(::floor(fma(offset, to_subpixels, 0.5))) + round_to_int(centre * kSubpixels);
  };
  return {snap(corner.view.x, projection.centre.x), snap(corner.view.y, projection.centre.y),
          bits_of(projection.inverse_depth(static_cast<float>(corner.view.z))), 0};
}

// Calls `emit(ScreenTriangle<int>)` for each triangle of the clipped polygon's fan.
template <class Emit>
KERNEL_FN void clip_triangle(const Mesh& mesh, const Cluster& cluster, int triangle, const Projection& projection,
                             const Emit& emit) {
  ClipPolygon polygon;
  for (int corner = 0; corner < 3; ++corner) {
    const int vertex = cluster.first_vertex + corner_of(triangle, corner);
    polygon.add({convert<double>(xyz(mesh.positions[vertex])), vertex});
  }
  for (int plane = 0; plane < kClipPlanes; ++plane) polygon = clip_to_plane(polygon, projection, plane);
  const auto snapped = [&](int corner) { return snap_corner(mesh, projection, polygon.corners[corner]); };
  for (int i = 2; i < polygon.count; ++i) emit(ScreenTriangle<int>{snapped(0), snapped(i - 1), snapped(i)});
}

}  // namespace spindrift
