#include "host/scene/camera_keys.h"

#include <ImathQuat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/errors.h"
#include "host/io/input_cache.h"
#include "host/scene/camera_track.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/settings.h"
#include "host/scene/suggest.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

void warn_about_track(const Section& keys, const CameraTrack& track, SceneDescription& scene) {
  if (track.position.axes[1].keys().front().value < 0)
    scene.diagnostics.emplace_back("warning: camera.file starts under water; was it exported with y up?");
  // With no rotation about z, Blender's order and Nuke's agree.
  if (!keys.is_set("rotation_order") && track.turns_about_z)
    scene.diagnostics.emplace_back(
        R"(warning: camera.file is read in Blender's order, "XYZ"; for Nuke's, set camera.rotation_order = "ZXY")");
}

void apply_camera_track(const Section& keys, const CameraTrack& track, SceneDescription& scene) {
  CameraSettings& camera = scene.camera;
  camera.position = track.position;
  camera.rotation = track.rotation;
  const int lens_layer = keys.layer_of(keys.is_set("fov") ? "fov" : "vertical_fov");
  camera.has_tracked_lens =
      track.vertical_fov && camera.lens != CameraSettings::Lens::kOrthographic && lens_layer < keys.layer_of("file");
  if (camera.has_tracked_lens) {
    camera.lens = CameraSettings::Lens::kVerticalFov;
    camera.lens_size = *track.vertical_fov;
  }
  for (const Track& axis : track.position.axes) scene.fingerprint.add(axis.fingerprint());
  for (const Track& part : track.rotation) scene.fingerprint.add(part.fingerprint());
  scene.fingerprint.add(camera.lens_size.fingerprint());
}

void set_follow_target(const Section& keys, SceneDescription& scene) {
  const std::string target = keys.text("follow");
  std::vector<std::string> names{"surface"};
  for (const SceneObject& object : scene.objects) names.push_back(object.name);
  const auto index = static_cast<int>(std::ranges::find(names, target) - names.begin());
  if (index == std::ssize(names))
    throw InputError("{} must be \"surface\" or the name of an object, not \"{:.60}\"{}", keys.locate("follow"), target,
                     suggestion(nearest_name(target, names), "\"", "\""));
  scene.camera.follows_surface = index == 0;
  if (index > 0) scene.camera.followed_object = index - 1;
}

}  // namespace

void add_camera(const Section& keys, InputCache& files, SceneDescription& scene) {
  const auto axes = [&](std::string_view name) { return keys.get<std::vector<Track>>(name); };
  CameraSettings& camera = scene.camera;
  camera.position = keys.vector_track("position");
  camera.heading = keys.track("heading");
  camera.pitch = keys.track("pitch");
  camera.roll = keys.track("roll");
  if (keys.is_set("follow")) set_follow_target(keys, scene);
  camera.shift = {axes("shift")[0], axes("shift")[1]};
  if (keys.is_set("look_at")) {
    camera.look_at = keys.vector_track("look_at");
    const Vec3d aim = camera.look_at->at({}) - camera.position.at({});
    if (camera.look_at->axes[0].is_constant() && camera.position.axes[0].is_constant() && dot(aim, aim) == 0)
      throw InputError("{} is the camera's own position", keys.locate("look_at"));
  }
  using enum CameraSettings::Lens;
  camera.lens = keys.text("projection") == "orthographic" ? kOrthographic
                : keys.is_set("vertical_fov")             ? kVerticalFov
                                                          : kHorizontalFov;
  camera.lens_size = keys.track(camera.lens == kOrthographic  ? "extent"
                                : camera.lens == kVerticalFov ? "vertical_fov"
                                                              : "fov");
  if (!keys.is_set("file")) return;
  const std::string order = keys.text("rotation_order");
  const auto read = [&](const std::filesystem::path& path) { return read_camera_track(path, order); };
  const auto track = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read, order); });
  apply_camera_track(keys, *track, scene);
  warn_about_track(keys, *track, scene);
}

}  // namespace spindrift
