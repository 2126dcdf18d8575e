// Sorts clusters into the tiles that they touch: count, scan, fill (after Laine and Karras 2011).
// A list that overflows is counted in full but truncated; the host then grows it and draws the frame again.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/raster/clip.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/raster/triangle.h"

namespace spindrift {

inline constexpr int kTileWidth = 128;
inline constexpr int kTileHeight = 32;

struct TileGrid {
  PixelRect rect;

  [[nodiscard]] KERNEL_FN int columns() const { return (rect.width + kTileWidth - 1) / kTileWidth; }
  [[nodiscard]] KERNEL_FN int count() const { return columns() * ((rect.height + kTileHeight - 1) / kTileHeight); }

  [[nodiscard]] KERNEL_FN PixelBox<int> pixels(int tile) const {
    const int left = rect.x + tile % columns() * kTileWidth;
    const int top = rect.y + tile / columns() * kTileHeight;
    return {left, top, min(left + kTileWidth, rect.x + rect.width) - 1,
            min(top + kTileHeight, rect.y + rect.height) - 1};
  }

  template <class Visit>
  KERNEL_FN void for_each_tile(const PixelBox<int>& box, const Visit& visit) const {
    if (!box.has_pixels()) return;
    for (int y = (box.top - rect.y) / kTileHeight; y <= (box.bottom - rect.y) / kTileHeight; ++y) {
      for (int x = (box.left - rect.x) / kTileWidth; x <= (box.right - rect.x) / kTileWidth; ++x)
        visit(y * columns() + x);
    }
  }
};

// One triangle of the fan that clipping makes, with the original's id.
struct ClippedTriangle {
  ScreenTriangle<int> triangle;
  int id;
};

struct BinCounters {
  int clipped_triangles;  // needed, which may be more than fit
  int entries;            // likewise
  int heavy_tiles;
  int light_tiles;
  int tiles_begun;  // on the CPU
};

// An entry below the mesh's cluster count is a cluster; the rest index the clipped triangles.
struct Bins {
  BinCounters* counters;  // zero before CountBins
  int* counts;            // [tiles + 1], zero before CountBins and again after FillBins
  int* starts;            // [tiles + 1], the exclusive scan of `counts`
  int* tile_order;        // [tiles]
  PixelBox<int>* cluster_boxes;
  int* entries;
  int entry_capacity;
  ClippedTriangle* clipped_triangles;
  int clipped_capacity;

  [[nodiscard]] KERNEL_FN int end_of(int tile) const { return min(starts[tile + 1], entry_capacity); }
};

struct RasterJob {
  Mesh mesh;
  Projection projection;
  Bins bins;
  int* visibility;  // an id for each pixel of the projection's rectangle

  [[nodiscard]] KERNEL_FN TileGrid tiles() const { return {projection.rect}; }
  [[nodiscard]] KERNEL_FN PixelBox<int> pixels_of(const ScreenTriangle<int>& triangle) const {
    return bounds_of(triangle).pixels(box_of(projection.rect));
  }
};

// Bounds each cluster, clips what must be clipped, and counts the entries of each tile.
struct CountBins {
  RasterJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.mesh.cluster_count}; }

  KERNEL_FN void operator()(int index) const {
    const Cluster cluster = job.mesh.clusters[index];
    constexpr int kFar = 1 << 30;
    SubpixelBounds<int> bounds{kFar, kFar, -kFar, -kFar};
    int shared_codes = kOutsideAny;
    int all_codes = 0;
    for (int i = 0; i < cluster.vertex_count; ++i) {
      const ScreenVertex v = job.mesh.screen[cluster.first_vertex + i];
      shared_codes &= v.w;
      all_codes |= v.w;
      if ((v.w & kNeedsClipping) != 0) continue;
      bounds = {min(bounds.left, v.x), min(bounds.top, v.y), max(bounds.right, v.x), max(bounds.bottom, v.y)};
    }
    const PixelBox<int> box = bounds.pixels(box_of(job.projection.rect));
    job.bins.cluster_boxes[index] = box;
    count_box(box);
    if (shared_codes == 0 && (all_codes & kNeedsClipping) != 0) clip_cluster(cluster);
  }

 private:
  KERNEL_FN void count_box(const PixelBox<int>& box) const {
    job.tiles().for_each_tile(box, [&](int tile) { atomic_add(job.bins.counts + tile, 1); });
  }

  KERNEL_FN void clip_cluster(const Cluster& cluster) const {
    for (int i = 0; i < cluster.triangle_count; ++i) {
      const int triangle = job.mesh.triangles[cluster.first_triangle + i];
      const ScreenTriangle<int> unclipped = screen_triangle(job.mesh, cluster, triangle);
      if (!needs_clipping(unclipped) || (unclipped.a.w & unclipped.b.w & unclipped.c.w & kOutsideAny) != 0) continue;
      clip_triangle(job.mesh, cluster, triangle, job.projection, [&](const ScreenTriangle<int>& clipped) {
        const PixelBox<int> box = job.pixels_of(clipped);
        if (!box.has_pixels()) return;
        const int slot = atomic_add(&job.bins.counters->clipped_triangles, 1);
        if (slot >= job.bins.clipped_capacity) return;
        job.bins.clipped_triangles[slot] = {clipped, cluster.first_id + i};
        count_box(box);
      });
    }
  }
};

struct FillBins {
  RasterJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.mesh.cluster_count + job.bins.clipped_capacity}; }

  KERNEL_FN void operator()(int entry) const {
    const Bins& bins = job.bins;
    const int clipped = entry - job.mesh.cluster_count;
    if (clipped >= bins.counters->clipped_triangles) return;
    const PixelBox<int> box =
        clipped < 0 ? bins.cluster_boxes[entry] : job.pixels_of(bins.clipped_triangles[clipped].triangle);
    job.tiles().for_each_tile(box, [&](int tile) {
      const int slot = bins.starts[tile + 1] - atomic_add(bins.counts + tile, -1);
      if (slot < bins.entry_capacity) bins.entries[slot] = entry;
    });
  }
};

// A heavy tile has more entries than this, and over twice the mean. So fewer than half are heavy.
inline constexpr int kLightTileEntries = 32;

// Puts the heavy tiles, those on the horizon, first in the launch order.
struct OrderTiles {
  RasterJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.tiles().count()}; }

  KERNEL_FN void operator()(int tile) const {
    const Bins& bins = job.bins;
    const int tile_count = job.tiles().count();
    const int total = bins.starts[tile_count];
    if (tile == 0) bins.counters->entries = total;
    const bool heavy = bins.starts[tile + 1] - bins.starts[tile] > max(2 * (total / tile_count + 1), kLightTileEntries);
    const int rank = heavy ? atomic_add(&bins.counters->heavy_tiles, 1)
                           : tile_count - 1 - atomic_add(&bins.counters->light_tiles, 1);
    bins.tile_order[rank] = tile;
  }
};

}  // namespace spindrift
