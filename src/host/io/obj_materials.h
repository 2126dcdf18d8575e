// The text of OBJ and MTL files, and the materials of the latter. All of these throw InputError.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/model.h"
#include "host/io/model_textures.h"
#include "kernels/math/vector.h"

namespace spindrift {

// In UTF-8, with each line that a backslash continues joined to the next. Lines keep their numbers.
std::string read_obj_text(const std::filesystem::path& path);

std::string_view without_quotes(std::string_view name);

// The part of a material that goes into its vertices.
struct ObjMaterial {
  unsigned index;  // among the model's
  Vec3f colour;
  Vec2f uv_scale = {1, 1}, uv_offset = {};
};

class ObjMaterials {
 public:
  explicit ObjMaterials(Model& model);

  // `names` is the rest of an `mtllib` line.
  void add_libraries(const std::filesystem::path& folder, std::string_view names);
  // One that no library has is grey, with a warning.
  ObjMaterial named(std::string_view name);
  [[nodiscard]] static ObjMaterial plain() { return {0, grey(kDefaultAlbedo)}; }

 private:
  void add_library(const std::filesystem::path& path, const std::filesystem::path& mesh_folder);

  Model& model_;
  ModelTextures textures_{model_};
  std::map<std::string, ObjMaterial, std::less<>> materials_;
  std::vector<std::filesystem::path> libraries_;
  bool has_warned_ = false;  // of a missing library or material
};

}  // namespace spindrift
