// All that tells what a pixel shows, and not its light: data passes and the diagnostic views. It writes
// the objects' ids into the visibility buffer, which can then no longer be shaded.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/simulation/ocean_simulation.h"
#include "host/world/ocean.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"

namespace spindrift {

struct RecordDataPasses;

class DataStage : public Stage {
 public:
  static constexpr std::string_view kName = "film";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs : Ocean {
    explicit Inputs(const World& world) : Ocean(world.ocean) {}
  };

  DataStage(Device& device, Inputs inputs) : device_(device), ocean_(std::move(inputs)) {}

  void run(FrameState& frame) override;

 private:
  // For the motion pass.
  void look_ahead(const FrameState& frame, RecordDataPasses& kernel);

  Device& device_;
  Ocean ocean_;
  Buffer<Quad<float>> object_points_{device_};
  StreamedBuffer<Quad<float>> next_poses_{device_};
  std::optional<OceanSimulation> next_ocean_;
};

}  // namespace spindrift
