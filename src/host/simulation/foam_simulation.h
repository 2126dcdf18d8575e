// The foam at a time, on a device. The crests' compression at each lattice time is kept for as long as it stays in the
// window of the foam's lifetime.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/sea/whitecaps.h"
#include "host/simulation/compression_simulation.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

class FoamSimulation {
 public:
  struct Inputs {
    std::shared_ptr<const Sea> sea;
    std::shared_ptr<const Whitecaps> whitecaps;
    bool has_surf_or_hulls;  // which make foam with no whitecaps

    explicit Inputs(const World& world);
    bool operator==(const Inputs&) const = default;
  };

  FoamSimulation(Device& device, Inputs inputs);

  void go_to(double time);
  [[nodiscard]] std::optional<double> time() const { return time_; }
  [[nodiscard]] FoamField field_around(const Vec2d& anchor) const;

  Buffer<TexelPair>& texels() { return texels_; }
  [[nodiscard]] bool has_maps() const { return compression_.has_value(); }

  static std::size_t bytes_needed(const SceneDescription& scene, std::size_t cascade_count);

 private:
  Inputs inputs_;
  const Sea& sea_ = *inputs_.sea;
  std::shared_ptr<const Whitecaps> present_ = inputs_.whitecaps;
  std::optional<CompressionSimulation> compression_;
  Buffer<TexelPair> texels_, lace_;
  std::vector<std::optional<long>> held_;  // the lattice time in each slot
  std::optional<double> time_;
};

}  // namespace spindrift
