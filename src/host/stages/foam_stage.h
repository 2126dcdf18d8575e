// The foam at the sample's time.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/simulation/foam_simulation.h"
#include "kernels/device/device.h"

namespace spindrift {

class FoamStage : public Stage {
 public:
  static constexpr std::string_view kName = "foam";
  static MemoryNeed memory_needed(const MemoryQuery& job);
  using Inputs = FoamSimulation::Inputs;

  FoamStage(Device& device, const Inputs& inputs) : foam_(device, inputs) {}

  void run(FrameState& frame) override;
  FoamSimulation& simulation() { return foam_; }

 private:
  FoamSimulation foam_;
};

}  // namespace spindrift
