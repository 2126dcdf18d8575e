// A frame's pixels, with an array for each kind.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "host/api/gpu_heap.h"
#include "host/frame/pass.h"
#include "host/scene/scene.h"
#include "kernels/device/device.h"
#include "kernels/film/output_image.h"
#include "spindrift/array.h"

namespace spindrift {

struct FrameArrays {
  std::shared_ptr<GpuHeap> heap;  // null if they are on the host
  PixelLayout layout;             // of the pass that they came from
  Array<std::uint8_t> rgb, alpha;
  Array<float> linear, linear_alpha;
  std::array<Array<float>, kAovCount> passes;

  // Copies a band from the device's memory, and makes the arrays if it is the first. The pass must have eight bits too.
  // Only the linear arrays have the overscan.
  void take(Device& device, const Pass& band, std::uint8_t* pixels, const SceneDescription::Output& output);

  // Itself, unless it is on a GPU.
  [[nodiscard]] FrameArrays on_host() const;
};

}  // namespace spindrift
