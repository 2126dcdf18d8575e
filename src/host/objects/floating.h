// The pose of an object that floats on the waves.
#pragma once

#include <ImathQuat.h>

#include <span>

#include "host/scene/scene_objects.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/surface/query_water.h"

namespace spindrift {

// In world space, without the earth's curvature.
struct ObjectPose {
  Vec3d origin, scale;
  Imath::Quatd rotation;
  double heading;

  // For row vectors.
  [[nodiscard]] Imath::M44d to_world() const;
};

// What the water does to a hull.
struct HullMotion {
  Vec3d shift;        // m, of the middle of its waterline
  Imath::Quatd tilt;  // about that point
};

ObjectPose pose_in_water(const SceneObject& object, const RestPose& rest_pose, const HullMotion& motion);
// Of an object that does not float.
ObjectPose fixed_pose(const SceneObject& object, const RestPose& rest_pose);

// Where the water is sampled under a float that follows the surface.
FloatOutline float_outline(const RestPose& rest_pose, int object, const Vec2d& anchor);
// `offsets` are the water's at those samples.
HullMotion surface_motion(const RestPose& rest_pose, std::span<const Quad<float>> offsets, double gravity);

}  // namespace spindrift
