// Rasterises one tile: triangles are set up a batch at a time, then drawn a run of pixels at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "kernels/device/cpu/simd_lanes.h"
#include "kernels/device/cpu/simd_memory.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/binning.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/raster/triangle.h"

namespace spindrift::SPINDRIFT_ISA {

// Calls `plot(x, y, inverse_depth)` for each covered pixel of `box`.
template <class W, class Plot>
KERNEL_FN void scan_triangle(const ScreenTriangle<int>& triangle, const PixelBox<int>& box, const Plot& plot) {
  const TriangleSetup<W, float> setup = set_up_triangle<W>(triangle, box);
  Edges<W> row = setup.first;
  for (int y = box.top; y <= box.bottom; ++y, row = row + setup.step_y) {
    Edges<W> edges = row;
    for (int x = box.left; x <= box.right; ++x, edges = edges + setup.step_x) {
      if (edges.cover()) plot(x, y, setup.depth.inverse_depth(edges));
    }
  }
}

template <class Plot>
KERNEL_FN void draw_triangle(const ScreenTriangle<int>& triangle, const PixelBox<int>& tile, const Plot& plot) {
  const SubpixelBounds<int> bounds = bounds_of(triangle);
  const PixelBox<int> box = bounds.pixels(tile);
  if (!box.has_pixels()) return;
  if (bounds.is_small()) {
    scan_triangle<int>(triangle, box, plot);
  } else {
    scan_triangle<std::int64_t>(triangle, box, plot);
  }
}

class TileRasteriser {
 public:
  KERNEL_FN TileRasteriser(const RasterJob& job, int tile) : job_(job), tile_(tile), box_(job.tiles().pixels(tile)) {}

  KERNEL_FN void draw() {
    for (int i = 0; i < kPitch * kTileHeight; i += kLanes) {
      write_unaligned(&inverse_depth_[i], Floats(-std::numeric_limits<float>::infinity()));
      write_unaligned(&ids_[i], Ints(kSkyId));
    }
    for (int slot = job_.bins.starts[tile_]; slot < job_.bins.end_of(tile_); ++slot) {
      const int entry = job_.bins.entries[slot];
      if (entry < job_.mesh.cluster_count) {
        draw_cluster(job_.mesh.clusters[entry]);
      } else {
        const ClippedTriangle& clipped = job_.bins.clipped_triangles[entry - job_.mesh.cluster_count];
        draw_pixel_by_pixel(clipped.triangle, clipped.id);
      }
    }
    const PixelRect& rect = job_.projection.rect;
    for (int y = box_.top; y <= box_.bottom; ++y) {
      std::memcpy(row_of(job_.visibility, y - rect.y, rect.width) + (box_.left - rect.x), &ids_[index_of(box_.left, y)],
                  sizeof(int) * (box_.right - box_.left + 1));
    }
  }

 private:
  // A run may start at a row's last pixel, and spills into the padding.
  static constexpr int kPitch = kTileWidth + kLanes;

  template <class I>
  [[nodiscard]] KERNEL_FN I index_of(I x, I y) const {
    return (y - box_.top) * kPitch + (x - box_.left);
  }

  template <class F>
  static KERNEL_FN MaskOf<F> wins(F inverse_depth, IntOf<F> id, F old_inverse_depth, IntOf<F> old_id) {
    return inverse_depth > old_inverse_depth || (inverse_depth == old_inverse_depth && id < old_id);
  }

  KERNEL_FN void draw_pixel_by_pixel(const ScreenTriangle<int>& triangle, int id) {
    draw_triangle(triangle, box_, [&](int x, int y, float inverse_depth) {
      const int index = index_of(x, y);
      if (!wins(inverse_depth, id, inverse_depth_[index], ids_[index])) return;
      inverse_depth_[index] = inverse_depth;
      ids_[index] = id;
    });
  }

