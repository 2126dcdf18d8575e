// What the rasteriser draws: any triangles, in clusters that are small on screen.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"

namespace spindrift {

inline constexpr int kClusterTriangles = 128;

// A visibility id is the kind of surface in its top bits, then the triangle's index. The lowest id wins a depth tie.
inline constexpr int kTriangleBits = 28;
inline constexpr int kSeaId = 0 << kTriangleBits;
inline constexpr int kGroundBit = 1 << kTriangleBits;
inline constexpr int kSubmergedBit = 2 << kTriangleBits;  // seen from under water
inline constexpr int kMissBit = 4 << kTriangleBits;
inline constexpr int kOpenWaterId = kMissBit | kSubmergedBit;
// These two are followed by the index of an object, and not of a triangle.
inline constexpr int kObjectId = kMissBit | kGroundBit;
inline constexpr int kSubmergedObjectId = kObjectId | 1 << (kTriangleBits - 1);
inline constexpr int kMaxObjects = 1024;
inline constexpr int kSkyId = 7 << kTriangleBits;

struct Cluster {
  int first_vertex;
  int vertex_count;  // up to 256
  int first_triangle;
  int triangle_count;  // up to kClusterTriangles
  int first_id;
};

// A triangle is three byte-sized indices, counted from its cluster's first vertex.
KERNEL_FN int pack_triangle(int a, int b, int c) { return a | b << 8 | c << 16; }
template <class I>
KERNEL_FN I corner_of(I triangle, int corner) {
  return (triangle >> (8 * corner)) & 0xFF;
}

struct Mesh {
  const Quad<float>* positions;  // view space in x, y, z
  const ScreenVertex* screen;
  const int* triangles;
  const Cluster* clusters;
  int cluster_count;
};

template <class I>
struct ScreenTriangle {
  Quad<I> a, b, c;
};

template <class I>
KERNEL_FN ScreenTriangle<I> screen_triangle(const Mesh& mesh, const Cluster& cluster, I triangle) {
  const ScreenVertex* vertices = mesh.screen + cluster.first_vertex;
  return {gather(vertices, corner_of(triangle, 0)), gather(vertices, corner_of(triangle, 1)),
          gather(vertices, corner_of(triangle, 2))};
}

template <class I>
KERNEL_FN auto needs_clipping(const ScreenTriangle<I>& t) {
  return ((t.a.w | t.b.w | t.c.w) & static_cast<int>(kNeedsClipping)) != 0;
}

}  // namespace spindrift
