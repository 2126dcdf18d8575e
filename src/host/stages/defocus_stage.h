// Depth of field: blurs the film by what the samples have left of the lens's aperture.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/film.h"

namespace spindrift {

class DefocusStage : public Stage {
 public:
  static constexpr std::string_view kName = "shade";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  explicit DefocusStage(Device& device) : device_(device) {}

  void run(FrameState& frame) override;

 private:
  // `film` is the frame's own, or three planes of its layers.
  void blur(const FrameState& frame, const Film& film);

  Device& device_;
  Buffer<float> planes_{device_};
};

}  // namespace spindrift
