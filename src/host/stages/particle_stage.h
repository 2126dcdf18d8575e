// Specks and bubbles round a camera under water. They are added after defocusing, since each is drawn with its own
// blur.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"

namespace spindrift {

class ParticleStage : public Stage {
 public:
  static constexpr std::string_view kName = "shade";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  explicit ParticleStage(Device& device) : device_(device) {}

  void run(FrameState& frame) override;

 private:
  void splat(const FrameState& frame);

  Device& device_;
  Buffer<Vec3f> sway_{device_};
  Buffer<int> sums_{device_};  // over all the samples
  float step_ = 0;             // of radiance in those; 0 until a sample is under water
};

}  // namespace spindrift
