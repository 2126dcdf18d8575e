// White water that has left the surface, and rain. It is added after defocusing, since each sprite is drawn with its
// own blur.
#pragma once

#include <memory>
#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/sea/whitecaps.h"
#include "host/stages/spray_emitters.h"
#include "host/waves/focused_waves.h"
#include "host/world/spray_sources.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/spray/spray_canvas.h"
#include "kernels/spray/sprite.h"
#include "kernels/spray/sprite_bins.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

class SprayStage : public Stage {
 public:
  static constexpr std::string_view kName = "spray";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs {
    std::shared_ptr<const Sea> sea;
    std::shared_ptr<const Whitecaps> whitecaps;
    std::shared_ptr<const FocusedWaves> focused;
    bool is_used;

    explicit Inputs(const World& world)
        : sea(world.ocean.sea),
          whitecaps(world.whitecaps),
          focused(world.ocean.focused),
          is_used(has_sprites(world.scene)) {}
    bool operator==(const Inputs&) const = default;
  };

  SprayStage(Device& device, const Inputs& inputs) : device_(device), is_used_(inputs.is_used) {}

  void run(FrameState& frame) override;
  bool grow_lists_that_overflowed() override;

 private:
  static bool has_sprites(const SceneDescription& scene) { return scene.has_white_water() || scene.has_rain(); }

  SpriteBins bin(const SpriteList& list, SpriteBins bins);
  void draw(const FrameState& frame, const SpraySources& sources, const SprayCanvas& canvas);

  Device& device_;
  bool is_used_;  // at any time of the shot
  SprayEmitters emitters_{device_};
  Buffer<TexelPair> noise_{device_};
  Buffer<Sprite> sprites_{device_};
  Buffer<int> sprite_count_{device_}, counts_{device_}, starts_{device_}, entries_{device_};
  Buffer<int> froth_{device_};
  Buffer<float> froth_depths_{device_}, mist_{device_}, mean_{device_};
  HostBuffer<int> needed_{device_};  // sprites, then entries
  bool is_unchecked_ = false;
};

}  // namespace spindrift
