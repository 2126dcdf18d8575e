// A mesh with its materials, from a file or a built-in shape.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "host/io/material.h"
#include "host/io/waterplanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr std::size_t kMaxMeshTriangles = 20'000'000;
inline constexpr float kDefaultAlbedo = 0.8f;  // of a surface with no material; taste

struct ModelVertex {
  Vec3f position;
  Vec3f normal;  // zero to use the face normal
  Vec2f uv;      // with v down the picture
  Vec3f colour;  // linear
};

struct ModelTriangle {
  std::array<unsigned, 3> corners;
  unsigned material;
};

struct Model {
  std::vector<ModelVertex> vertices;
  std::vector<ModelTriangle> triangles;
  std::vector<Material> materials;
  std::vector<std::string> warnings;
  std::set<std::string> ignored;                    // what the file holds that is not drawn, such as "animations"
  std::vector<std::filesystem::path> dependencies;  // other files that it references
  // Set by `finalise`.
  Vec3f low{}, high{};
  Waterplanes waterplanes;
  std::uint64_t hash = 0;

  // Validates the mesh, and computes its bounds and hash. Throws InputError for one that can't be drawn.
  void finalise();
  // In memory. A texture counts once for each material that uses it.
  [[nodiscard]] std::size_t bytes() const;
};

// Throws InputError if a mesh would be past its limits. Doubles, since a damaged file may claim any counts.
void require_mesh_size(double triangles, double vertices);

enum class UpAxis { kY, kZ };

// In the format that its extension names. With z up, it is turned so that +y becomes -z. All throw InputError.
Model read_model(const std::filesystem::path& path, UpAxis up = UpAxis::kY);
Model read_obj(const std::filesystem::path& path);
Model read_gltf(const std::filesystem::path& path);
// STL, PLY, Collada or FBX.
Model read_with_assimp(const std::filesystem::path& path);

}  // namespace spindrift
