#include "host/objects/floating.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "host/base/angles.h"
#include "host/base/rotations.h"
#include "host/scene/scene_objects.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/surface/query_water.h"

namespace spindrift {
namespace {

// Of the samples under a hull, in metres.
struct SampleSteps {
  Vec2d along, across;
};

SampleSteps sample_steps(const RestPose& rest_pose) {
  return {toward_bearing(rest_pose.heading) * (rest_pose.length / kPlaneRows),
          toward_bearing(rest_pose.heading + 90) * (rest_pose.beam / kPlaneColumns)};
}

struct PlaneFit {
  Vec3d displacement, normal;
};

// Weighted toward the middle.
PlaneFit fit_water_plane(const RestPose& rest_pose, std::span<const Quad<float>> offsets) {
  const SampleSteps steps = sample_steps(rest_pose);
  Vec3d mean{};
  Vec3d along{};
  Vec3d across{};
  double total = 0;
  auto sample = offsets.begin();
  for (int u = -kPlaneRows / 2; u <= kPlaneRows / 2; ++u) {
    for (int v = -kPlaneColumns / 2; v <= kPlaneColumns / 2; ++v) {
      const double weight = (1 - square(2.0 * u / (kPlaneRows + 1))) * (1 - square(2.0 * v / (kPlaneColumns + 1)));
      const Vec2d position = steps.along * u + steps.across * v;
      const Vec3d offset = convert<double>(xyz(*sample++));
      const Vec3d point = offset + Vec3d{position.x, 0, position.y};
      mean = mean + offset * weight;
      along = along + point * (weight * u);
      across = across + point * (weight * v);
      total += weight;
    }
  }
  Vec3d normal = cross(across, along);
  // Where the surface folds, a hull still stays upright.
  constexpr double kMinTiltCotangent = 1.2;  // taste: a tilt of 40 degrees
  normal.y = std::max({normal.y, kMinTiltCotangent * std::hypot(normal.x, normal.z), 1e-12});
  return {mean * (1 / total), normal};
}

}  // namespace

Imath::M44d ObjectPose::to_world() const {
  return Imath::M44d().setScale(to_imath(scale)) * rotation.toMatrix44() *
         Imath::M44d().setTranslation(to_imath(origin));
}

ObjectPose fixed_pose(const SceneObject& object, const RestPose& rest_pose) {
  return {rest_pose.position, rest_pose.scale, rest_pose.attitude * turn_to_heading(rest_pose.heading - object.bow),
          rest_pose.heading};
}

ObjectPose pose_in_water(const SceneObject& object, const RestPose& rest_pose, const HullMotion& motion) {
  ObjectPose pose = fixed_pose(object, rest_pose);
  pose.rotation = motion.tilt * pose.rotation;
  // A tracked attitude turns the mesh about its origin, as it did where it was tracked.
  const Imath::Quatd about_waterline = object.rotation ? motion.tilt : motion.tilt * rest_pose.attitude;
  pose.origin = pose.origin + motion.shift + Vec3d{rest_pose.centre.x, 0, rest_pose.centre.y} -
                rotated(about_waterline, {rest_pose.centre.x, rest_pose.waterline, rest_pose.centre.y});
  return pose;
}

FloatOutline float_outline(const RestPose& rest_pose, int object, const Vec2d& anchor) {
  const SampleSteps steps = sample_steps(rest_pose);
  // The water is low-pass filtered to the spacing of the samples.
  return {convert<float>(horizontal(rest_pose.position) + rest_pose.centre - anchor), convert<float>(steps.along),
          convert<float>(steps.across),
          static_cast<float>(std::max(rest_pose.length / kPlaneRows, rest_pose.beam / kPlaneColumns)), object};
}

HullMotion surface_motion(const RestPose& rest_pose, std::span<const Quad<float>> offsets, double gravity) {
  const PlaneFit plane = fit_water_plane(rest_pose, offsets);
  // Taste: past its hull speed, a boat climbs its own bow wave.
  constexpr double kMaxTrim = 1.5;  // degrees
  constexpr float kTrimOnsetFroude = 0.45f;
  constexpr float kFullTrimFroude = 0.8f;
  const double trim =
      kMaxTrim * smoothstep(kTrimOnsetFroude, kFullTrimFroude,
                            static_cast<float>(rest_pose.speed / std::sqrt(gravity * rest_pose.length)));
  return {plane.displacement, Imath::Quatd().setRotation({0, 1, 0}, to_imath(plane.normal).normalized()) *
                                  pitch_and_roll(rest_pose.heading, trim, 0)};
}

}  // namespace spindrift
