// A tracked camera, from a .chan file.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "host/scene/track.h"

namespace spindrift {

// Keyed by frame.
struct CameraTrack {
  VectorTrack position;
  std::array<Track, 4> rotation;  // a quaternion, real part first
  std::optional<Track> vertical_fov;
  bool turns_about_z;

  [[nodiscard]] std::size_t bytes() const { return 8 * rotation[0].keys().size() * sizeof(Track::Key); }
};

// `order` names the axes of the file's angles, the first turn first. Throws InputError.
CameraTrack read_camera_track(const std::filesystem::path& path, const std::string& order);

}  // namespace spindrift
