// The materials of a glTF file, and of its common extensions.
#pragma once

#include <tiny_gltf.h>

#include <vector>

#include "host/io/model.h"
#include "kernels/math/vector.h"

namespace spindrift {

// A texture's set of coordinates, and their KHR_texture_transform.
struct UvLayout {
  int set = 0;
  Vec2d offset = {}, scale = {1, 1};
  double rotation = 0;  // rad

  [[nodiscard]] Vec2d applied_to(const Vec2d& uv) const;
  bool operator==(const UvLayout&) const = default;
};

// The part of a material that goes into its vertices. They have one pair of coordinates, which all its maps share.
struct VertexMaterial {
  Vec3d colour;
  UvLayout layout;
  bool uses_alpha, has_maps;
};

// Fills the model's materials: the file's, then a default one. Throws InputError.
std::vector<VertexMaterial> add_gltf_materials(const tinygltf::Model& file, Model& model);

}  // namespace spindrift
