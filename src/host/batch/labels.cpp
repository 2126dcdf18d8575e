#include "host/batch/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/frame/object_boxes.h"
#include "host/io/json.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "kernels/raster/mesh.h"

namespace spindrift {
namespace {

std::vector<std::string> sorted_categories(const SceneDescription& scene) {
  std::set<std::string> names;
  for (const SceneObject& object : scene.objects) names.insert(object.category);
  return {names.begin(), names.end()};
}

}  // namespace

Categories::Categories(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const int id = static_cast<int>(list_.size()) + 1;
    ids_[name] = id;
    list_.push_back({{"id", id}, {"name", as_utf8(name)}});
  }
}

Categories::Categories(const SceneDescription& scene) : Categories(sorted_categories(scene)) {}

// Rows may have been added to the table or taken from its end since, so either list may be the longer.
std::optional<std::string> Categories::conflict_with(const Json& labels) const {
  if (!labels.contains("categories") || !labels["categories"].is_array()) return "does not hold labels";
  const Json& theirs = labels["categories"];
  for (std::size_t i = 0; i < std::min(theirs.size(), list_.size()); ++i) {
    if (theirs[i] != list_[i])
      return fmt::format("has another class than \"{}\" as number {}", list_[i]["name"].get<std::string>(), i + 1);
  }
  return std::nullopt;
}

std::vector<std::string> NamesakeMeshes::add(const SceneDescription& scene) {
  std::vector<std::string> warnings;
  for (const SceneObject& object : scene.objects) {
    if (!object.has_default_category) continue;
    const std::uint64_t first = first_meshes_.try_emplace(object.category, object.model->hash).first->second;
    if (first != object.model->hash && reported_.insert(object.category).second) {
      warnings.push_back(
          fmt::format("warning: different meshes are named \"{}\", and so share one category; set objects.{}.category, "
                      "and the others'",
                      object.category, object.name));
    }
  }
  return warnings;
}

Json coco_labels(const SceneDescription& scene, int frame, const ObjectBoxes& boxes, const Categories& categories,
                 const std::string& picture, const std::string& stamp) {
  Json annotations = Json::array();
  for (const auto& [number, box] : boxes.by_object()) {
    const auto& [left, top, right, bottom] = box.pixels;
    annotations.push_back({{"id", long{frame} * kMaxObjects + number + 1},
                           {"image_id", frame},
                           {"category_id", categories.id_of(scene.objects[number].category)},
                           {"bbox", {left, top, right - left + 1, bottom - top + 1}},
                           {"area", box.area},
                           {"iscrowd", 0},
                           {"name", scene.objects[number].name}});
  }
  const Json image{
      {"id", frame}, {"file_name", picture}, {"width", scene.output.width}, {"height", scene.output.height}};
  return {{"info", {{"description", stamp}}},
          {"images", Json::array({image})},
          {"annotations", annotations},
          {"categories", categories.list()}};
}

}  // namespace spindrift
