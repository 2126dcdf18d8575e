#include "host/stages/lamp_stage.h"

#include <algorithm>
#include <vector>

#include "host/base/rotations.h"
#include "host/frame/earth.h"
#include "host/frame/frame_state.h"
#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/world/air.h"
#include "host/world/sky_lights.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/lamps.h"
#include "kernels/surface/view.h"

namespace spindrift {

namespace {

// The luminance that the meter reads for each unit of a lamp's intensity.
float metered_share(const FrameState& frame, const Vec3f& position, float extinction) {
  // Taste: it reads this share of a lamp's irradiance at the camera, as if it were never nearer than this.
  constexpr float kShare = 0.3f, kNearest = 12;  // 1/sr, and m
  const View& view = frame.camera.view;
  const Vec3f from_eye = position - view.eye;
  const float distance = sqrt(dot(from_eye, from_eye)) + 1e-6f;
  const float nearness = 1 / (1 + square(distance / kNearest));
  // Taste: a lamp that is out of view counts only as far as it lights the near water.
  const float in_view = frame.world.scene.render.metering == Metering::kView
                            ? smoothstep(-0.2f, 0.6f, dot(from_eye, frame.camera.axis) / distance)
                            : 1;
  const auto trough = static_cast<float>(-frame.world.ocean.sea->highest);
  const float in_air = smoothstep(trough - 1, trough, view.eye.y);
  return kShare * nearness / square(kNearest) * mix(0.5f * nearness, 1.0f, in_view) * in_air *
         exp(-extinction * distance);
}

}  // namespace

void LampStage::run(FrameState& frame) {
  const SceneDescription& scene = frame.world.scene;
  if (scene.lamps.empty()) return;
  const bool has_mounts =
      std::ranges::any_of(scene.lamps, [](const SceneLamp& lamp) { return lamp.mount.has_value(); });
  const std::vector<ObjectPose> poses =
      has_mounts ? frame.surface_query.poses(frame.instant) : std::vector<ObjectPose>();
  const Vec3d anchor{frame.camera.anchor.x, 0, frame.camera.anchor.y};
  const float extinction = extinction_below(*frame.world.sky.air, frame.camera.view.eye.y).y;
  std::vector<Lamp> lamps;
  for (const SceneLamp& lamp : scene.lamps) {
    Vec3d position = lamp.position.at(frame.instant);
    if (lamp.mount) {
      const ObjectPose& pose = poses[*lamp.mount];
      position = pose.origin + rotated(scene.objects[*lamp.mount].hull_to_world(pose.rotation), position);
    }
    const bool is_drowned = position.y < -frame.world.ocean.sea->highest;
    position = position - anchor;
    const Vec3d from_eye = position - frame.camera.view.eye;
    position.y -= earth_drop(dot(horizontal(from_eye), horizontal(from_eye)));
    lamps.push_back(
        {convert<float>(position),
         convert<float>(lamp.colour * (std::max(lamp.intensity.at(frame.instant), 0.0) / kSolarIlluminance))});
    if (is_drowned) continue;
    // At its brightest, so that a flashing light does not pump the exposure.
    frame.lamplight += metered_share(frame, lamps.back().position, extinction) *
                       static_cast<float>(luminance(lamp.colour) * lamp.intensity.max_value() / kSolarIlluminance);
  }
  lamps_.send(lamps);
  frame.lamps = {lamps_.data(), lamps_.size(), extinction};
}

}  // namespace spindrift
