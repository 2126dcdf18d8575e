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
#include <vector>

#include "host/base/errors.h"
#include "host/io/input_cache.h"
#include "host/io/model.h"
#include "host/models/built_in_models.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/settings.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

constexpr std::size_t kMaxInstancedTriangles = 60'000'000;

void warn_about_units(const SceneObject& object, SceneDescription& scene) {
  constexpr double kMinPlausibleSize = 0.02;  // m; taste
  constexpr int kMaxPlausibleSize = 600;      // m; taste
  const Vec3d size = (object.model->high - object.model->low) * object.scale.at({});
  const double longest = std::max({size.x, size.y, size.z});
  if (longest < kMinPlausibleSize || longest > kMaxPlausibleSize)
    scene.diagnostics.push_back(
        fmt::format("warning: objects.{} is {:.3g} m long; meshes are read in metres, so {}", object.name, longest,
                    longest > 1 ? "for one in millimetres set scale = 0.001" : "check its scale"));
}

}  // namespace

std::string category_of(const Section& object) {
  return object.find<std::string>("category").value_or(std::filesystem::path(object.text("mesh")).stem());
}

void add_objects_and_ripples(const Settings& settings, InputCache& files, SceneDescription& scene) {
  std::map<std::string, std::shared_ptr<const Model>> models;
  std::size_t unique_triangles = 0;
  std::size_t instanced_triangles = 0;
  for (const auto& [name, keys] : settings.named("objects")) {
    const std::string mesh = keys.text("mesh");
    std::shared_ptr<const Model>& model = models[mesh];
    if (!model) {
      model = built_in_model(mesh);
      if (!model) model = keys.read_file_of("mesh", [&](const auto& path) { return files.get(path, read_model); });
      for (const std::string& warning : model->warnings)
        scene.diagnostics.push_back(fmt::format("warning: \"{}\" {}", mesh, warning));
      unique_triangles += model->triangles.size();
    }
    instanced_triangles += model->triangles.size();
    if (unique_triangles > kMaxMeshTriangles || instanced_triangles > kMaxInstancedTriangles)
      throw InputError("{}: past the limit of {} triangles in all meshes, or of {} in all objects", keys.locate("mesh"),
                       kMaxMeshTriangles, kMaxInstancedTriangles);
    const auto track = [&section = keys](const char* key) {
      return section.is_set(key) ? std::optional(section.track(key)) : std::nullopt;
    };
    scene.objects.push_back({name, category_of(keys), !keys.is_set("category"), model, keys.vector_track("position"),
                             keys.vector_track("scale"), track("heading"), track("draft"),
                             keys.is_set("color") ? std::optional(keys.vector_track("color")) : std::nullopt,
                             keys.number("bow"), keys.get<bool>("floats"), keys.get<bool>("wake"),
                             std::abs(scene.time.speed) < 1e-9 ? 0 : scene.output.fps / scene.time.speed});
    warn_about_units(scene.objects.back(), scene);
    keys.add_to(scene.fingerprint);
    scene.fingerprint.add(std::vector{model->hash}).add(scene.objects.back().category);
  }
  for (const auto& [name, keys] : settings.named("ripples")) {
    scene.ripples.push_back({keys.pair("position"), keys.number("time"), keys.number("radius"), keys.number("height")});
    keys.add_to(scene.fingerprint);
  }
}

}  // namespace spindrift
