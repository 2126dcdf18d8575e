// A mesh with its materials, from a file or a built-in shape.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "host/io/image.h"
#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr std::size_t kMaxMeshTriangles = 20'000'000;

struct Material {
  float roughness = 0.5f;
  float metallic = 0;
  std::shared_ptr<const Image> colour_map = {};  // sRGB
  std::shared_ptr<const Image> metallic_roughness_map =
      {};  // roughness in green and metallic in blue, as glTF has them
};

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
  std::vector<std::filesystem::path> dependencies;  // other files that it references
  // Set by `finalise`.
  Vec3f low{}, high{};
  std::uint64_t hash = 0;

  // Validates the mesh, and computes its bounds and hash. Throws InputError for one that can't be drawn.
  void finalise();
  // In memory. A texture counts once for each material that uses it.
  [[nodiscard]] std::size_t bytes() const;
};

// OBJ, glTF or GLB, by its extension. All throw InputError.
Model read_model(const std::filesystem::path& path);
Model read_obj(const std::filesystem::path& path);
Model read_gltf(const std::filesystem::path& path);

}  // namespace spindrift
