// A tracked camera or object, from a .chan file, or a camera from a glTF file.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "host/io/input_cache.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"

namespace spindrift {

// Keyed by frame.
struct PoseTrack {
  VectorTrack position;
  RotationTrack rotation;
  std::optional<Track> vertical_fov;
  std::optional<Track> extent;    // of an orthographic camera
  bool depends_on_order = false;  // of a .chan file's angles
  double keys_per_second = 0;     // see GltfCamera
  std::vector<std::filesystem::path> dependencies = {};

  [[nodiscard]] std::size_t bytes() const { return 8 * rotation.parts[0].keys().size() * sizeof(Track::Key); }
};

bool is_gltf(const std::filesystem::path& path);

// Reads the file that a table's `file` names, in its `rotation_order`, and adds it to the scene's fingerprint and
// warnings. Throws InputError.
std::shared_ptr<const PoseTrack> load_pose_track(const Section& keys, std::string_view table, InputCache& files,
                                                 SceneDescription& scene);

}  // namespace spindrift
