#include "host/stages/lamp_stage.h"

#include <algorithm>
#include <vector>

#include "host/base/rotations.h"
#include "host/frame/frame_state.h"
#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/world/air.h"
#include "host/world/sky_lights.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/shading/lamps.h"
#include "kernels/surface/view.h"

namespace spindrift {

void LampStage::run(FrameState& frame) {
  // Taste: the meter reads this share of a lamp's irradiance at the camera, as if it were never nearer than this.
  constexpr double kMeteredShare = 0.3, kNearestMetered = 12;  // 1/sr, and m
  const SceneDescription& scene = frame.world.scene;
  if (scene.lamps.empty()) return;
  const std::vector<ObjectPose> poses = frame.surface_query.poses(frame.instant);
  const Vec3d anchor{frame.camera.anchor.x, 0, frame.camera.anchor.y};
  std::vector<Lamp> lamps;
  for (const SceneLamp& lamp : scene.lamps) {
    Vec3d position = lamp.position.at(frame.instant);
    if (lamp.mount) {
      const ObjectPose& pose = poses[*lamp.mount];
      position = pose.origin + rotated(pose.rotation * scene.objects[*lamp.mount].mesh_to_hull().inverse(), position);
    }
    position = position - anchor;
    const Vec3d from_eye = position - frame.camera.view.eye;
    position.y -= dot(horizontal(from_eye), horizontal(from_eye)) / (2 * kEarthRadius);
    lamps.push_back(
        {convert<float>(position),
         convert<float>(lamp.colour * (std::max(lamp.intensity.at(frame.instant), 0.0) / kSolarIlluminance))});
    // At its brightest, so that a flashing light does not pump the exposure.
    frame.lamplight += static_cast<float>(kMeteredShare * luminance(lamp.colour) * lamp.intensity.max_value() /
                                          (kSolarIlluminance * (dot(from_eye, from_eye) + square(kNearestMetered))));
  }
  lamps_.send(lamps);
  frame.lamps = {lamps_.data(), lamps_.size(), extinction_below(*frame.world.sky.air, frame.camera.view.eye.y).y};
}

}  // namespace spindrift
