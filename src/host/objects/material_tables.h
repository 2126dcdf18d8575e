// The materials of a scene's meshes, in the layout of kernels/objects/materials.h.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "host/io/model.h"
#include "kernels/math/lanes.h"
#include "kernels/objects/materials.h"
#include "kernels/texture/texel.h"

namespace spindrift {

struct MaterialTables {
  std::vector<Quad<float>> records;  // of each model's materials in turn
  std::vector<Texel> texels;
  MeshMaterials layout{};  // its pointers are null

  explicit MaterialTables(std::span<const Model* const> models);

  static std::size_t bytes_needed(std::span<const Model* const> models);
};

}  // namespace spindrift
