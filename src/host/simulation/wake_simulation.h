// The maps of wakes and ripples at a time, on a device.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "host/objects/wakes.h"
#include "host/scene/scene.h"
#include "host/waves/wave_simulation.h"
#include "host/world/ocean.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/texel.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/wakes/wake_maps.h"

namespace spindrift {

class WakeSimulation {
 public:
  struct Inputs {
    std::shared_ptr<const Wakes> wakes;
    double depth;  // m; 0 for deep water

    explicit Inputs(const Ocean& ocean) : wakes(ocean.wakes), depth(ocean.sea->depth.value_or(0)) {}
    bool operator==(const Inputs&) const = default;
  };

  WakeSimulation(Device& device, Inputs inputs, Quantity quantity = Quantity::kDisplacement);

  void go_to(double time);
  [[nodiscard]] std::optional<double> time() const { return time_; }
  // Valid until the next call.
  WakeField field_around(const Vec2d& anchor);

  static std::size_t bytes_needed(const SceneDescription& scene);

 private:
  Device& device_;
  Inputs inputs_;
  const Wakes& wakes_ = *inputs_.wakes;
  bool is_rate_;
  WakeSources now_;
  StreamedBuffer<WakePatch> patches_{device_};
  StreamedBuffer<WakePatch> placed_{device_};
  StreamedBuffer<WakeSource> sources_{device_};
  StreamedBuffer<PathSegment> segments_{device_};
  Buffer<Pair<float>> fields_{device_};
  Buffer<Texel> texels_{device_};
  MapArray maps_{};
  std::optional<double> time_;
};

}  // namespace spindrift
