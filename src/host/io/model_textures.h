// Finds and decodes the pictures that one mesh refers to.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "host/io/image.h"
#include "host/io/model.h"

namespace spindrift {

inline constexpr int kMaxTextureSide = 2048;  // pixels; a larger picture is reduced

// Where a file lies that a mesh names as its author's machine had it: with backslashes, in another case, or under
// folders that are not here. It tries ever shorter tails of the name in `folder`. If none is there, it gives the name.
std::filesystem::path find_referenced_file(const std::filesystem::path& folder, std::string_view name);

// A picture that can't be read becomes one of the model's warnings, and is null.
class ModelTextures {
 public:
  using Picture = std::shared_ptr<const Image>;

  explicit ModelTextures(Model& model) : model_(model) {}

  // Null for an empty name.
  Picture file(const std::filesystem::path& folder, std::string_view name);
  // `contents` is called only for a name that is new.
  Picture named(const std::string& name, const std::function<std::string()>& contents);

  // A map for Material::coverage_map: a picture's alpha, or its green if `or_grey` and it has none. Levels from
  // `cutoff` up become 1, and the rest 0. It is null if it would cut nothing out.
  Picture coverage(const Picture& picture, bool or_grey, std::optional<float> cutoff = {});

  // Packs grey maps, either of which may be null, as Material::metallic_roughness_map.
  Picture metallic_roughness(const Picture& metallic, const Picture& roughness);

  // Counts a picture toward the limit on a mesh's textures.
  Picture keep(Image image);

 private:
  Model& model_;
  std::map<std::string, Picture> pictures_;
  std::map<std::tuple<Picture, bool, std::optional<float>>, Picture> coverages_;
  std::map<std::pair<Picture, Picture>, Picture> packed_;
  std::size_t bytes_ = 0;
};

}  // namespace spindrift
