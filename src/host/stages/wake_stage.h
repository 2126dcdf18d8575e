// Adds wakes and ripples to the waves.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/simulation/wake_simulation.h"
#include "host/world/world.h"
#include "kernels/device/device.h"

namespace spindrift {

class WakeStage : public Stage {
 public:
  static constexpr std::string_view kName = "waves";
  static MemoryNeed memory_needed(const MemoryQuery& job) {
    return {WakeSimulation::bytes_needed(job.scene), kLowerResolution};
  }

  struct Inputs : WakeSimulation::Inputs {
    explicit Inputs(const World& world) : WakeSimulation::Inputs(world.ocean) {}
  };

  WakeStage(Device& device, const Inputs& inputs) : wakes_(device, inputs) {}

  void run(FrameState& frame) override {
    if (frame.is_new_instant) wakes_.go_to(frame.instant.time);
    frame.sea.waves.wakes = wakes_.field_around(frame.camera.anchor);
  }
  WakeSimulation& simulation() { return wakes_; }

 private:
  WakeSimulation wakes_;
};

}  // namespace spindrift
