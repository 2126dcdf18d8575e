#include "host/render/rasteriser.h"

namespace spindrift {

Rasteriser::Rasteriser(Device& device, std::optional<Capacity> start)
    : device_(device),
      capacity_(start),
      counters_(device),
      counted_(device, 1),
      counts_(device),
      starts_(device),
      tile_order_(device),
      cluster_boxes_(device),
      entries_(device),
      pieces_(device),
      visibility_(device) {}

void Rasteriser::draw(const Mesh& mesh, const Projection& projection) {
  const int tile_count = TileGrid{projection.rect}.count();
  if (!capacity_) capacity_ = {4 * (mesh.cluster_count + tile_count), 1024};
  counters_.fill_with_zeros(1);
  counts_.fill_with_zeros(tile_count + 1);
  starts_.resize(tile_count + 1);
  tile_order_.resize(tile_count);
  cluster_boxes_.resize(mesh.cluster_count);
  entries_.resize(capacity_->entries);
  pieces_.resize(capacity_->pieces);
  visibility_.resize(static_cast<std::size_t>(projection.rect.width) * projection.rect.height);

  const Bins bins{counters_.data(), counts_.data(),     starts_.data(), tile_order_.data(), cluster_boxes_.data(),
                  entries_.data(),  capacity_->entries, pieces_.data(), capacity_->pieces};
  const RasterJob job{mesh, projection, bins, visibility_.data()};
  device_.run(CountBins{job});
  device_.exclusive_scan(counts_.data(), starts_.data(), tile_count + 1);
  device_.run(FillBins{job});
  device_.run(OrderTiles{job});
  device_.download(counted_.data(), counters_.data(), counters_.bytes());
  device_.rasterise_tiles(job);
}

bool Rasteriser::drew_everything() {
  const auto fits = [](int needed, int& capacity) {
    if (needed <= capacity) return true;
    capacity = needed + needed / 2;
    return false;
  };
  const bool entries_fit = fits(counted_.data()->entries, capacity_->entries);
  return fits(counted_.data()->pieces, capacity_->pieces) && entries_fit;
}

}  // namespace spindrift
