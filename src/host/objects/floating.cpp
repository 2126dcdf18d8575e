#include "host/objects/floating.h"

#include <algorithm>
#include <cmath>

#include "host/base/angles.h"
#include "host/scene/scene_objects.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"

namespace spindrift {
namespace {

Imath::V3d to_imath(const Vec3d& v) { return {v.x, v.y, v.z}; }

struct PlaneFit {
  Vec3d displacement, normal;
};

// A weighted plane fit to the water under the hull, which is low-pass filtered to the spacing of its 7 by 5 samples.
PlaneFit fit_water_plane(const RestPose& rest_pose, const WaveField& water) {
  const Vec2d forward = toward_bearing(rest_pose.heading);
  const Vec2d abeam = toward_bearing(rest_pose.heading + 90);
  const Vec2d step{rest_pose.length / 7, rest_pose.beam / 5};
  Vec3d mean{};
  Vec3d along{};
  Vec3d across{};
  double total = 0;
  for (int u = -3; u <= 3; ++u) {
    for (int v = -2; v <= 2; ++v) {
      const double weight = (1 - square(u / 4.0)) * (1 - square(v / 3.0));
      const Vec2d position = forward * (u * step.x) + abeam * (v * step.y);
      const Vec3d offset = convert<double>(
          sample_displacement(water, convert<float>(position), static_cast<float>(std::max(step.x, step.y))).offset);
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

ObjectPose floating_pose(const SceneObject& object, const RestPose& rest_pose, const WaveField* water, double gravity) {
  const Imath::Quatd yaw = Imath::Quatd().setAxisAngle({0, 1, 0}, radians(object.bow - rest_pose.heading));
  if (water == nullptr) return {rest_pose.position, rest_pose.scale, yaw, rest_pose.heading};
  const PlaneFit plane = fit_water_plane(rest_pose, *water);
  // Taste: past its hull speed, a boat climbs its own bow wave.
  constexpr double kMaxTrim = 1.5;  // degrees
  constexpr float kTrimOnsetFroude = 0.45f;
  constexpr float kFullTrimFroude = 0.8f;
  const double trim =
      kMaxTrim * smoothstep(kTrimOnsetFroude, kFullTrimFroude,
                            static_cast<float>(rest_pose.speed / std::sqrt(gravity * rest_pose.length)));
  const Imath::Quatd tilt = Imath::Quatd().setRotation({0, 1, 0}, to_imath(plane.normal).normalized()) *
                            Imath::Quatd().setAxisAngle(to_imath(toward(rest_pose.heading + 90, 0)), radians(trim));
  const Imath::V3d arm = tilt.rotateVector({rest_pose.centre.x, rest_pose.waterline, rest_pose.centre.y});
  return {
      rest_pose.position + plane.displacement + Vec3d{rest_pose.centre.x - arm.x, -arm.y, rest_pose.centre.y - arm.z},
      rest_pose.scale, tilt * yaw, rest_pose.heading};
}

}  // namespace spindrift
