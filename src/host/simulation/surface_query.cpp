#include "host/simulation/surface_query.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "host/coast/coast.h"
#include "host/objects/floating.h"
#include "host/objects/seakeeping.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/sea/keyed_sea.h"
#include "host/simulation/ocean_simulation.h"
#include "host/simulation/wake_simulation.h"
#include "host/waves/wave_simulation.h"
#include "host/world/ocean.h"
#include "host/world/world.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/hull_response.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/query_water.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

void SurfaceQuery::load(const World& world) {
  world_ = &world;
  levels_ = {};
  poses_ = {};
  slams_ = {};
  const bool has_new_waves = ocean_.sea != world.ocean.sea || ocean_.coast != world.ocean.coast;
  if (has_new_waves) coarse_.reset();
  if (has_new_waves || ocean_.focused != world.ocean.focused) {
    waves_.reset();
    dynamics_.reset();
  }
  if (ocean_ != world.ocean) wakes_.reset();
  ocean_ = world.ocean;
}

const Ocean& SurfaceQuery::coarse_ocean() {
  if (ocean_.sea->resolution <= kResolution) return ocean_;
  if (!coarse_)
    coarse_ = tbb::this_task_arena::isolate([&] { return make_coarse_ocean(world_->scene, kResolution, nullptr); });
  coarse_->focused = ocean_.focused;
  return *coarse_;
}

WaveField SurfaceQuery::field_around(const Vec2d& anchor, double time, bool wants_wakes) {
  if (!waves_)
    waves_.emplace(*device_, WaveSimulation::Inputs{coarse_ocean().sea, coarse_ocean().coast, ocean_.focused});
  if (waves_->time() != time) waves_->go_to(time);
  WaveField field = waves_->field_around(anchor, time);
  if (!wants_wakes) return field;
  if (!wakes_) wakes_.emplace(*device_, WakeSimulation::Inputs(ocean_));
  if (wakes_->time() != time) wakes_->go_to(time);
  field.wakes = wakes_->field_around(anchor);
  return field;
}

WaterLevel SurfaceQuery::level_at(const Vec2d& place, double time) {
  return levels_.get({place.x, place.y, time}, [&] {
    results_.resize(1);
    device_->run(FindWaterLevel{field_around(place, time, true), results_.data()});
    const Quad<float> level = results_.read()[0];
    return WaterLevel{level.x, {level.y, level.z}};
  });
}

void SurfaceQuery::pose_surface_floats(const Instant& instant, std::vector<ObjectPose>& poses) {
  const SceneDescription& scene = world_->scene;
  std::vector<RestPose> rest_poses(poses.size());
  std::map<std::pair<double, double>, std::vector<FloatOutline>> groups;  // by anchor
  bool wants_wakes = false;
  for (int i = 0; i < std::ssize(poses); ++i) {
    if (!scene.objects[i].follows_surface()) continue;
    rest_poses[i] = scene.objects[i].rest_pose(instant);
    const Vec2d anchor = lattice_anchor(horizontal(rest_poses[i].position) + rest_poses[i].centre);
    groups[{anchor.x, anchor.y}].push_back(float_outline(rest_poses[i], i, anchor));
    wants_wakes = wants_wakes || ocean_.wakes->disturbs_others_than(i);
  }
  for (const auto& [anchor, outlines] : groups) {
    WaveField waves = field_around({anchor.first, anchor.second}, instant.time, wants_wakes);
    const WakeField wakes = std::exchange(waves.wakes, {});
    // Room for all the floats, so that nothing is allocated as they drift from one group to another.
    outlines_.reserve(poses.size());
    results_.resize(poses.size() * kPlaneSamples);
    results_.resize(outlines.size() * kPlaneSamples);
    outlines_.send(outlines);
    device_->run(SampleUnderFloats{waves, wakes, outlines_.data(), outlines_.size(), results_.data()});
    const std::vector<Quad<float>> offsets = results_.read();
    for (std::size_t k = 0; k < outlines.size(); ++k) {
      const int i = outlines[k].object;
      poses[i] = pose_in_water(
          scene.objects[i], rest_poses[i],
          surface_motion(rest_poses[i], std::span(offsets).subspan(k * kPlaneSamples), scene.sea.gravity));
    }
  }
}

std::vector<HullResponse<double>> SurfaceQuery::responses(std::span<const DynamicHull> hulls, double time) {
  if (hulls.empty()) return {};
  if (!dynamics_) dynamics_.emplace(coarse_ocean());
  return dynamics_->responses(hulls, time);
}

void SurfaceQuery::pose_dynamic_floats(const Instant& instant, std::vector<ObjectPose>& poses) {
  const SceneDescription& scene = world_->scene;
  std::vector<DynamicHull> hulls;
  for (const SceneObject& object : scene.objects) {
    if (object.inertia) hulls.emplace_back(object, instant, scene.sea.gravity);
  }
  const std::vector<HullResponse<double>> found = responses(hulls, instant.time);
  for (std::size_t i = 0, k = 0; i < poses.size(); ++i) {
    if (!scene.objects[i].inertia) continue;
    poses[i] = pose_in_water(scene.objects[i], hulls[k].rest_pose(), hulls[k].motion(found[k]));
    ++k;
  }
}

std::vector<ObjectPose> SurfaceQuery::poses(const Instant& instant) {
  return poses_.get(instant, [&] {
    std::vector<ObjectPose> poses;
    poses.reserve(world_->scene.objects.size());
    for (const SceneObject& object : world_->scene.objects)
      poses.push_back(object.floats ? ObjectPose{} : fixed_pose(object, object.rest_pose(instant)));
    pose_surface_floats(instant, poses);
    pose_dynamic_floats(instant, poses);
    return poses;
  });
}

std::vector<double> SurfaceQuery::slams(const Instant& instant) {
  return slams_.get(instant, [&] {
    const SceneDescription& scene = world_->scene;
    std::vector<DynamicHull> hulls;
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
      if (!scene.objects[i].inertia || !scene.objects[i].may_throw_spray()) continue;
      hulls.emplace_back(scene.objects[i], instant, scene.sea.gravity);
      numbers.push_back(i);
    }
    const std::vector<HullResponse<double>> found = responses(hulls, instant.time);
    std::vector<double> slams(scene.objects.size());
    for (std::size_t k = 0; k < hulls.size(); ++k) slams[numbers[k]] = hulls[k].slam(found[k]);
    return slams;
  });
}

std::size_t SurfaceQuery::bytes_needed(const SceneDescription& scene, std::size_t cascade_count) {
  const int resolution = std::min(scene.sea.resolution, kResolution);
  // A coarse sea of its own has its modes, and its coast, once more.
  const std::size_t own_sea = (scene.sea_tracks ? kHeldNodes : 1) * cascade_count * modes_per_field(resolution) *
                              (sizeof(ModeAmplitudes) + sizeof(ModeNumbers));
  return OceanSimulation::bytes_needed(scene, resolution, cascade_count) +
         (resolution < scene.sea.resolution ? own_sea + coast_bytes(scene) : 0);
}

}  // namespace spindrift
