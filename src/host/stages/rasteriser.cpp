#include "host/stages/rasteriser.h"

#include <cstddef>

#include "host/frame/rectangles.h"
#include "kernels/raster/binning.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/raster/tiles.h"
#include "kernels/raster/triangle.h"

namespace spindrift {
namespace {

// The sizes that lists start at.
constexpr int kEntriesPerClusterOrTile = 4;
constexpr int kFirstClippedTriangles = 1024;

}  // namespace

std::size_t Rasteriser::bytes_needed(const PixelRect& rect, std::size_t cluster_count, bool is_gpu) {
  const TileGrid tiles{rect};
  const std::size_t words =
      area_of(rect) + std::size_t{3} * (tiles.count() + 1) + kEntriesPerClusterOrTile * (cluster_count + tiles.count());
  return words * sizeof(int) + cluster_count * sizeof(PixelBox<int>) +
         kFirstClippedTriangles * sizeof(ClippedTriangle) + 2 * sizeof(BinCounters) +
         (is_gpu ? RasteriseTiles::heavy_key_count(tiles) * sizeof(FragmentKey) : 0);
}

void Rasteriser::draw(const Mesh& mesh, const Projection& projection) {
  const int tile_count = TileGrid{projection.rect}.count();
  if (!capacity_) capacity_ = {kEntriesPerClusterOrTile * (mesh.cluster_count + tile_count), kFirstClippedTriangles};
  counters_.fill_with_zeros(1);
  counts_.fill_with_zeros(tile_count + 1);
  starts_.resize(tile_count + 1);
  tile_order_.resize(tile_count);
  cluster_boxes_.resize(mesh.cluster_count);
  entries_.resize(capacity_->entries);
  clipped_triangles_.resize(capacity_->clipped_triangles);
  visibility_.resize(area_of(projection.rect));

  if (const std::size_t keys = RasteriseTiles::heavy_key_count({projection.rect});
      device_.is_gpu() && keys > heavy_keys_.size())
    heavy_keys_.fill_with_zeros(keys);
  const Bins bins{counters_.data(),
                  counts_.data(),
                  starts_.data(),
                  tile_order_.data(),
                  cluster_boxes_.data(),
                  entries_.data(),
                  capacity_->entries,
                  clipped_triangles_.data(),
                  capacity_->clipped_triangles};
  const RasterJob job{mesh, projection, bins, visibility_.data()};
  device_.run(CountBins{job});
  device_.exclusive_scan(counts_.data(), starts_.data(), tile_count + 1);
  device_.run(FillBins{job});
  device_.run(OrderTiles{job});
  device_.download(counted_.data(), counters_.data(), counters_.bytes());
  device_.run(RasteriseTiles{job, heavy_keys_.data()});
}

bool Rasteriser::drew_everything() {
  const auto fits = [](int needed, int& capacity) {
    if (needed <= capacity) return true;
    capacity = needed + needed / 2;
    return false;
  };
  const bool entries_fit = fits(counted_.data()->entries, capacity_->entries);
  return fits(counted_.data()->clipped_triangles, capacity_->clipped_triangles) && entries_fit;
}

}  // namespace spindrift
