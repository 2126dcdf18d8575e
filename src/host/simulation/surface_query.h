// The water at the camera and under objects. It is found on the CPU, so that every back end has the same camera and
// poses, and none waits for them.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/simulation/wake_simulation.h"
#include "host/simulation/wave_simulation.h"
#include "host/world/ocean.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"

namespace spindrift {

struct WaterLevel {
  double height = 0;
  Vec2d slope = {};
};

// For one thread at a time. It holds no waves until it is asked about the water.
class SurfaceQuery {
 public:
  static constexpr int kResolution = 256;  // the most FFT points a side: more only add ripples

  explicit SurfaceQuery(const World& world) { load(world); }

  // The world must last until the next is loaded. What they share is kept.
  void load(const World& world);

  WaterLevel level_at(const Vec2d& place, double time);
  std::vector<ObjectPose> poses(const Instant& instant);

  static std::size_t bytes_needed(const SceneDescription& scene, std::size_t cascade_count);

 private:
  WaveField field_around(const Vec2d& anchor, double time, bool wants_wakes);

  const World* world_ = nullptr;
  Ocean ocean_;
  std::unique_ptr<Device> device_ = open_cpu_device();
  std::optional<WaveSimulation> waves_;
  std::optional<WakeSimulation> wakes_;
  std::optional<double> waves_time_, wakes_time_;
  std::vector<std::pair<Instant, std::vector<ObjectPose>>> recent_poses_;
};

}  // namespace spindrift
