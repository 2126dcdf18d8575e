// One warp's share of a tile's triangles. Most of them miss every pixel's centre and the rest differ widely in size, so
// lanes are dealt work afresh at each step: triangles to cull, then to set up, then their rows, then the rows' pixels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/device/cuda/warp.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/binning.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/span.h"
#include "kernels/raster/tiles.h"
#include "kernels/raster/triangle.h"

namespace spindrift::gpu {

__device__ inline FragmentKey fragment_key(float inverse_depth, int id) {
  const int bits = bits_of(inverse_depth);
  const unsigned ordered = bits ^ (bits >> 31 | INT32_MIN);
  return static_cast<FragmentKey>(ordered) << 32 | static_cast<unsigned>(kSkyId - id);
}

__device__ inline int id_of(FragmentKey key) { return kSkyId - static_cast<int>(key); }

class WarpRasteriser {
 public:
  // In shared memory: triangles that wait for a full warp of them, numbered through the tile's entries.
  using Queue = std::array<int, std::size_t{2} * kWarpLanes>;

  // `keys` has the tile's pixels.
  __device__ WarpRasteriser(const RasterJob& job, int tile, FragmentKey* keys, Queue& queue)
      : job_(job),
        box_(job.tiles().pixels(tile)),
        entries_(job.bins.entries + job.bins.starts[tile]),
        triangle_count_((job.bins.end_of(tile) - job.bins.starts[tile]) * kClusterTriangles),
        keys_(keys),
        queue_(queue) {}

  // As number `warp` of the `warp_count` that draw this tile.
  __device__ void draw(int warp, int warp_count) const {
    const int lane = lane_number();
    int queued = 0;
    for (int first = warp * kWarpLanes; first < triangle_count_ || queued > 0;) {
      for (; first < triangle_count_ && queued < kWarpLanes; first += warp_count * kWarpLanes) {
        const ClippedTriangle clipped = fetch(first + lane);
        const bool is_seen = clipped.id != kSkyId && bounds_of(clipped.triangle).pixels(box_).has_pixels();
        const unsigned seen = __ballot_sync(kWholeWarp, is_seen);
        if (is_seen) queue_[queued + __popc(seen & ((1U << lane) - 1))] = first + lane;
        queued += __popc(seen);
      }
      if (queued == 0) return;
      __syncwarp();
      const int count = min(queued, kWarpLanes);
      queued -= count;
      const ClippedTriangle clipped = fetch(queue_[queued + min(lane, count - 1)]);
      __syncwarp();
      if (__all_sync(kWholeWarp, bounds_of(clipped.triangle).is_small())) {
        draw_triangles<int>(clipped, lane < count);
      } else {
        draw_triangles<std::int64_t>(clipped, lane < count);
      }
    }
  }

 private:
  struct SpanStart {
    DepthPlane<float> depth;
    int id;
    int pixel;
  };

  // Its id is the sky's if there is nothing to draw.
  [[nodiscard]] __device__ ClippedTriangle fetch(unsigned number) const {
    const int entry = entries_[number / kClusterTriangles];
    const auto index = static_cast<int>(number % kClusterTriangles);
    if (entry >= job_.mesh.cluster_count) {
      const ClippedTriangle clipped = job_.bins.clipped_triangles[entry - job_.mesh.cluster_count];
      return {clipped.triangle, index == 0 ? clipped.id : kSkyId};
    }
    const Cluster cluster = job_.mesh.clusters[entry];
    const int corners = job_.mesh.triangles[cluster.first_triangle + min(index, cluster.triangle_count - 1)];
    const ScreenTriangle<int> triangle = screen_triangle(job_.mesh, cluster, corners);
    return {triangle, index < cluster.triangle_count && !needs_clipping(triangle) ? cluster.first_id + index : kSkyId};
  }

  template <class W>
  __device__ void draw_triangles(const ClippedTriangle& clipped, bool is_drawn) const {
    const PixelBox<int> box = bounds_of(clipped.triangle).pixels(box_);
    const TriangleSetup<W, float> own = set_up_triangle<W>(clipped.triangle, box);
    const SpanStart corner{own.depth, clipped.id, (box.top - box_.top) * kTileWidth + box.left - box_.left};
    balance_across_lanes(is_drawn ? box.bottom - box.top + 1 : 0, [&](int owner, int row, bool is_real) {
      const Edges<W> step_x = value_in_lane(own.step_x, owner);
      const Edges<W> edges = value_in_lane(own.first, owner) + value_in_lane(own.step_y, owner) * row;
      const Span span = covered_span(edges, step_x, value_in_lane(box.right - box.left + 1, owner));
      const int length = is_real ? max(span.last - span.first + 1, 0) : 0;
      const Edges<W> first = edges + step_x * (length > 0 ? span.first : 0);
      SpanStart start = value_in_lane(corner, owner);
      start.pixel += row * kTileWidth + span.first;
      draw_spans<W>(start, {first.b, first.c}, {step_x.b, step_x.c}, length);
    });
  }

  // Of the edges, only b and c give the depth.
  template <class W>
  __device__ void draw_spans(const SpanStart& own, const Vec2<W>& first, const Vec2<W>& step, int length) const {
    balance_across_lanes(length, [&](int owner, int x, bool is_real) {
      const SpanStart start = value_in_lane(own, owner);
      const Vec2<W> edges = value_in_lane(first, owner) + value_in_lane(step, owner) * x;
      const FragmentKey key = fragment_key(start.depth.inverse_depth(Edges<W>{0, edges.x, edges.y}), start.id);
      if (is_real) atomicMax(&keys_[start.pixel + x], key);
    });
  }

  const RasterJob& job_;
  PixelBox<int> box_;
  const int* entries_;
  int triangle_count_;
  FragmentKey* keys_;
  Queue& queue_;
};

}  // namespace spindrift::gpu
