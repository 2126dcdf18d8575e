// From any mesh to the id of the nearest triangle at each pixel.
#pragma once

#include <cstddef>
#include <optional>

#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/raster/binning.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/raster/tiles.h"
#include "kernels/raster/triangle.h"

namespace spindrift {

class Rasteriser {
 public:
  struct Capacity {
    int entries;
    int clipped_triangles;
  };

  // Lists start at a size that fits usual meshes, unless `start` says otherwise.
  explicit Rasteriser(Device& device, std::optional<Capacity> start = {}) : device_(device), capacity_(start) {}

  void draw(const Mesh& mesh, const Projection& projection);
  // Call once the device has finished. If a list overflowed, this grows it and returns false: draw again.
  [[nodiscard]] bool drew_everything();

  Buffer<int>& visibility() { return visibility_; }
  [[nodiscard]] const int* bin_starts() const { return starts_.data(); }

  // With lists of the size that they start at.
  static std::size_t bytes_needed(const PixelRect& rect, std::size_t cluster_count, bool is_gpu);

 private:
  Device& device_;
  std::optional<Capacity> capacity_;
  Buffer<BinCounters> counters_{device_};
  HostBuffer<BinCounters> counted_{device_, 1};
  Buffer<int> counts_{device_};
  Buffer<int> starts_{device_};
  Buffer<int> tile_order_{device_};
  Buffer<PixelBox<int>> cluster_boxes_{device_};
  Buffer<int> entries_{device_};
  Buffer<ClippedTriangle> clipped_triangles_{device_};
  Buffer<FragmentKey> heavy_keys_{device_};
  Buffer<int> visibility_{device_};
};

}  // namespace spindrift
