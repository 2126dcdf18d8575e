// One frame of a tracked camera or object.
#pragma once

#include <ImathQuat.h>

#include "kernels/math/vector.h"

namespace spindrift {

// A camera looks along its own -z, with +y up.
struct TrackedPose {
  double frame;
  Vec3d position;
  Imath::Quatd rotation;
  double vertical_fov = 0;  // degrees; 0 if there is none
  double extent = 0;        // m across an orthographic camera's view; otherwise 0
};

}  // namespace spindrift
