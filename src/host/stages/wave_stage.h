// The waves at the sample's time.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/waves/wave_simulation.h"
#include "host/world/world.h"
#include "kernels/device/device.h"

namespace spindrift {

class WaveStage : public Stage {
 public:
  static constexpr std::string_view kName = "waves";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs : WaveSimulation::Inputs {
    explicit Inputs(const World& world)
        : WaveSimulation::Inputs{world.ocean.sea, world.ocean.coast, world.ocean.focused} {}
  };

  WaveStage(Device& device, const Inputs& inputs) : waves_(device, inputs) { waves_.add_detail_maps(); }

  void run(FrameState& frame) override;
  WaveSimulation& simulation() { return waves_; }

 private:
  void move_waves(const FrameState& frame);

  WaveSimulation waves_;
};

}  // namespace spindrift
