#include "host/scene/scene_objects.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "host/base/angles.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

Vec3d extrapolated_position(const VectorTrack& path, const Instant& instant) {
  return {path.axes[0].extrapolated(instant), path.axes[1].extrapolated(instant), path.axes[2].extrapolated(instant)};
}

// The bearing of the path, by central differences. Where the path is stationary, the step doubles until it finds
// motion.
double path_bearing(const VectorTrack& path, const Instant& now) {
  for (int doubling = 0; doubling < 40 && !path.axes[0].is_constant(); ++doubling) {
    const double step = std::ldexp(0.01, doubling);
    const Vec2d travel = horizontal(extrapolated_position(path, {now.frame + step, now.time + step}) -
                                    extrapolated_position(path, {now.frame - step, now.time - step}));
    if (dot(travel, travel) > 1e-12) return bearing_along(travel);
  }
  return 0;
}

}  // namespace

Imath::Quatd turn_to_heading(double heading) { return Imath::Quatd().setAxisAngle({0, 1, 0}, radians(-heading)); }

Imath::Quatd pitch_and_roll(double heading, double pitch, double roll) {
  const Vec2d forward = toward_bearing(heading);
  return Imath::Quatd().setAxisAngle({-forward.y, 0, forward.x}, radians(pitch)) *
         Imath::Quatd().setAxisAngle({forward.x, 0, forward.y}, radians(roll));
}

Imath::Quatd SceneObject::mesh_to_hull() const { return turn_to_heading(-bow); }

Vec2d SceneObject::smooth_velocity(const Instant& instant) const {
  return horizontal(extrapolated_position(position, later(instant, 0.5)) -
                    extrapolated_position(position, later(instant, -0.5)));
}

RestPose SceneObject::rest_pose(const Instant& instant) const {
  RestPose pose{};
  pose.position = extrapolated_position(position, instant);
  pose.scale = scale.at(instant);
  if (rotation) {
    const Imath::Quatd turn = hull_to_world(rotation->at(instant));
    const Imath::V3d ahead = turn.rotateVector({0, 0, -1});
    pose.heading = bearing_along({ahead.x, ahead.z});
    pose.attitude = turn * turn_to_heading(-pose.heading);
  } else {
    // A hull with inertia can't change its rate of turn at once, as the path's own bearing does at a keyframe.
    const Vec2d course = inertia ? smooth_velocity(instant) : Vec2d{};
    pose.heading = heading                       ? heading->at(instant)
                   : dot(course, course) > 1e-12 ? bearing_along(course)
                                                 : path_bearing(position, instant);
    pose.attitude = pitch_and_roll(pose.heading, pitch.at(instant), roll.at(instant));
  }
  const Vec2d travel = horizontal(extrapolated_position(position, later(instant, 0.05)) -
                                  extrapolated_position(position, later(instant, -0.05)));
  pose.speed = std::sqrt(dot(travel, travel)) / 0.1;

  const Vec3d low = model->low * pose.scale;
  const Vec3d high = model->high * pose.scale;
  const Vec3d size = high - low;
  const Vec2d forward = toward_bearing(bow);
  pose.length = std::max(std::abs(forward.x) * size.x + std::abs(forward.y) * size.z, 1e-3);
  pose.beam = std::max(std::abs(forward.y) * size.x + std::abs(forward.x) * size.z, 1e-3);
  const Vec2d local_centre = horizontal(low + high) * 0.5;
  pose.centre =
      toward_bearing(pose.heading - bow + 90) * local_centre.x - toward_bearing(pose.heading - bow) * local_centre.y;
  // Taste: a mesh that spans y = 0 was modelled to float there, and any other gets a default draft.
  constexpr double kMinModelledDraft = 0.01;  // of its height
  constexpr double kDefaultDraft = 0.25;      // of its height or beam
  const bool has_waterline = low.y < -kMinModelledDraft * size.y && high.y > 0;
  if (floats)
    pose.waterline = draft           ? low.y + draft->at(instant)
                     : has_waterline ? 0
                                     : low.y + kDefaultDraft * std::min(size.y, pose.beam);
  constexpr int kSubmergedFade = 4;  // m of draft lost for each metre that its top is under water; taste
  const double level = pose.waterline - pose.position.y;
  pose.draft = std::max(std::min(level - low.y, kSubmergedFade * (high.y - level) + size.y), 0.0);
  return pose;
}

}  // namespace spindrift
