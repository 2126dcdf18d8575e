// The sky and its light at the sample's time. The clear sky's table is kept for as long as the sun stays at one
// elevation.
#pragma once

#include <optional>
#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/lighting.h"
#include "host/frame/stage.h"
#include "host/world/daylight.h"
#include "host/world/prepared_sky.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/sky/cloud_layer.h"
#include "kernels/sky/environment_map.h"
#include "kernels/sky/high_clouds.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

class SkyStage : public Stage {
 public:
  static constexpr std::string_view kName = "sky";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs : PreparedSky {
    explicit Inputs(const World& world) : PreparedSky(world.sky) {}
  };

  SkyStage(Device& device, Inputs inputs);

  void run(FrameState& frame) override;

 private:
  void load_hdri();
  void reduce_env_map();
  void pack_env_map();
  [[nodiscard]] CloudLayer cloud_layer(const FrameState& frame) const;
  [[nodiscard]] HighClouds high_clouds(const FrameState& frame) const;
  [[nodiscard]] Lighting lighting_of(const FrameState& frame, const SunPosition& sun) const;

  Device& device_;
  PreparedSky sky_;
  Buffer<Quad<float>> multi_scatter_{device_};
  Buffer<Quad<float>> map_{device_};  // empty under an HDR sky
  Buffer<Quad<float>> map_with_gradients_{device_};
  Buffer<Quad<float>> env_map_{device_};  // empty under a clear one
  Buffer<EnvBlock> env_blocks_{device_};
  Buffer<Quad<float>> hdri_{device_};
  Buffer<TexelPair> weather_{device_};
  Buffer<TexelPair> cloud_map_{device_};
  Buffer<Pair<int>> noise_volume_{device_};
  std::optional<Daylight> daylight_;
  float cloud_base_ = 0;  // that the daylight was measured with
};

}  // namespace spindrift
