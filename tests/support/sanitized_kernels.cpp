#define KERNEL_FN inline  // forced inlining would make this the slowest file to compile
#include "support/sanitized_kernels.h"

#include <limits>
#include <tuple>
#include <vector>

#include "kernels/raster/span.h"

namespace spindrift {
namespace {

void run_lane_by_lane(const Kernel& kernel, const ItemBlock& block) {
  std::visit(
      [&]<class K>(const K& chosen) {
        for (int y = block.top; y < block.bottom; ++y) {
          for (int x = block.left; x < block.right; ++x) {
            if constexpr (kRunsItemByItem<K> || kRunsInBlocks<K>) {
              run_item(chosen, x);
            } else {
              chosen(Items<float>{x, y, 1});
            }
          }
        }
      },
      kernel);
}

template <class W, class Plot>
void draw_spans(const ScreenTriangle<int>& triangle, const PixelBox<int>& box, const Plot& plot) {
  const TriangleSetup<W, float> setup = set_up_triangle<W>(triangle, box);
  for (int row = 0; row <= box.bottom - box.top; ++row) {
    const Edges<W> edges = setup.first + setup.step_y * row;
    const Span span = covered_span(edges, setup.step_x, box.right - box.left + 1);
    for (int x = span.first; x <= span.last; ++x)
      plot(box.left + x, box.top + row, setup.depth.nearness(edges + setup.step_x * x));
  }
}

// By spans, as a GPU draws.
void draw_tile(const RasterJob& job, int tile) {
  const PixelBox<int> pixels = job.tiles().pixels(tile);
  const PixelRect& rect = job.projection.rect;
  const auto id_at = [&](int x, int y) -> int& { return row_of(job.visibility, y - rect.y, rect.width)[x - rect.x]; };
  for (int y = pixels.top; y <= pixels.bottom; ++y)
    std::fill(&id_at(pixels.left, y), &id_at(pixels.right, y) + 1, kSkyId);
  std::vector<float> nearest(std::size_t{kTileWidth} * kTileHeight, -std::numeric_limits<float>::infinity());
  const auto draw = [&](const ScreenTriangle<int>& triangle, int id) {
    const PixelBox<int> box = bounds_of(triangle).pixels(pixels);
    if (needs_clipping(triangle) || !box.has_pixels()) return;
    const auto plot = [&](int x, int y, float nearness) {
      float& old = nearest[(y - pixels.top) * kTileWidth + x - pixels.left];
      if (nearness > old || (nearness == old && id < id_at(x, y))) std::tie(old, id_at(x, y)) = std::pair(nearness, id);
    };
    bounds_of(triangle).is_small() ? draw_spans<int>(triangle, box, plot)
                                   : draw_spans<std::int64_t>(triangle, box, plot);
  };
  for (int slot = job.bins.starts[tile]; slot < job.bins.end_of(tile); ++slot) {
    const int entry = job.bins.entries[slot];
    if (entry >= job.mesh.cluster_count) {
      const Piece& piece = job.bins.pieces[entry - job.mesh.cluster_count];
      draw(piece.triangle, piece.id);
      continue;
    }
    const Cluster& cluster = job.mesh.clusters[entry];
    for (int i = 0; i < cluster.triangle_count; ++i)
      draw(screen_triangle(job.mesh, cluster, job.mesh.triangles[cluster.first_triangle + i]), cluster.first_id + i);
  }
}

}  // namespace

const InstructionSet& sanitized_kernels() {
  static const InstructionSet& fastest = *usable_instruction_sets().front();
  static const InstructionSet set{"UBSan", run_lane_by_lane, fastest.transform_columns, fastest.transform_rows,
                                  draw_tile};
  return set;
}

}  // namespace spindrift
