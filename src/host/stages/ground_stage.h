// The textures of the ground, laid out round the camera.
#pragma once

#include <memory>
#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/io/image.h"
#include "host/world/world.h"
#include "kernels/coast/ground_material.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

class GroundStage : public Stage {
 public:
  static constexpr std::string_view kName = "vertices";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs {
    bool has_seabed;
    std::shared_ptr<const Image> texture;

    explicit Inputs(const World& world)
        : has_seabed(world.scene.seabed), texture(has_seabed ? world.scene.seabed->texture : nullptr) {}
    bool operator==(const Inputs&) const = default;
  };

  GroundStage(Device& device, const Inputs& inputs);

  void run(FrameState& frame) override;

 private:
  [[nodiscard]] GroundCover cover_around(const World& world, const Vec2d& anchor) const;

  Device& device_;
  Buffer<TexelPair> weather_{device_};
  Buffer<TexelPair> lace_{device_};
  Buffer<Texel> drape_{device_};
};

}  // namespace spindrift
