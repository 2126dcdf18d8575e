// Finds the outline of sea and land against the sky, which anti-aliases the horizon of a picture with one sample.
#pragma once

#include <cstddef>

#include "host/frame/frame_state.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/skyline.h"
#include "kernels/raster/projection.h"

namespace spindrift {

class SkylineFinder {
 public:
  static std::size_t bytes_needed(const PixelRect& drawn) { return Skyline::across(drawn).count * sizeof(int); }

  explicit SkylineFinder(Device& device) : device_(device) {}

  // It has no heights if the view does not suit one.
  Skyline find(const FrameState& frame);

 private:
  Device& device_;
  Buffer<int> heights_{device_};
};

}  // namespace spindrift
