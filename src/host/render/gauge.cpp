#include "host/render/gauge.h"

#include <tbb/task_arena.h>

#include <deque>
#include <mutex>

#include "host/render/wave_stage.h"
#include "kernels/cpu/cpu_device.h"

namespace spindrift {

struct Gauge::State {
  std::mutex mutex;
  std::unique_ptr<Device> device = open_cpu_device();
  std::optional<Sea> coarse;
  std::optional<WaveStage> waves;
  std::optional<double> time, stirred_time;
  std::deque<std::pair<Instant, std::vector<ObjectPose>>> recent;  // several frames are drawn at once

  WaveField field(const Scene& scene, const Sea& sea, const Vec2d& anchor, double now, bool wants_wakes) {
    if (!waves && sea.resolution > kFineEnough) {
      Scene plain = scene;
      plain.sea.resolution = kFineEnough;
      tbb::this_task_arena::isolate([&] { coarse = make_sea(plain); });
      coarse->wakes = sea.wakes;
    }
    if (!waves) waves.emplace(*device, coarse ? *coarse : sea);
    if (std::exchange(time, now) != now) {
      waves->evolve(now);
      waves->transform();
      waves->build_maps();
    }
    if (wants_wakes && std::exchange(stirred_time, now) != now) waves->stir(now);
    WaveField found = waves->field_around(anchor, now);
    if (!wants_wakes) found.wakes = {};
    return found;
  }
};

Gauge::Gauge() : state_(std::make_unique<State>()) {}
Gauge::Gauge(Gauge&& other) noexcept = default;
Gauge::~Gauge() = default;

std::vector<ObjectPose> Gauge::poses(const Scene& scene, const Sea& sea, const Instant& instant) const {
  const std::scoped_lock lock(state_->mutex);
  for (const auto& [then, poses] : state_->recent) {
    if (then.frame == instant.frame && then.time == instant.time) return poses;
  }
  std::vector<ObjectPose> poses;
  for (int i = 0; i < std::ssize(scene.objects); ++i) {
    const SceneObject& object = scene.objects[i];
    const Berth berth = object.berth(instant);
    WaveField water{};
    if (object.floats)
      water = state_->field(scene, sea, horizontal(berth.position) + berth.middle, instant.time,
                            sea.wakes.stirs_others_than(i));
    water.wakes.left_out = i;
    poses.push_back(pose_in(object, berth, object.floats ? &water : nullptr, scene.sea.gravity));
  }
  if (state_->recent.size() == 16) state_->recent.pop_front();
  return state_->recent.emplace_back(instant, std::move(poses)).second;
}

CameraMount Gauge::mount(const Scene& scene, const Sea& sea, const Instant& instant) const {
  const std::optional<int>& leader = scene.camera.followed_object;
  const Vec3d carried = leader ? poses(scene, sea, instant)[*leader].origin : Vec3d{};
  const Vec3d eye = scene.camera.position.at(instant) + carried;
  if (!scene.camera.follows_surface) {
    const WaterReach open{sea.highest, sea.farthest};
    const double highest =
        (sea.coast ? sea.coast->reach_at(-sea.coast->terrain.heights_in(horizontal(eye), 30).lowest, open) : open)
            .highest;
    if (eye.y > highest + 1 || scene.camera.lens == CameraSettings::Lens::kOrthographic) return {carried, {}};
    if (eye.y < -highest - 1) return {carried, WaterLevel{}};
  }
  const std::scoped_lock lock(state_->mutex);
  constexpr float kLens = 0.02f;  // m
  const Displacement<float> water =
      water_at(state_->field(scene, sea, horizontal(eye), instant.time, true), Vec2f{}, kLens);
  return {carried + Vec3d{0, scene.camera.follows_surface ? water.offset.y : 0, 0},
          WaterLevel{water.offset.y, convert<double>(water.slope)}};
}

}  // namespace spindrift
