#define KERNEL_FN inline  // forced inlining would make this the slowest file to compile
#include "support/sanitized_kernels.h"

#include <limits>
#include <map>
#include <tuple>
#include <vector>

#include "kernels/device/kernel.h"
#include "kernels/raster/span.h"
#include "kernels/raster/tiles.h"

namespace spindrift {
namespace {

using ScalarLoop = void (*)(const void* kernel, const ItemBlock& block);

template <class K>
void run_lane_by_lane(const void* parameters, const ItemBlock& block) {
  const K& kernel = *static_cast<const K*>(parameters);
  for (int y = block.top; y < block.bottom; ++y) {
    for (int x = block.left; x < block.right; ++x) {
      if constexpr (kRunsItemByItem<K> || kRunsInBlocks<K>) {
        run_item(kernel, x);
      } else {
        kernel(Items<float>{x, y, 1});
      }
    }
  }
}

template <class W, class Plot>
void draw_spans(const ScreenTriangle<int>& triangle, const PixelBox<int>& box, const Plot& plot) {
  const TriangleSetup<W, float> setup = set_up_triangle<W>(triangle, box);
  for (int row = 0; row <= box.bottom - box.top; ++row) {
    const Edges<W> edges = setup.first + setup.step_y * row;
    const Span span = covered_span(edges, setup.step_x, box.right - box.left + 1);
    for (int x = span.first; x <= span.last; ++x)
      plot(box.left + x, box.top + row, setup.depth.inverse_depth(edges + setup.step_x * x));
  }
}

// By spans, as a GPU draws.
void draw_tile(const void* kernel, const ItemBlock& one_tile) {
  const RasterJob& job = static_cast<const RasteriseTiles*>(kernel)->raster;
  const int tile = one_tile.left;
  const PixelBox<int> pixels = job.tiles().pixels(tile);
  const PixelRect& rect = job.projection.rect;
  const auto id_at = [&](int x, int y) -> int& { return row_of(job.visibility, y - rect.y, rect.width)[x - rect.x]; };
  for (int y = pixels.top; y <= pixels.bottom; ++y)
    std::fill(&id_at(pixels.left, y), &id_at(pixels.right, y) + 1, kSkyId);
  std::vector<float> nearest(std::size_t{kTileWidth} * kTileHeight, -std::numeric_limits<float>::infinity());
  const auto draw = [&](const ScreenTriangle<int>& triangle, int id) {
    const PixelBox<int> box = bounds_of(triangle).pixels(pixels);
    if (needs_clipping(triangle) || !box.has_pixels()) return;
    const auto plot = [&](int x, int y, float inverse_depth) {
      float& old = nearest[(y - pixels.top) * kTileWidth + x - pixels.left];
      if (inverse_depth > old || (inverse_depth == old && id < id_at(x, y)))
        std::tie(old, id_at(x, y)) = std::pair(inverse_depth, id);
    };
    bounds_of(triangle).is_small() ? draw_spans<int>(triangle, box, plot)
                                   : draw_spans<std::int64_t>(triangle, box, plot);
  };
  for (int slot = job.bins.starts[tile]; slot < job.bins.end_of(tile); ++slot) {
    const int entry = job.bins.entries[slot];
    if (entry >= job.mesh.cluster_count) {
      const ClippedTriangle& clipped = job.bins.clipped_triangles[entry - job.mesh.cluster_count];
      draw(clipped.triangle, clipped.id);
      continue;
    }
    const Cluster& cluster = job.mesh.clusters[entry];
    for (int i = 0; i < cluster.triangle_count; ++i)
      draw(screen_triangle(job.mesh, cluster, job.mesh.triangles[cluster.first_triangle + i]), cluster.first_id + i);
  }
}

std::map<const KernelCode*, ScalarLoop>& scalar_loops() {
  static std::map<const KernelCode*, ScalarLoop> loops{{&kKernelCode<RasteriseTiles>, draw_tile}};
  return loops;
}

void run_scalar_block(const KernelCall& call, const ItemBlock& block) {
  scalar_loops().at(call.code)(call.parameters, block);
}

}  // namespace

template <class K>
const bool kHasScalarLoop = scalar_loops().emplace(&kKernelCode<K>, run_lane_by_lane<K>).second;

const InstructionSet& sanitized_kernels() {
  static const InstructionSet& fastest = *usable_instruction_sets().front();
  static const InstructionSet set{"UBSan", run_scalar_block, fastest.transform_columns, fastest.transform_rows};
  return set;
}

}  // namespace spindrift

// Each variable's initialiser adds the kernel's loop as the program starts.
#define COMPILE_KERNEL(...) template const bool kHasScalarLoop<__VA_ARGS__>;
#include "portable_units.inc"
