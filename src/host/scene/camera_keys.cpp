#include "host/scene/camera_keys.h"

#include <ImathQuat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/base/errors.h"
#include "host/io/input_cache.h"
#include "host/scene/lens_keys.h"
#include "host/scene/object_keys.h"
#include "host/scene/pose_track.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"
#include "kernels/film/lens.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

void apply_camera_track(const Section& keys, const PoseTrack& track, SceneDescription& scene) {
  CameraSettings& camera = scene.camera;
  camera.position = track.position;
  camera.rotation = track.rotation;
  const int lens_layer = std::max({keys.layer_of("fov"), keys.layer_of("vertical_fov"), keys.layer_of("focal_length"),
                                   keys.layer_of("intrinsics"), keys.layer_of("extent")});
  const std::string projection = keys.text("projection");
  const bool suits = track.extent ? projection == "orthographic" || keys.layer_of("projection") < keys.layer_of("file")
                                  : track.vertical_fov && projection == "perspective";
  camera.has_tracked_lens = suits && lens_layer < keys.layer_of("file");
  if (camera.has_tracked_lens) {
    camera.lens = track.extent ? CameraSettings::Lens::kOrthographic : CameraSettings::Lens::kVerticalFov;
    camera.lens_size = track.extent ? *track.extent : *track.vertical_fov;
    camera.calibration.reset();
  }
  if (camera.has_tracked_lens && track.extent) {
    camera.lens_type = LensType::kPinhole;
    camera.distortion = {};
    camera.f_stop.reset();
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

}  // namespace

void add_camera(const Settings& settings, InputCache& files, SceneDescription& scene) {
  const Section& keys = settings["camera"];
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
  set_lens(settings, scene);
  if (keys.is_set("file")) apply_camera_track(keys, *load_pose_track(keys, "camera", files, scene), scene);
  check_lens(keys, scene);
}

}  // namespace spindrift
