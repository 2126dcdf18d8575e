#include "host/scene/camera_keys.h"

#include <ImathQuat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/io/input_cache.h"
#include "host/scene/keys.h"
#include "host/scene/object_keys.h"
#include "host/scene/pose_track.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

void apply_camera_track(const Section& keys, const PoseTrack& track, SceneDescription& scene) {
  CameraSettings& camera = scene.camera;
  camera.position = track.position;
  camera.rotation = track.rotation;
  const int lens_layer = std::max({keys.layer_of("fov"), keys.layer_of("vertical_fov"), keys.layer_of("focal_length")});
  camera.has_tracked_lens =
      track.vertical_fov && camera.lens != CameraSettings::Lens::kOrthographic && lens_layer < keys.layer_of("file");
  if (camera.has_tracked_lens) {
    camera.lens = CameraSettings::Lens::kVerticalFov;
    camera.lens_size = *track.vertical_fov;
  }
  if (track.position.axes[1].keys().front().value < 0 && !camera.is_mounted)
    scene.diagnostics.emplace_back("warning: camera.file starts under water; was it exported with y up?");
  scene.fingerprint.add(camera.lens_size.fingerprint());
}

void set_follow_target(const Section& keys, SceneDescription& scene) {
  scene.camera.follows_surface = keys.text("follow") == "surface";
  if (!scene.camera.follows_surface)
    scene.camera.followed_object = named_object(keys, "follow", "\"surface\"", {"surface"}, scene);
}

void set_lens(const Section& keys, SceneDescription& scene) {
  using enum CameraSettings::Lens;
  CameraSettings& camera = scene.camera;
  const auto choose = [&](CameraSettings::Lens lens, std::string_view name) {
    camera.lens = lens;
    camera.lens_size = keys.track(name);
  };
  if (keys.text("projection") == "orthographic") return choose(kOrthographic, "extent");
  choose(kHorizontalFov, "fov");
  if (keys.is_set("vertical_fov")) choose(kVerticalFov, "vertical_fov");
  if (keys.is_set("focal_length")) choose(kFocalLength, "focal_length");
  camera.sensor_width = keys.number("sensor_width");
  if (camera.lens == kFocalLength) {
    for (const Track::Key& key : camera.lens_size.keys()) {
      const Range allowed = key_named("camera.fov")->range;
      const double fov = 2 * degrees(std::atan(0.5 * camera.sensor_width / key.value));
      if (fov < allowed.min || fov > allowed.max)
        throw InputError("{}: {:g} mm on a sensor {:g} mm wide sees {:.3g} degrees, and the limits are {:g} and {:g}",
                         keys.locate("focal_length"), key.value, camera.sensor_width, fov, allowed.min, allowed.max);
    }
  }
  if (keys.is_set("f_stop")) camera.f_stop = keys.track("f_stop");
  if (!keys.is_set("focus")) return;
  if (std::holds_alternative<std::string>(keys.value("focus").value())) {
    camera.focused_object = named_object(keys, "focus", "a distance", {}, scene);
  } else {
    camera.focus = keys.track("focus");
  }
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
  camera.is_mounted = keys.is_set("mount");
  if (camera.is_mounted) camera.followed_object = named_object(keys, "mount", "", {}, scene);
  camera.shift = {axes("shift")[0], axes("shift")[1]};
  if (keys.is_set("look_at") && std::holds_alternative<std::string>(keys.value("look_at").value())) {
    camera.watched_object = named_object(keys, "look_at", "a point", {}, scene);
    if (camera.watched_object == camera.followed_object && camera.position.axes[0].is_constant() &&
        camera.position.at({}) == Vec3d{})
      throw InputError("{} is the camera's own position", keys.locate("look_at"));
  } else if (keys.is_set("look_at")) {
    camera.look_at = keys.vector_track("look_at");
    const Vec3d aim = camera.look_at->at({}) - camera.position.at({});
    if (camera.look_at->axes[0].is_constant() && camera.position.axes[0].is_constant() && dot(aim, aim) == 0)
      throw InputError("{} is the camera's own position", keys.locate("look_at"));
  }
  set_lens(keys, scene);
  if (keys.is_set("file")) apply_camera_track(keys, *load_pose_track(keys, "camera", files, scene), scene);
}

}  // namespace spindrift
