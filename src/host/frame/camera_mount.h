// What the water and the objects do to the camera.
#pragma once

#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"

namespace spindrift {

// The water matters to a camera that is within this of the highest wave.
inline constexpr double kCameraHousing = 1;  // m

// Only its place and its aim, without the water round it.
CameraMount carry_camera(const World& world, const Pass& pass, SurfaceQuery& surface);

// It costs nothing for a camera that no wave could reach and that follows nothing.
CameraMount mount_camera(const World& world, const Pass& pass, SurfaceQuery& surface);

}  // namespace spindrift
