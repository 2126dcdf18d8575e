#include "host/scene/object_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/input_cache.h"
#include "host/io/model.h"
#include "host/models/built_in_models.h"
#include "host/scene/hull_warnings.h"
#include "host/scene/pose_track.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/settings.h"
#include "host/scene/suggest.h"

namespace spindrift {
namespace {

constexpr std::size_t kMaxInstancedTriangles = 60'000'000;

SceneObject object_from(const std::string& name, const Section& keys, std::shared_ptr<const Model> model,
                        InputCache& files, SceneDescription& scene) {
  const auto track = [&](const char* key) { return keys.is_set(key) ? std::optional(keys.track(key)) : std::nullopt; };
  const auto triple = [&](const char* key) {
    return keys.is_set(key) ? std::optional(keys.triple(key)) : std::nullopt;
  };
  SceneObject object{.name = name,
                     .category = category_of(keys),
                     .has_default_category = !keys.is_set("category"),
                     .model = std::move(model),
                     .position = keys.vector_track("position"),
                     .scale = keys.vector_track("scale"),
                     .heading = track("heading"),
                     .draft = track("draft"),
                     .colour = keys.is_set("color") ? std::optional(keys.vector_track("color")) : std::nullopt,
                     .bow = keys.number("bow"),
                     // A tracked pose is already whole.
                     .floats = keys.get<bool>("floats") && (keys.is_set("floats") || !keys.is_set("file")),
                     .has_wake = keys.get<bool>("wake"),
                     .frames_per_second = scene.frames_per_second(),
                     .pitch = keys.track("pitch"),
                     .roll = keys.track("roll")};
  object.is_holdout = keys.get<bool>("holdout");
  if (object.floats && keys.text("motion") == "dynamic") object.inertia = {triple("periods"), triple("damping")};
  if (keys.is_set("file")) {
    const auto pose = load_pose_track(keys, "objects." + name, files, scene);
    object.position = pose->position;
    object.rotation = pose->rotation;
  }
  return object;
}

}  // namespace

int named_object(const Section& keys, std::string_view key, std::string_view other, std::vector<std::string> names,
                 const SceneDescription& scene) {
  const std::string target = keys.text(key);
  const auto found = std::ranges::find(scene.objects, target, &SceneObject::name);
  if (found != scene.objects.end()) return static_cast<int>(found - scene.objects.begin());
  for (const SceneObject& object : scene.objects) names.push_back(object.name);
  throw InputError("{} must be {}{}the name of an object, not \"{:.60}\"{}", keys.locate(key), other,
                   other.empty() ? "" : " or ", target, suggestion(nearest_name(target, names), "\"", "\""));
}

std::string category_of(const Section& object) {
  return object.find<std::string>("category").value_or(std::filesystem::path(object.text("mesh")).stem());
}

void add_objects_and_ripples(const Settings& settings, InputCache& files, SceneDescription& scene) {
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Model>> models;
  std::size_t unique_triangles = 0;
  std::size_t instanced_triangles = 0;
  for (const auto& [name, keys] : settings.named("objects")) {
    const std::string mesh = keys.text("mesh");
    const std::string up = keys.text("up");
    const auto read = [&](const std::filesystem::path& path) {
      return read_model(path, up == "z" ? UpAxis::kZ : UpAxis::kY);
    };
    std::shared_ptr<const Model>& model = models[{mesh, up}];
    if (!model) {
      model = built_in_model(mesh);
      if (!model) model = keys.read_file_of("mesh", [&](const auto& path) { return files.get(path, read, up); });
      for (const std::string& warning : model->warnings)
        scene.diagnostics.push_back(fmt::format("warning: \"{}\" {}", mesh, warning));
      unique_triangles += model->triangles.size();
    }
    instanced_triangles += model->triangles.size();
    if (unique_triangles > kMaxMeshTriangles || instanced_triangles > kMaxInstancedTriangles)
      throw InputError("{}: past the limit of {} triangles in all meshes, or of {} in all objects", keys.locate("mesh"),
                       kMaxMeshTriangles, kMaxInstancedTriangles);
    scene.objects.push_back(object_from(name, keys, model, files, scene));
    warn_about_hull(scene.objects.back(), keys.is_set("bow"), scene.diagnostics);
    keys.add_to(scene.fingerprint);
    scene.fingerprint.add(std::vector{model->hash}).add(scene.objects.back().category);
  }
  for (const auto& [name, keys] : settings.named("ripples")) {
    scene.ripples.push_back({keys.pair("position"), keys.number("time"), keys.number("radius"), keys.number("height")});
    keys.add_to(scene.fingerprint);
  }
}

}  // namespace spindrift
