// The light that reaches the ground through the waves.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "host/frame/frame_state.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/caustics.h"
#include "kernels/shading/ground_lighting.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

class GroundMaps {
 public:
  explicit GroundMaps(Device& device) : device_(device) {}

  // Also for water with no ground, which has shafts of light.
  GroundLighting light(const FrameState& frame);
  // See TabulateShafts. Null if there are none.
  const Quad<float>* shafts(const FrameState& frame, const GroundLighting& lighting);

  static std::size_t bytes_needed(const SceneDescription& scene);

 private:
  Caustics focus(const FrameState& frame);

  struct CausticsKey {
    std::weak_ptr<const Sea> sea;
    double time;
    Vec3f sun;
    std::vector<int> layers;
    int rays_per_texel;
  };

  Device& device_;
  Buffer<int> counts_{device_};
  Buffer<TexelPair> caustic_maps_{device_};
  Buffer<Quad<float>> shafts_{device_};
  CausticsKey focused_for_{};
};

}  // namespace spindrift
