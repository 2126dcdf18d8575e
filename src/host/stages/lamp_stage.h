// Places the scene's lamps.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/shading/lamps.h"

namespace spindrift {

class LampStage : public Stage {
 public:
  static constexpr std::string_view kName = "sky";
  static MemoryNeed memory_needed(const MemoryQuery& job) {
    return {2 * job.scene.lamps.size() * sizeof(Lamp), "use fewer lights"};
  }

  explicit LampStage(Device& device) : lamps_(device) {}

  void run(FrameState& frame) override;

 private:
  StreamedBuffer<Lamp> lamps_;
};

}  // namespace spindrift
