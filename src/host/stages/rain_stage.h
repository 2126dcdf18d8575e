// Places the rain's rings and veils, which later stages draw.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/spray/sprite.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

class RainStage : public Stage {
 public:
  static constexpr std::string_view kName = "sky";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs {
    bool has_rain;

    explicit Inputs(const World& world) : has_rain(world.scene.has_rain()) {}
    bool operator==(const Inputs&) const = default;
  };

  RainStage(Device& device, const Inputs& inputs);

  void run(FrameState& frame) override;

 private:
  Buffer<TexelPair> noise_;
};

// Adds the streaks to the spray's sprites.
void emit_rain(Device& device, const FrameState& frame, const SpriteProjector& projector);

}  // namespace spindrift
