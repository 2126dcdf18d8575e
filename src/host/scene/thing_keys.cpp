#include "host/scene/thing_keys.h"

#include <algorithm>

#include "host/objects/built_in_models.h"

namespace spindrift {
namespace {

constexpr std::size_t kMostDrawnTriangles = 60'000'000;

void hint_at_units(const SceneObject& object, Scene& scene) {
  const Vec3d size = (object.model->high - object.model->low) * object.scale.at({});
  const double longest = std::max({size.x, size.y, size.z});
  if (longest < 0.02 || longest > 600)
    scene.remarks.push_back(fmt::format("warning: objects.{} is {:.3g} m long; meshes are read in metres, so {}",
                                        object.name, longest,
                                        longest > 1 ? "for one in millimetres set scale = 0.001" : "check its scale"));
}

}  // namespace

void add_things(const Settings& settings, InputCache& files, Scene& scene) {
  std::map<std::string, std::shared_ptr<const Model>> models;
  std::size_t distinct = 0;
  std::size_t drawn = 0;
  for (const auto& [name, keys] : settings.named("objects")) {
    const std::string mesh = keys.text("mesh");
    std::shared_ptr<const Model>& model = models[mesh];
    if (!model) {
      model = built_in_model(mesh);
      if (!model) model = keys.read_file_of("mesh", [&](const auto& path) { return files.get(path, read_model); });
      for (const std::string& warning : model->warnings)
        scene.remarks.push_back(fmt::format("warning: \"{}\" {}", mesh, warning));
      distinct += model->triangles.size();
    }
    drawn += model->triangles.size();
    if (distinct > kMostMeshTriangles || drawn > kMostDrawnTriangles)
      throw InputError("{}: past the limit of {} triangles in all meshes, or of {} in all objects", keys.locate("mesh"),
                       kMostMeshTriangles, kMostDrawnTriangles);
    const auto track = [&section = keys](const char* key) {
      return section.is_set(key) ? std::optional(section.track(key)) : std::nullopt;
    };
    scene.objects.push_back({name, keys.find<std::string>("category").value_or(std::filesystem::path(mesh).stem()),
                             model, keys.vector_track("position"), keys.vector_track("scale"), track("heading"),
                             track("draft"),
                             keys.is_set("color") ? std::optional(keys.vector_track("color")) : std::nullopt,
                             keys.number("bow"), keys.get<bool>("floats"), keys.get<bool>("wake"),
                             std::abs(scene.time.speed) < 1e-9 ? 0 : scene.output.fps / scene.time.speed});
    hint_at_units(scene.objects.back(), scene);
    keys.add_to(scene.fingerprint);
    scene.fingerprint.add(std::vector{model->hash}).add(scene.objects.back().category);
  }
  for (const auto& [name, keys] : settings.named("ripples")) {
    scene.ripples.push_back({keys.pair("position"), keys.number("time"), keys.number("radius"), keys.number("height")});
    keys.add_to(scene.fingerprint);
  }
}

}  // namespace spindrift
