// A tracked camera or object, from a .chan file.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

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
  bool turns_about_z;

  [[nodiscard]] std::size_t bytes() const { return 8 * rotation.parts[0].keys().size() * sizeof(Track::Key); }
};

// Reads the file that a table's `file` names, in its `rotation_order`, and adds it to the scene's fingerprint and
// warnings. Throws InputError.
std::shared_ptr<const PoseTrack> load_pose_track(const Section& keys, std::string_view table, InputCache& files,
                                                 SceneDescription& scene);

}  // namespace spindrift
