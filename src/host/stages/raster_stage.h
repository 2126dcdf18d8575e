// The visibility buffer: the nearest triangle of the sea or the ground at each pixel.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/stages/rasteriser.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

class RasterStage : public Stage {
 public:
  static constexpr std::string_view kName = "raster";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  explicit RasterStage(Device& device) : device_(device) {}

  void run(FrameState& frame) override;
  bool grow_lists_that_overflowed() override { return !rasteriser_.drew_everything(); }

  Buffer<int>& visibility() { return rasteriser_.visibility(); }
  // Of the last sample.
  [[nodiscard]] const VisibleSea& visible_sea() const { return visible_sea_; }

 private:
  Device& device_;
  Rasteriser rasteriser_{device_};
  VisibleSea visible_sea_{};
};

}  // namespace spindrift
