// Objects' boxes, masks and classes, in the COCO format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/frame/object_labels.h"
#include "host/io/json.h"
#include "host/scene/scene.h"

namespace spindrift {

// The classes of a whole job, numbered from 1.
class Categories {
 public:
  Categories() = default;
  // In this order. No name comes twice.
  explicit Categories(const std::vector<std::string>& names);
  // In the order of their names.
  explicit Categories(const SceneDescription& scene);

  [[nodiscard]] int id_of(const std::string& name) const { return ids_.at(name); }
  [[nodiscard]] const Json& list() const { return list_; }
  // Why a labels file of an earlier run can't join this job's, if it can't.
  [[nodiscard]] std::optional<std::string> conflict_with(const Json& labels) const;

 private:
  std::map<std::string, int> ids_;
  Json list_ = Json::array();
};

// Notices different meshes that fall into one class only because their files have the same name.
class NamesakeMeshes {
 public:
  // Returns a warning for each class that this scene is the first to put in doubt.
  std::vector<std::string> add(const SceneDescription& scene);

 private:
  std::map<std::string, std::uint64_t> first_meshes_;
  std::set<std::string> reported_;
};

// A whole COCO data set of one picture. Ids are unique across a job's frames.
Json coco_labels(const SceneDescription& scene, int frame, const ObjectLabels& labels, const Categories& categories,
                 const std::string& picture, const std::string& stamp);

}  // namespace spindrift
