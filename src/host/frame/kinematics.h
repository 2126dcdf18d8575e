// The velocities and accelerations of the camera and the objects.
#pragma once

#include <vector>

#include "host/frame/pass.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Along the world's axes, in metres, radians and seconds of scene time. Gravity is left out.
struct Kinematics {
  Vec3d velocity, angular_velocity, acceleration;
};

struct SceneKinematics {
  Kinematics camera;
  std::vector<Kinematics> objects;  // of their origins
};

SceneKinematics kinematics_at(const World& world, const Pass& pass, SurfaceQuery& surface);

}  // namespace spindrift
