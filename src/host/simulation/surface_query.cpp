#include "host/simulation/surface_query.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "host/coast/coast.h"
#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/simulation/ocean_simulation.h"
#include "host/simulation/wake_simulation.h"
#include "host/simulation/wave_simulation.h"
#include "host/world/ocean.h"
#include "host/world/world.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

void SurfaceQuery::load(const World& world) {
  world_ = &world;
  recent_poses_.clear();
  if (ocean_.sea != world.ocean.sea || ocean_.coast != world.ocean.coast) waves_.reset();
  if (ocean_ != world.ocean) wakes_.reset();
  ocean_ = world.ocean;
}

WaveField SurfaceQuery::field_around(const Vec2d& anchor, double time, bool wants_wakes) {
  if (!waves_) {
    const Ocean coarse = ocean_.sea->resolution <= kResolution ? ocean_ : tbb::this_task_arena::isolate([&] {
      return make_coarse_ocean(world_->scene, kResolution, ocean_.wakes);
    });
    waves_time_.reset();
    waves_.emplace(*device_, WaveSimulation::Inputs{coarse.sea, coarse.coast});
  }
  if (std::exchange(waves_time_, time) != time) waves_->go_to(time);
  WaveField field = waves_->field_around(anchor, time);
  if (!wants_wakes) return field;
  if (!wakes_) {
    wakes_time_.reset();
    wakes_.emplace(*device_, WakeSimulation::Inputs(ocean_));
  }
  if (std::exchange(wakes_time_, time) != time) wakes_->go_to(time);
  field.wakes = wakes_->field_around(anchor);
  return field;
}

WaterLevel SurfaceQuery::level_at(const Vec2d& place, double time) {
  constexpr float kFilterWidth = 0.02f;  // m, about that of a lens; taste
  const Displacement<float> water = displacement_at_position(field_around(place, time, true), Vec2f{}, kFilterWidth);
  return {water.offset.y, convert<double>(water.slope)};
}

std::vector<ObjectPose> SurfaceQuery::poses(const Instant& instant) {
  for (const auto& [then, poses] : recent_poses_) {
    if (then == instant) return poses;
  }
  const SceneDescription& scene = world_->scene;
  std::vector<ObjectPose> poses;
  for (int i = 0; i < std::ssize(scene.objects); ++i) {
    const SceneObject& object = scene.objects[i];
    const RestPose rest_pose = object.rest_pose(instant);
    WaveField water{};
    if (object.floats)
      water = field_around(horizontal(rest_pose.position) + rest_pose.centre, instant.time,
                           ocean_.wakes->disturbs_others_than(i));
    water.wakes.excluded_source = i;
    poses.push_back(floating_pose(object, rest_pose, object.floats ? &water : nullptr, scene.sea.gravity));
  }
  // A picture in regions comes back to each sample's instant, and the motion pass to the next frame's.
  constexpr std::size_t kMostRecent = 16;
  if (recent_poses_.size() == kMostRecent) recent_poses_.erase(recent_poses_.begin());
  return recent_poses_.emplace_back(instant, std::move(poses)).second;
}

std::size_t SurfaceQuery::bytes_needed(const SceneDescription& scene, std::size_t cascade_count) {
  const int resolution = std::min(scene.sea.resolution, kResolution);
  // A coarse sea of its own has its modes, and its coast, once more.
  const std::size_t own_sea =
      cascade_count * modes_per_field(resolution) * (sizeof(ModeAmplitudes) + sizeof(ModeNumbers));
  return OceanSimulation::bytes_needed(scene, resolution, cascade_count) +
         (resolution < scene.sea.resolution ? own_sea + coast_bytes(scene) : 0);
}

}  // namespace spindrift