  KERNEL_FN void draw_cluster(const Cluster& cluster) {
    const int* triangles = job_.mesh.triangles + cluster.first_triangle;
    for (int first = 0; first < cluster.triangle_count; first += kLanes) {
      const Items<Floats> at{first, 0, spindrift::min(kLanes, cluster.triangle_count - first)};
      const ScreenTriangle<Ints> batch = screen_triangle(job_.mesh, cluster, load(at, triangles));
      const SubpixelBounds<Ints> bounds = bounds_of(batch);
      const PixelBox<Ints> box = bounds.pixels(box_);
      const Mask seen = box.has_pixels() && !needs_clipping(batch) && lane_numbers() < at.count;
      const Mask small = seen && bounds.is_small();
      if (any(small)) draw_small(set_up_triangle<Ints>(batch, box), box, small, cluster.first_id + first);

      const Mask large = seen && !small;
      if (!any(large)) continue;
      const Spilled<Ints> is_large(select(large, Ints(1), Ints(0)));
      for (int lane = 0; lane < kLanes; ++lane) {
        if (is_large[lane] != 0)
          draw_pixel_by_pixel(screen_triangle(job_.mesh, cluster, triangles[first + lane]),
                              cluster.first_id + first + lane);
      }
    }
  }

  KERNEL_FN void draw_small(const TriangleSetup<Ints, Floats>& setups, const PixelBox<Ints>& boxes, Mask drawn,
                            int first_id) {
    const Spilled<Ints> is_drawn(select(drawn, Ints(1), Ints(0)));
    std::array<int, kLanes> lanes;
    int count = 0;
    for (int lane = 0; lane < kLanes; ++lane) {  // with no branch to mispredict
      lanes[count] = lane;
      count += is_drawn[lane];
    }

    const Spilled<Ints> starts(index_of(boxes.left, boxes.top));
    const Spilled<Ints> widths(boxes.right - boxes.left + 1);
    const Spilled<Ints> heights(boxes.bottom - boxes.top + 1);
    for (int i = 0; i < count; ++i) {
      const int lane = lanes[i];
      const auto of_lane = [&](const Edges<Ints>& e) {
        return Edges<Ints>{e.a.raw[lane], e.b.raw[lane], e.c.raw[lane]};
      };
      const Edges<Ints> step_x = of_lane(setups.step_x);
      const Edges<Ints> step_y = of_lane(setups.step_y);
      const DepthPlane<Floats> depth{setups.depth.base.raw[lane], setups.depth.per_b.raw[lane],
                                     setups.depth.per_c.raw[lane]};
      for (int x = 0; x < widths[lane]; x += kLanes) {
        const Ints offsets = lane_numbers() + x;
        Edges<Ints> edges =
            of_lane(setups.first) + Edges<Ints>{step_x.a * offsets, step_x.b * offsets, step_x.c * offsets};
        for (int y = 0; y < heights[lane]; ++y, edges = edges + step_y) {
          draw_run(starts[lane] + y * kPitch + x, edges.cover(), depth.inverse_depth(edges), first_id + lane);
        }
      }
    }
  }

  KERNEL_FN void draw_run(int index, Mask covered, Floats inverse_depth, Ints id) {
    const auto old_inverse_depth = read_unaligned<Floats>(&inverse_depth_[index]);
    const auto old_id = read_unaligned<Ints>(&ids_[index]);
    const Mask won = covered && wins(inverse_depth, id, old_inverse_depth, old_id);
    write_unaligned(&inverse_depth_[index], select(won, inverse_depth, old_inverse_depth));
    write_unaligned(&ids_[index], select(won, id, old_id));
  }

  const RasterJob& job_;
  int tile_;
  PixelBox<int> box_;
  alignas(64) std::array<float, std::size_t{kPitch} * kTileHeight> inverse_depth_;
  alignas(64) std::array<int, std::size_t{kPitch} * kTileHeight> ids_;
};

}  // namespace spindrift::SPINDRIFT_ISA
