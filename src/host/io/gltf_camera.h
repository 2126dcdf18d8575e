// A camera of a glTF file, with its animation.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/io/tracked_pose.h"

namespace spindrift {

struct GltfCamera {
  std::vector<TrackedPose> poses;  // at each frame that the animation spans
  double keys_per_second;          // if the keyframes are many and evenly spaced; otherwise 0
  std::vector<std::filesystem::path> files;
};

// Frame n is at n / `frames_per_second` seconds. `name` is that of the camera or its node, and may be empty if the file
// has only one. Throws InputError.
GltfCamera read_gltf_camera(const std::filesystem::path& path, const std::string& name, double frames_per_second);

}  // namespace spindrift
