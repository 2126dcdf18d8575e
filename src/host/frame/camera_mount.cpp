#include "host/frame/camera_mount.h"

#include <iterator>
#include <optional>
#include <vector>

#include "host/base/rotations.h"
#include "host/coast/coast.h"
#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/io/model.h"
#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"
#include "kernels/objects/trace.h"

namespace spindrift {
namespace {

// Empty if no wave can reach the camera.
std::optional<WaterLevel> level_near(const World& world, const Pass& pass, const Vec3d& eye, SurfaceQuery& surface) {
  const CameraSettings& camera = pass.camera_in(world.scene);
  constexpr double kNearby = 30;  // m round the camera, in which the deepest water counts
  // With the most that its aperture's radius can be.
  const double clearance =
      kCameraHousing + (camera.f_stop ? focal_length_of(world.scene, pass) / camera.f_stop->at(pass.instant) : 0);
  DisplacementBounds bounds = world.ocean.displacement_bounds();
  if (const auto& coast = world.ocean.coast)
    bounds = coast->displacement_bounds_at(-coast->terrain.height_bounds(horizontal(eye), kNearby).lowest, bounds);
  if (eye.y > bounds.highest + clearance || camera.lens == CameraSettings::Lens::kOrthographic) return std::nullopt;
  if (eye.y < -bounds.highest - clearance) return WaterLevel{};
  return surface.level_at(horizontal(eye), pass.instant.time);
}

// An open hull keeps the water out only while its top is above it.
std::optional<int> enclosing_object(const World& world, const std::vector<ObjectPose>& poses, const Vec3d& eye,
                                    double level) {
  for (int i = 0; i < std::ssize(poses); ++i) {
    const ObjectPose& pose = poses[i];
    const Model& model = *world.scene.objects[i].model;
    const Vec3f point = convert<float>(rotated(pose.rotation.inverse(), eye - pose.origin) *
                                       Vec3d{1 / pose.scale.x, 1 / pose.scale.y, 1 / pose.scale.z});
    if (squared_distance_to_box(point, model.low, model.high) > 0) continue;
    const bool needs_roof = eye.y + (model.high.y - point.y) * pose.scale.y < level;
    if (is_within_mesh(world.meshes->walls(), {i, world.meshes->roots[i]}, point, needs_roof ? 6 : 5)) return i;
  }
  return std::nullopt;
}

}  // namespace

CameraMount carry_camera(const World& world, const Pass& pass, SurfaceQuery& surface) {
  const CameraSettings& camera = pass.camera_in(world.scene);
  const auto pose_of_object = [&](int object) { return surface.poses(pass.instant)[object]; };
  CameraMount mount;
  if (camera.followed_object) {
    const ObjectPose pose = pose_of_object(*camera.followed_object);
    mount.offset = pose.origin;
    if (camera.is_mounted) mount.rotation = world.scene.objects[*camera.followed_object].hull_to_world(pose.rotation);
  }
  if (camera.focused_object) mount.subject = pose_of_object(*camera.focused_object).origin;
  if (camera.watched_object) mount.target = pose_of_object(*camera.watched_object).origin;
  if (camera.follows_surface) {
    mount.level = surface.level_at(horizontal(camera.position.at(pass.instant)), pass.instant.time);
    mount.offset.y = mount.level->height;
  }
  return mount;
}

CameraMount mount_camera(const World& world, const Pass& pass, SurfaceQuery& surface) {
  CameraMount mount = carry_camera(world, pass, surface);
  const Vec3d eye = mount.to_world(pass.camera_in(world.scene).position.at(pass.instant));
  if (!mount.level) mount.level = level_near(world, pass, eye, surface);
  if (mount.level)
    mount.enclosing_object = enclosing_object(world, surface.poses(pass.instant), eye, mount.level->height);
  return mount;
}

}  // namespace spindrift
