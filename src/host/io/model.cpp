#include "host/io/model.h"

#include <isa-l/crc64.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

void Model::finalise() {
  constexpr float kMaxMagnitude = 1e7;
  if (triangles.empty()) throw InputError("it has no faces, or is cut off");
  if (triangles.size() > kMaxMeshTriangles) throw InputError("it is past the limit of {} triangles", kMaxMeshTriangles);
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
  const auto add_to_hash = [&](const auto& values) {
    hash =
        crc64_ecma_refl(hash, reinterpret_cast<const unsigned char*>(values.data()), values.size() * sizeof(values[0]));
  };
  add_to_hash(vertices);
  add_to_hash(triangles);
  for (Material& material : materials) {
    material.roughness = saturate(material.roughness);
    material.metallic = saturate(material.metallic);
    add_to_hash(std::array{material.roughness, material.metallic});
    if (material.colour_map) add_to_hash(material.colour_map->pixels);
    if (material.metallic_roughness_map) add_to_hash(material.metallic_roughness_map->pixels);
  }
}

std::size_t Model::bytes() const {
  std::size_t total = vertices.size() * sizeof(ModelVertex) + triangles.size() * sizeof(ModelTriangle);
  for (const Material& material : materials) {
    for (const Image* map : {material.colour_map.get(), material.metallic_roughness_map.get()})
      total += map != nullptr ? map->bytes() : 0;
  }
  return total;
}

Model read_model(const std::filesystem::path& path) try {
  const std::string format = format_of(path);
  if (format != ".obj" && format != ".gltf" && format != ".glb")
    throw InputError("it must end in .obj, .gltf or .glb, or be one of sphere, box, buoy, boat and speedboat");
  Model model = format == ".obj" ? read_obj(path) : read_gltf(path);
  model.finalise();
  return model;
} catch (const InputError& error) {
  throw InputError("can't use \"{}\" as a mesh: {}", path.string(), error.what());
}

}  // namespace spindrift
