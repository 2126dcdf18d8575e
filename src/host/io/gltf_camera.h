// A camera of a glTF file, with its animation.
#pragma once

#include <ImathQuat.h>

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/math/vector.h"

namespace spindrift {

// One frame of a tracked camera or object. A camera looks along its own -z, with +y up.
struct TrackedPose {
  double frame;
  Vec3d position;
  Imath::Quatd rotation;
  double vertical_fov = 0;  // degrees; 0 if there is none
  double extent = 0;        // m across an orthographic camera's view; otherwise 0
};

struct GltfCamera {
  std::vector<TrackedPose> poses;  // at each frame that the animation spans
  double keys_per_second;          // if the keyframes are many and evenly spaced; otherwise 0
  std::vector<std::filesystem::path> files;
};

// Frame n is at n / `frames_per_second` seconds. `name` is that of the camera or its node, and may be empty if the file
// has only one. Throws InputError.
GltfCamera read_gltf_camera(const std::filesystem::path& path, const std::string& name, double frames_per_second);

}  // namespace spindrift
