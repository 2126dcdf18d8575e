#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/ear_clipping.h"
#include "host/io/image.h"
#include "host/io/model.h"
#include "host/io/obj_materials.h"
#include "host/io/text.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// tinyobjloader would read anything that is not a number as zero.
void require_vertex(std::string_view line, int number) {
  std::string_view rest = line.substr(1);
  for (int axis = 0; axis < 3; ++axis) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t+"), rest.size()));
    double value = NAN;
    rest.remove_prefix(std::from_chars(rest.begin(), rest.end(), value).ptr - rest.begin());
    if (!std::isfinite(value)) throw InputError("line {}: \"{:.60}\" is not a vertex of three numbers", number, line);
  }
}

// tinyobjloader would cut names at their spaces, so it is given only the geometry.
struct ObjGeometry {
  std::string text;
  std::vector<ObjMaterial> materials{ObjMaterials::plain()};
  std::vector<unsigned> face_materials;  // among those
};

ObjGeometry split_off_materials(std::string_view text, const std::filesystem::path& folder, Model& model) {
  ObjMaterials libraries(model);
  ObjGeometry geometry;
  std::vector<std::string_view> used;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = trimmed(take_line(text));
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    const std::string_view rest = trimmed(line.substr(word.size()));
    if (rest.empty()) {
      geometry.text += '\n';
      continue;
    }
    if (word == "v") require_vertex(line, number);
    if (word == "f") geometry.face_materials.push_back(used.size());
    if (word == "mtllib") libraries.add_libraries(folder, rest);
    if (word == "usemtl") used.push_back(rest);
    if (word == "l" || word == "p") model.ignored.insert("points and lines");
    if (word == "curv" || word == "surf") model.ignored.insert("free-form curves and surfaces");
    if (word == "v" || word == "vt" || word == "vn" || word == "f") geometry.text += line;
    geometry.text += '\n';
  }
  for (const std::string_view name : used) geometry.materials.push_back(libraries.named(name));
  return geometry;
}

ModelVertex obj_vertex(const tinyobj::attrib_t& attributes, const tinyobj::index_t& index,
                       const ObjMaterial& material) {
  const auto read = [](const std::vector<float>& values, int item, int width) {
    if (item < 0 || item >= std::ssize(values) / width) throw InputError("a face has an index out of range");
    const float* first = row_of(values.data(), item, width);
    return Vec3f{first[0], first[1], width > 2 ? first[2] : 0};
  };
  const Vec3f uv = index.texcoord_index == -1 ? Vec3f{} : read(attributes.texcoords, index.texcoord_index, 2);
  const Vec3f srgb = read(attributes.colors, index.vertex_index, 3);
  return {read(attributes.vertices, index.vertex_index, 3),
          index.normal_index == -1 ? Vec3f{} : read(attributes.normals, index.normal_index, 3),
          {uv.x * material.uv_scale.x + material.uv_offset.x, 1 - (uv.y * material.uv_scale.y + material.uv_offset.y)},
          material.colour * Vec3f{srgb_to_linear(srgb.x), srgb_to_linear(srgb.y), srgb_to_linear(srgb.z)}};
}

}  // namespace

Model read_obj(const std::filesystem::path& path) {
  const std::string text = read_obj_text(path);
  Model model;
  ObjGeometry geometry = split_off_materials(text, std::filesystem::absolute(path).parent_path(), model);
  require_mesh_size(static_cast<double>(geometry.face_materials.size()), 0);
  std::istringstream stream(std::move(geometry.text));
  tinyobj::attrib_t attributes;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> no_materials;
  std::string warning;
  std::string error;
  if (!tinyobj::LoadObj(&attributes, &shapes, &no_materials, &warning, &error, &stream, nullptr, false))
    throw InputError("{}", error.substr(0, error.find('\n')));
  // With no groups or objects in that text, there is at most one shape.
  const tinyobj::mesh_t mesh = shapes.empty() ? tinyobj::mesh_t() : std::move(shapes[0].mesh);
  const auto& sizes = mesh.num_face_vertices;
  if (sizes.size() != geometry.face_materials.size())
    throw InputError("a face has fewer than three corners; is the file cut off?");
  if (std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != mesh.indices.size())
    throw InputError("a face is past the limit of 255 corners; export it in triangles");

  std::vector<bool> is_used(attributes.vertices.size() / 3);
  auto index = mesh.indices.begin();
  for (std::size_t face = 0; face < sizes.size(); ++face) {
    const ObjMaterial& material = geometry.materials[geometry.face_materials[face]];
    const auto first = static_cast<unsigned>(model.vertices.size());
    std::vector<Vec3f> corners(sizes[face]);
    for (Vec3f& corner : corners) {
      corner = model.vertices.emplace_back(obj_vertex(attributes, *index, material)).position;
      is_used[index++->vertex_index] = true;
    }
    for (const auto& [a, b, c] : clip_ears(corners))
      model.triangles.push_back({{first + a, first + b, first + c}, material.index});
  }
  if (!text.ends_with('\n') && std::find(is_used.begin(), is_used.end(), false) != is_used.end())
    throw InputError("it ends in the middle of a line, before all its vertices are used; is it cut off?");
  return model;
}

}  // namespace spindrift
