#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/ear_clipping.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/model.h"
#include "host/io/text.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

std::string read_obj_text(const std::filesystem::path& path) {
  std::string text = read_file(path, std::size_t{4} << 30);
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  return text;
}

// tinyobjloader would read anything that is not a number as zero, and split a material file's name at the spaces that
// Blender leaves in. Returns the text of the material files that are found.
std::string scan_obj_lines(std::string_view text, const std::filesystem::path& folder, Model& model) {
  std::string materials;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    if (line.starts_with("mtllib ")) {
      const auto& file = model.dependencies.emplace_back(folder / line.substr(7, line.find_last_not_of(" \t") - 6));
      if (std::error_code ignored; is_regular_file(file, ignored)) materials += read_obj_text(file) + '\n';
    }
    if (!line.starts_with("v ") && !line.starts_with("v\t")) continue;
    std::string_view rest = line.substr(1);
    for (int axis = 0; axis < 3; ++axis) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t+"), rest.size()));
      double value = NAN;
      rest.remove_prefix(std::from_chars(rest.begin(), rest.end(), value).ptr - rest.begin());
      if (!std::isfinite(value)) throw InputError("line {}: \"{:.60}\" is not a vertex of three numbers", number, line);
    }
  }
  return materials;
}

// Blender writes its roughness r as Ns = 1000 (1 - r)^2, and its metallic as Ka with illum 3.
void add_obj_materials(const std::vector<tinyobj::material_t>& materials, const std::filesystem::path& folder,
                       Model& model) {
  std::map<std::string, std::shared_ptr<const Image>> pictures{{"", nullptr}};
  for (const tinyobj::material_t& source : materials) {
    std::string name = source.diffuse_texname;
    std::ranges::replace(name, '\\', '/');
    try {
      if (pictures.try_emplace(name).second)
        pictures[name] = std::make_shared<Image>(read_image(model.dependencies.emplace_back(folder / name)));
    } catch (const InputError& error) {
      model.warnings.push_back(fmt::format("is drawn without a texture: {}", error.what()));
    }
    model.materials.push_back({source.roughness > 0 ? source.roughness : 1 - sqrt(saturate(source.shininess / 1000)),
                               source.metallic == 0 && source.illum == 3 ? source.ambient[0] : source.metallic,
                               pictures[name]});
  }
  model.materials.emplace_back();
}

ModelVertex obj_vertex(const tinyobj::attrib_t& attributes, const tinyobj::index_t& index, const Vec3f& colour) {
  const auto read = [](const std::vector<float>& values, int item, int width) {
    if (item < 0 || item >= std::ssize(values) / width) throw InputError("a face has an index out of range");
    const float* first = row_of(values.data(), item, width);
    return Vec3f{first[0], first[1], width > 2 ? first[2] : 0};
  };
  const Vec3f uv = index.texcoord_index == -1 ? Vec3f{} : read(attributes.texcoords, index.texcoord_index, 2);
  const Vec3f srgb = read(attributes.colors, index.vertex_index, 3);
  return {read(attributes.vertices, index.vertex_index, 3),
          index.normal_index == -1 ? Vec3f{} : read(attributes.normals, index.normal_index, 3),
          {uv.x, 1 - uv.y},
          colour * Vec3f{srgb_to_linear(srgb.x), srgb_to_linear(srgb.y), srgb_to_linear(srgb.z)}};
}

}  // namespace

Model read_obj(const std::filesystem::path& path) {
  std::string text = read_obj_text(path);
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  Model model;
  std::istringstream material_text(scan_obj_lines(text, folder, model));
  const bool ends_in_mid_line = !text.ends_with('\n');
  std::istringstream stream(std::move(text));
  tinyobj::attrib_t attributes;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> materials;
  std::string warning;
  std::string error;
  tinyobj::MaterialStreamReader material_reader(material_text);
  if (!tinyobj::LoadObj(&attributes, &shapes, &materials, &warning, &error, &stream, &material_reader, false))
    throw InputError("{}", error.substr(0, error.find('\n')));
  const auto has_warning = [&](std::string_view words) { return warning.find(words) != std::string::npos; };
  if (has_warning("Degenerated face")) throw InputError("a face has fewer than three corners; is the file cut off?");

  if (has_warning("not found"))
    model.warnings.emplace_back("lacks its material file, or a material in it, and is grey there");
  add_obj_materials(materials, folder, model);
  constexpr float kDefaultAlbedo = 0.8f;  // taste
  std::vector<bool> is_used(attributes.vertices.size() / 3);
  for (const tinyobj::shape_t& shape : shapes) {
    const std::vector<unsigned char>& sizes = shape.mesh.num_face_vertices;
    if (std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != shape.mesh.indices.size())
      throw InputError("a face is past the limit of 255 corners; export it in triangles");
    auto index = shape.mesh.indices.begin();
    for (std::size_t face = 0; face < shape.mesh.material_ids.size(); ++face) {
      const unsigned material = std::min<std::size_t>(shape.mesh.material_ids[face], materials.size());
      const float* diffuse = material < materials.size() ? materials[material].diffuse : nullptr;
      const Vec3f colour = model.materials[material].colour_map ? grey(1.0f)
                           : diffuse != nullptr                 ? Vec3f{diffuse[0], diffuse[1], diffuse[2]}
                                                                : grey(kDefaultAlbedo);
      const auto first = static_cast<unsigned>(model.vertices.size());
      std::vector<Vec3f> corners(sizes[face]);
      for (Vec3f& corner : corners) {
        corner = model.vertices.emplace_back(obj_vertex(attributes, *index, colour)).position;
        is_used[index++->vertex_index] = true;
      }
      for (const auto& [a, b, c] : clip_ears(corners))
        model.triangles.push_back({{first + a, first + b, first + c}, material});
    }
  }
  if (ends_in_mid_line && std::find(is_used.begin(), is_used.end(), false) != is_used.end())
    throw InputError("it ends in the middle of a line, before all its vertices are used; is it cut off?");
  return model;
}

}  // namespace spindrift
