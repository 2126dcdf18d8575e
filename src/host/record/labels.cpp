#include "host/record/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/frame/object_labels.h"
#include "host/io/json.h"
#include "host/record/coco_mask.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "kernels/math/lanes.h"
#include "kernels/objects/sight_rays.h"
#include "kernels/raster/mesh.h"
#include "kernels/shading/data_passes.h"

namespace spindrift {
namespace {

std::vector<std::string> sorted_categories(const SceneDescription& scene) {
  std::set<std::string> names;
  for (const SceneObject& object : scene.objects) names.insert(object.category);
  return {names.begin(), names.end()};
}

double to_thousandths(double share) { return std::round(1000 * share) / 1000; }

Json shown_part(const ObjectLabel& label, const Extent& picture) {
  const std::vector<PixelRun> mask = label.mask();
  const int left = std::ranges::min(mask, {}, &PixelRun::left).left;
  const int end = std::ranges::max(mask, {}, &PixelRun::end).end;
  long area = 0;
  for (const PixelRun& run : mask) area += run.end - run.left;
  const std::optional<double> contrast = label.weber_contrast();
  return {{"bbox", {left, mask.front().y, end - left, mask.back().y + 1 - mask.front().y}},
          {"area", area},
          // COCO's tools neither reward nor penalise the detection of a crowd, and trainers leave it out.
          {"iscrowd", label.is_visible() ? 0 : 1},
          {"visible", label.is_visible()},
          {"contrast", contrast ? Json(to_thousandths(*contrast)) : Json()},
          {"truncated", label.bounds.pass_edge && label.reaches_edge},
          {"subpixel", label.is_speck()},
          {"segmentation", {{"size", {picture.height, picture.width}}, {"counts", coco_run_lengths(mask, picture)}}}};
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

Json coco_labels(const SceneDescription& scene, int frame, const ObjectLabels& labels, const Categories& categories,
                 const std::string& picture, const std::string& stamp) {
  Json annotations = Json::array();
  Json hidden = Json::array();
  for (const auto& [number, label] : labels.by_object()) {
    const SceneObject& object = scene.objects[number];
    const Json about{{"category_id", categories.id_of(object.category)},
                     {"name", object.name},
                     {"object_id", kFirstObjectNumber + number},
                     {"hidden_by_water", to_thousandths(label.share(kSightBehindWater))},
                     {"hidden_by_objects", to_thousandths(label.share(kSightBehindObject))}};
    if (label.runs.empty() && !label.is_speck()) {
      hidden.emplace_back(about)["submerged"] = label.is_submerged();
      continue;
    }
    Json& annotation =
        annotations.emplace_back(Json{{"id", long{frame} * kMaxObjects + number + 1}, {"image_id", frame}});
    annotation.update(about);
    annotation.update(shown_part(label, {scene.output.width, scene.output.height}));
  }
  const Json image{{"id", frame},
                   {"file_name", picture},
                   {"width", scene.output.width},
                   {"height", scene.output.height},
                   {"hidden_objects", hidden}};
  return {{"info", {{"description", stamp}}},
          {"images", Json::array({image})},
          {"annotations", annotations},
          {"categories", categories.list()}};
}

}  // namespace spindrift
