#include "host/frame/kinematics.h"

#include <ImathMatrixAlgo.h>
#include <ImathQuat.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <tuple>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/camera_mount.h"
#include "host/frame/pass.h"
#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// Between five poses, in seconds. Central differences are then within 0.1% for periods down to 0.5 s, and a longer step
// would lose those; a shorter one would show the rounding of the wave maps.
constexpr double kDifferenceStep = 1.0 / 30;

struct RigidPose {
  Vec3d position;
  Imath::Quatd rotation;
};
using PoseStencil = std::array<RigidPose, 5>;

// The axis of the shorter turn from one to the other, times its angle.
Vec3d turn_between(const Imath::Quatd& from, const Imath::Quatd& to) {
  const Imath::Quatd turn = to * from.inverse();
  const double sine = turn.v.length();
  return Vec3d{turn.v.x, turn.v.y, turn.v.z} * (sine > 0 ? 2 * std::atan(sine / turn.r) / sine : 0);
}

Kinematics differences(const PoseStencil& poses) {
  constexpr std::array<double, 5> kFirst{1, -8, 0, 8, -1}, kSecond{-1, 16, -30, 16, -1};
  Kinematics sum{};
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const Vec3d moved = poses[i].position - poses[2].position;
    const double rate = kFirst[i] / (12 * kDifferenceStep);
    sum = {sum.velocity + moved * rate,
           sum.angular_velocity + turn_between(poses[2].rotation, poses[i].rotation) * rate,
           sum.acceleration + moved * (kSecond[i] / (12 * square(kDifferenceStep)))};
  }
  return sum;
}

RigidPose rigid_pose(const Viewpoint& view) {
  const auto& [r, d, a] = std::tie(view.right, view.down, view.ahead);
  return {view.eye, Imath::extractQuat(Imath::M44d(r.x, r.y, r.z, 0, d.x, d.y, d.z, 0, a.x, a.y, a.z, 0, 0, 0, 0, 1))};
}

}  // namespace

SceneKinematics kinematics_at(const World& world, const Pass& pass, SurfaceQuery& surface) {
  const SceneDescription& scene = world.scene;
  PoseStencil camera{};
  std::vector<PoseStencil> objects(scene.objects.size());
  for (int place = 0; place < 5; ++place) {
    Pass then = pass;
    then.instant = scene.later(pass.instant, (place - 2) * kDifferenceStep);
    camera[place] = rigid_pose(viewpoint_of(scene, then, carry_camera(world, then, surface)));
    const std::vector<ObjectPose> poses = surface.poses(then.instant);
    for (std::size_t i = 0; i < poses.size(); ++i) objects[i][place] = {poses[i].origin, poses[i].rotation};
  }
  SceneKinematics result{differences(camera), {}};
  for (const PoseStencil& stencil : objects) result.objects.push_back(differences(stencil));
  return result;
}

}  // namespace spindrift
