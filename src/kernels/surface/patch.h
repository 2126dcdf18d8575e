// The one grid that is instanced over the sea: 16 by 16 cells, as four clusters of 8 by 8 with vertices of their own.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"

namespace spindrift {

inline constexpr int kClusterCells = 8;
inline constexpr int kClusterSide = kClusterCells + 1;
inline constexpr int kClusterVertices = kClusterSide * kClusterSide;
inline constexpr int kPatchCells = 2 * kClusterCells;
inline constexpr int kPatchClusters = 4;
inline constexpr int kPatchVertices = kPatchClusters * kClusterVertices;
inline constexpr int kPatchTriangles = kPatchClusters * kClusterTriangles;
static_assert(2 * kClusterCells * kClusterCells == kClusterTriangles);

// x, y: the corner, in metres from the anchor. z: the cell size in metres, a power of two. w: its log2, the level.
// The anchor lies on whole metres, so every grid point is an exact float, the same in each patch that shares it.
using Patch = Quad<float>;

template <class I>
struct CornerIndices {
  I a, b, c;
};

// The vertices of triangle `index` of a cluster. Two triangles make a cell; cells run row by row.
template <class I>
KERNEL_FN CornerIndices<I> cluster_triangle(I index) {
  static_assert(kClusterCells == 8);
  const I cell = index >> 1;
  const I first = cell + (cell >> 3);
  const auto is_second = (index & 1) == 1;
  return {first, first + select(is_second, I(kClusterSide + 1), I(kClusterSide)),
          first + select(is_second, I(1), I(kClusterSide + 1))};
}

// The vertices of a sea triangle, in the frame's vertex arrays.
template <class I>
KERNEL_FN CornerIndices<I> sea_triangle(I id) {
  static_assert(kClusterTriangles == 1 << 7);
  const I first_vertex = (id >> 7) * kClusterVertices;
  const CornerIndices<I> local = cluster_triangle(id & (kClusterTriangles - 1));
  return {first_vertex + local.a, first_vertex + local.b, first_vertex + local.c};
}

// The position of a patch's vertex, in cells from its corner.
template <class F>
KERNEL_FN Vec2<F> grid_point(F vertex) {
  const auto quotient = [](F value, int divisor) { return floor((value + 0.5f) * (1.0f / to_float(divisor))); };
  const F row = quotient(vertex, kClusterSide);  // counted through all four clusters
  const F cluster = quotient(row, kClusterSide);
  const F cluster_row = quotient(cluster, 2);
  return {vertex - row * to_float(kClusterSide) + (cluster - 2.0f * cluster_row) * to_float(kClusterCells),
          row - cluster * to_float(kClusterSide) + cluster_row * to_float(kClusterCells)};
}

}  // namespace spindrift
