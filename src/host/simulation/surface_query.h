// The water at the camera, and the poses that it gives to objects.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "host/base/recent_answers.h"
#include "host/objects/floating.h"
#include "host/objects/seakeeping.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/simulation/hull_dynamics.h"
#include "host/simulation/wake_simulation.h"
#include "host/waves/wave_simulation.h"
#include "host/world/ocean.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/hull_response.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/query_water.h"

namespace spindrift {

struct WaterLevel {
  double height = 0;
  Vec2d slope = {};
};

// For one thread at a time. It holds no waves until it is asked about the water.
class SurfaceQuery {
 public:
  static constexpr int kResolution = 256;  // the most FFT points a side: more only add ripples

  // Waves are transformed on this device, for the water's level and for floats that follow the surface. Those questions
  // then wait for it, unless they were asked lately.
  explicit SurfaceQuery(const World& world, std::shared_ptr<Device> device = open_cpu_device())
      : device_(std::move(device)) {
    load(world);
  }

  // The world must last until the next is loaded. What they share is kept.
  void load(const World& world);

  WaterLevel level_at(const Vec2d& place, double time);
  std::vector<ObjectPose> poses(const Instant& instant);
  // For each object: see DynamicHull::slam. It is 0 unless the object is dynamic, and may throw spray.
  std::vector<double> slams(const Instant& instant);

  static std::size_t bytes_needed(const SceneDescription& scene, std::size_t cascade_count);

 private:
  const Ocean& coarse_ocean();
  WaveField field_around(const Vec2d& anchor, double time, bool wants_wakes);
  std::vector<HullResponse<double>> responses(std::span<const DynamicHull> hulls, double time);
  void pose_surface_floats(const Instant& instant, std::vector<ObjectPose>& poses);
  void pose_dynamic_floats(const Instant& instant, std::vector<ObjectPose>& poses);

  const World* world_ = nullptr;
  Ocean ocean_;
  std::optional<Ocean> coarse_;
  std::shared_ptr<Device> device_;
  std::optional<WaveSimulation> waves_;
  std::optional<WakeSimulation> wakes_;
  StreamedBuffer<FloatOutline> outlines_{*device_};
  Buffer<Quad<float>> results_{*device_};
  std::optional<HullDynamics> dynamics_;

  // A picture in regions comes back to each sample's instant, and the motion pass to the next frame's.
  RecentAnswers<Vec3d, WaterLevel> levels_;  // by place and time
  RecentAnswers<Instant, std::vector<ObjectPose>> poses_;
  RecentAnswers<Instant, std::vector<double>> slams_;
};

}  // namespace spindrift
