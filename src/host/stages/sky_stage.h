// The sky and its light at the sample's time. The clear sky's table is kept for as long as the air and the sun's
// elevation stay the same.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "host/frame/camera.h"
#include "host/frame/frame_state.h"
#include "host/frame/lighting.h"
#include "host/frame/stage.h"
#include "host/world/air.h"
#include "host/world/daylight.h"
#include "host/world/prepared_sky.h"
#include "host/world/sky_lights.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/sky/environment_map.h"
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
  // What the daylight and the tables are of.
  struct LightKey {
    SkyLights lights;
    std::shared_ptr<const Air> air;
    double clouds;
    float cloud_base;
    bool operator==(const LightKey&) const = default;
  };

  void relight(const PreparedSky& present, const LightKey& key);
  void fit_hdri_to(const Camera& camera);
  void reduce_env_map();
  void pack_env_map();
  [[nodiscard]] Lighting lighting_of(const FrameState& frame, const LightKey& key, double azimuth) const;

  Device& device_;
  PreparedSky sky_;
  StreamedBuffer<Quad<float>> multi_scatter_{device_};
  Buffer<Quad<float>> map_{device_};  // empty under an HDR sky
  Buffer<Quad<float>> map_with_gradients_{device_};
  Buffer<Quad<float>> twilight_map_{device_};  // empty with no moon
  Buffer<Quad<float>> env_map_{device_};       // empty under a clear sky
  Buffer<EnvBlock> env_blocks_{device_};
  Buffer<Quad<float>> hdri_{device_}, sunless_hdri_{device_};
  Extent hdri_size_{};
  Buffer<TexelPair> weather_{device_};
  Buffer<TexelPair> cloud_map_{device_};
  Buffer<Pair<int>> noise_volume_{device_};
  std::optional<LightKey> held_;
  Daylight daylight_{};
};

}  // namespace spindrift
