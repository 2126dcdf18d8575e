// The pose of an object that floats on the waves.
#pragma once

#include <ImathQuat.h>

#include "host/scene/scene_objects.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"

namespace spindrift {

// In world space, without the earth's curvature.
struct ObjectPose {
  Vec3d origin, scale;
  Imath::Quatd rotation;
  double heading;

  // For row vectors.
  [[nodiscard]] Imath::M44d to_world() const;
};

// `water` is anchored at the centre of the rest pose; null for an object that does not float.
ObjectPose floating_pose(const SceneObject& object, const RestPose& rest_pose, const WaveField* water, double gravity);

}  // namespace spindrift
