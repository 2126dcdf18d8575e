#include "host/scene/idle_keys.h"

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "host/models/built_in_models.h"
#include "host/scene/frame_list.h"
#include "host/scene/pose_track.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/seabed_keys.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"
#include "kernels/film/lens.h"

namespace spindrift {
namespace {

// Shots often start at frame 1001. A job that runs on past its keyframes is ordinary, and gets no warning.
void warn_of_late_keyframes(const Section& section, int last_frame, std::vector<std::string>& diagnostics) {
  for (const std::string_view name : section.keyed_names()) {
    const Track track = section.track(name);
    if (track.clock() == Track::Clock::kFrame && track.keys().front().at > last_frame)
      diagnostics.push_back(fmt::format(
          "warning: {0} is keyed from frame {1} to {2}, after all the frames asked for; choose those with --frames",
          section.locate(name), track.keys().front().at, track.keys().back().at));
  }
}

// `result` says what happens outside the track.
void warn_of_unused_track(const std::string& table, std::string_view result, const Track& track, const FrameBounds& job,
                          std::vector<std::string>& diagnostics) {
  const double first = track.keys().front().at;
  const double last = track.keys().back().at;
  if (track.is_constant() || (job.last >= first && job.first <= last)) return;
  diagnostics.push_back(
      fmt::format("warning: {}.file runs from frame {} to {}, so {} in all the frames asked for; give --frames {}-{}",
                  table, first, last, result, std::ceil(first), std::floor(last)));
}

}  // namespace

void warn_of_idle_keys(const Settings& settings, const FrameBounds& job, SceneDescription& scene) {
  const auto warn_if = [&](bool is_idle, const Section& section, std::string_view name, std::string_view remedy) {
    if (is_idle && section.is_set(name))
      scene.diagnostics.push_back(fmt::format("warning: {} has no effect {}", section.locate(name), remedy));
  };
  const Section& camera = settings["camera"];
  const Section& seabed = settings["seabed"];
  warn_if(scene.render.shutter > 0 && scene.render.samples == 1 && !scene.has_white_water(), settings["render"],
          "shutter", "with one sample; for motion blur, set render.samples to 8 or more");
  if (scene.render.shutter > 0 && scene.render.samples == 1 && scene.has_white_water())
    scene.diagnostics.push_back(
        fmt::format("warning: {} only streaks spray with one sample; for motion blur, set render.samples to 8 or more",
                    settings["render"].locate("shutter")));
  warn_if(!camera.is_set("file"), camera, "rotation_order", "without camera.file; remove it, or give the file");
  const bool has_gltf = camera.is_set("file") && is_gltf(camera.text("file"));
  warn_if(has_gltf, camera, "rotation_order", "on a glTF camera; remove it");
  warn_if(!has_gltf, camera, "name", "unless camera.file is glTF; remove it");
  const bool is_panorama = scene.camera.lens_type == LensType::kEquirectangular;
  warn_if(is_panorama, camera, "shift", "on an equirectangular camera; turn it with heading");
  warn_if(is_panorama, settings["render"], "overscan", "on an equirectangular camera, which sees all round");
  warn_if(!scene.camera.f_stop, camera, "focus", "without camera.f_stop; give one, such as 2.8");
  warn_if(!scene.camera.f_stop && !camera.is_set("focal_length"), camera, "sensor_width",
          "without camera.focal_length or camera.f_stop; give one");
  warn_if(scene.sky.rain > 0 && !scene.has_rain(), settings["rain"], "rate", "unless render.shading is \"physical\"");
  if (scene.seabed) {
    const bool has_map = seabed_shape(settings) == "file";
    for (const char* name : {"range", "place", "layer"})
      warn_if(!has_map, seabed, name, "without seabed.file; remove it, or give the file");
    for (const char* name : {"center", "size"})
      warn_if(!has_map && !scene.seabed->texture, seabed, name, "without seabed.file or seabed.texture; give one");
  }
  if (camera.is_set("file"))
    warn_of_unused_track("camera", "the camera holds still", scene.camera.position.axes[0], job, scene.diagnostics);
  for (const char* table : {"camera", "sun", "moon", "render", "wind", "sky", "rain", "foam"})
    warn_of_late_keyframes(settings[table], job.last, scene.diagnostics);
  for (const char* family : {"waves", "lights"}) {
    for (const auto& [name, section] : settings.named(family))
      warn_of_late_keyframes(section, job.last, scene.diagnostics);
  }
  for (const auto& [name, system] : settings.named("waves"))
    warn_if(system.text("type") == "table", system, "from", "on a table, which has directions of its own; remove it");
  for (const SceneObject& built : scene.objects) {
    const Section& object = settings.named("objects").at(built.name);
    warn_if(!built.floats, object, "draft", "on an object that does not float; lower its position");
    warn_if(!built.floats && object.text("motion") == "dynamic", object, "motion",
            "on an object that does not float; set floats = true");
    for (const char* name : {"periods", "damping"})
      warn_if(object.text("motion") != "dynamic", object, name, "without motion = \"dynamic\"; set it");
    warn_if(built_in_model(object.text("mesh")) && object.text("up") == "z", object, "up",
            "on a built-in mesh; remove it");
    warn_if(!built.rotation, object, "rotation_order", "without its file; remove it, or give the file");
    if (built.rotation)
      warn_of_unused_track("objects." + built.name, "the object only coasts", built.position.axes[0], job,
                           scene.diagnostics);
    warn_of_late_keyframes(object, job.last, scene.diagnostics);
  }
}

}  // namespace spindrift
