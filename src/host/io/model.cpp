#include "host/io/model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <isa-l/crc64.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/material.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// A NaN takes the lower bound.
void clamp_factors(Material& material) {
  constexpr float kMostEmission = 1e4f, kMostNormalScale = 100;
  for (float* share : {&material.roughness, &material.metallic, &material.specular, &material.opacity})
    *share = saturate(*share);
  material.normal_scale = clamp(material.normal_scale, -kMostNormalScale, kMostNormalScale);
  material.emission = component_min(component_max(material.emission, {}), grey(kMostEmission));
}

}  // namespace

void require_mesh_size(double triangles, double vertices) {
  constexpr std::size_t kMaxVertices = 3 * kMaxMeshTriangles;
  if (triangles > kMaxMeshTriangles) throw InputError("it is past the limit of {} triangles", kMaxMeshTriangles);
  if (vertices > kMaxVertices) throw InputError("it is past the limit of {} vertices", kMaxVertices);
}

void Model::finalise() {
  constexpr float kMaxMagnitude = 1e7;
  if (triangles.empty() && ignored.contains("points and lines")) throw InputError("it has only points or lines");
  if (triangles.empty()) throw InputError("it has no faces, or is cut off");
  require_mesh_size(static_cast<double>(triangles.size()), 0);
  low = grey(kMaxMagnitude);
  high = grey(-kMaxMagnitude);
  for (const ModelTriangle& triangle : triangles) {
    for (const unsigned index : triangle.corners) {
      if (index >= vertices.size())
        throw InputError("a face has the index {}, but there are only {} vertices", index, vertices.size());
      const auto& [p, n, uv, c] = vertices[index];
      for (const float value : {p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, c.x, c.y, c.z}) {
        if (!(abs(value) <= kMaxMagnitude))
          throw InputError("vertex {} holds {}, which is not a number within {:g} of zero", index, value,
                           kMaxMagnitude);
      }
      low = component_min(low, p);
      high = component_max(high, p);
    }
  }
  // Far from the origin, float precision would collapse its triangles.
  if (dot(low, low) > square(100.0f) * dot(high - low, high - low))
    throw InputError("it lies over 100 times its size from its origin; move it there, and place it with `position`");
  waterplanes = {low.y, high.y};
  for (const auto& [corners, material] : triangles)
    waterplanes.add_triangle(
        {vertices[corners[0]].position, vertices[corners[1]].position, vertices[corners[2]].position});
  const auto add_to_hash = [&](const auto& values) {
    hash =
        crc64_ecma_refl(hash, reinterpret_cast<const unsigned char*>(values.data()), values.size() * sizeof(values[0]));
  };
  add_to_hash(vertices);
  add_to_hash(triangles);
  std::map<const Image*, std::size_t> numbers{{nullptr, 0}};
  for (Material& material : materials) {
    clamp_factors(material);
    add_to_hash(std::array{material.roughness, material.metallic, material.specular, material.normal_scale,
                           material.emission.x, material.emission.y, material.emission.z, material.opacity});
    add_to_hash(std::array{material.has_hard_edges, material.has_square_texels});
    add_to_hash(material.wrap);
    for (const Image* map : material.maps()) {
      const auto [entry, is_new] = numbers.try_emplace(map, numbers.size());
      add_to_hash(std::array{entry->second});
      if (is_new) add_to_hash(map->pixels);
    }
  }
}

std::size_t Model::bytes() const {
  std::size_t total = vertices.size() * sizeof(ModelVertex) + triangles.size() * sizeof(ModelTriangle);
  for (const Material& material : materials) {
    for (const Image* map : material.maps()) total += map != nullptr ? map->bytes() : 0;
  }
  return total;
}

Model read_model(const std::filesystem::path& path, UpAxis up) try {
  const std::map<std::string, Model (*)(const std::filesystem::path&)> readers{
      {".obj", read_obj},         {".gltf", read_gltf},       {".glb", read_gltf},       {".stl", read_with_assimp},
      {".ply", read_with_assimp}, {".dae", read_with_assimp}, {".fbx", read_with_assimp}};
  const auto reader = readers.find(format_of(path));
  if (reader == readers.end())
    throw InputError(
        "it must end in .obj, .gltf, .glb, .stl, .ply, .dae or .fbx, or be one of sphere, box, buoy, boat, speedboat "
        "and ship");
  Model model = reader->second(path);
  if (up == UpAxis::kZ) {
    for (ModelVertex& vertex : model.vertices) {
      for (Vec3f* v : {&vertex.position, &vertex.normal}) *v = {v->x, v->z, -v->y};
    }
  }
  model.finalise();
  if (!model.ignored.empty())
    model.warnings.push_back(
        fmt::format("is drawn without its {:.600}", fmt::format("{}", fmt::join(model.ignored, ", "))));
  return model;
} catch (const InputError& error) {
  throw InputError("can't use \"{}\" as a mesh: {}", path.string(), error.what());
}

}  // namespace spindrift
