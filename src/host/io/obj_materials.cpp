#include "host/io/obj_materials.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/material.h"
#include "host/io/model.h"
#include "host/io/model_textures.h"
#include "host/io/text.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// As tinyobjloader spells them. Exporters use any case.
constexpr auto kMtlColours = std::to_array<std::string_view>({"Ka", "Kd", "Ks", "Ke"});
constexpr auto kMtlNumbers = std::to_array<std::string_view>({"Ns", "d", "Tr", "Pr", "Pm", "illum"});
constexpr auto kMtlMaps = std::to_array<std::string_view>(
    {"map_Kd", "map_d", "map_Ke", "map_Pr", "map_Pm", "map_Ns", "map_refl", "norm", "map_bump", "bump"});

template <std::size_t Count>
std::string_view spelling_in(const std::array<std::string_view, Count>& keywords, std::string_view word) {
  const auto found = std::ranges::find(keywords, lower_case(word), lower_case);
  return found == keywords.end() ? std::string_view() : *found;
}

// tinyobjloader would read anything that is not a number as zero. A comma stands for a decimal point.
std::vector<double> mtl_numbers(std::string text) {
  std::ranges::replace(text, ',', '.');
  std::vector<double> numbers;
  for (const std::string_view word : split(std::string_view(text).substr(0, text.find('#')))) {
    numbers.push_back(number_or_nan(word.substr(word.starts_with('+') ? 1 : 0)));
    if (!(std::abs(numbers.back()) < 1e7)) return {};
  }
  return numbers;
}

// The statements that are read, in the one form that the library takes.
std::string plain_mtl(std::string_view text, Model& model) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    const std::string_view rest = trimmed(line.substr(word.size()));
    const std::string_view colour = spelling_in(kMtlColours, word);
    const std::string_view number = spelling_in(kMtlNumbers, word);
    const std::string_view map = spelling_in(kMtlMaps, word);
    if (!colour.empty() || !number.empty()) {
      std::vector<double> values = mtl_numbers(std::string(rest));
      if (!colour.empty() && values.size() == 1) values.resize(3, values[0]);
      if (values.size() < (colour.empty() ? 1 : 3)) {
        model.ignored.insert(fmt::format("material line \"{:.40}\"", line));
      } else {
        plain += fmt::format("{}{} {}\n", colour, number, fmt::join(values, " "));
      }
    } else if (!map.empty()) {
      plain += fmt::format("{} {}\n", map == "map_refl" ? "map_Pm" : map, rest);
    } else if (lower_case(word) == "newmtl") {
      plain += fmt::format("newmtl {}\nKd {} {} {}\n", rest, kDefaultAlbedo, kDefaultAlbedo, kDefaultAlbedo);
    } else if (lower_case(word).starts_with("map_") || word == "disp" || word == "refl" || word == "decal") {
      // Exporters repeat the colour's map as the ambient one.
      if (lower_case(word) != "map_ka") model.ignored.insert(fmt::format("{:.20} textures", word));
    }
  }
  return plain;
}

// A bump map holds heights, but Blender writes normal maps under that name. Those are blue.
bool looks_like_normals(const Image& picture) {
  double excess = 0;
  for (std::size_t i = 0; i < picture.pixels.size(); i += picture.channels)
    excess += picture.pixels[i + 2] - picture.pixels[i];
  constexpr double kLeastExcess = 50;  // of 127 for a flat normal; taste
  return excess > kLeastExcess * picture.width * picture.height;
}

// Blender writes roughness maps as map_Ns, and metallic as Ka with illum 3.
template <class Load>
Material material_from_mtl(const tinyobj::material_t& source, const Load& load, ModelTextures& textures, Model& model) {
  const auto metallic_map = load(source.metallic_texname);
  const auto roughness_map =
      load(source.roughness_texname.empty() ? source.specular_highlight_texname : source.roughness_texname);
  Material material{roughness_map          ? 1
                    : source.roughness > 0 ? source.roughness
                                           : roughness_of_shininess(source.shininess),
                    metallic_map                                ? 1
                    : source.metallic == 0 && source.illum == 3 ? source.ambient[0]
                                                                : source.metallic,
                    load(source.diffuse_texname), textures.metallic_roughness(metallic_map, roughness_map)};
  const bool has_bump = source.normal_texname.empty();
  material.normal_map = load(has_bump ? source.bump_texname : source.normal_texname);
  if (has_bump) material.normal_scale = source.bump_texopt.bump_multiplier;
  if (material.normal_map && !looks_like_normals(*material.normal_map)) {
    model.ignored.insert("bump maps of heights");
    material.normal_map = nullptr;
  }
  material.emission_map = load(source.emissive_texname);
  material.emission = {source.emission[0], source.emission[1], source.emission[2]};
  if (material.emission_map && material.emission == Vec3f{}) material.emission = grey(1.0f);
  material.coverage_map = textures.coverage(load(source.alpha_texname), true);
  // Exporters disagree on the sense of d and Tr, and nobody models a surface that can't be seen.
  material.opacity = source.dissolve > 0 && !material.coverage_map ? source.dissolve : 1;
  if (source.diffuse_texopt.clamp) material.wrap = {TextureWrap::kClamp, TextureWrap::kClamp};
  return material;
}

}  // namespace

std::string read_obj_text(const std::filesystem::path& path) {
  const std::string file = without_utf16(read_file(path, std::size_t{4} << 30));
  std::string joined;
  joined.reserve(file.size());
  std::size_t breaks = 0;
  for (std::string_view text = without_byte_order_mark(file); !text.empty();) {
    const std::size_t unread = text.size();
    const std::string_view line = take_line(text);
    const bool continues = trimmed(line).ends_with('\\') && !trimmed(line).starts_with('#');
    joined += continues ? line.substr(0, line.rfind('\\')) : line;
    if (unread > line.size()) ++breaks;
    if (continues) {
      joined += ' ';
    } else {
      joined.append(std::exchange(breaks, 0), '\n');
    }
  }
  return joined;
}

std::string_view without_quotes(std::string_view name) {
  name = trimmed(name);
  return name.size() > 1 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
}

ObjMaterials::ObjMaterials(Model& model) : model_(model) { model.materials.emplace_back(); }

void ObjMaterials::add_libraries(const std::filesystem::path& folder, std::string_view names) {
  std::vector<std::filesystem::path> paths{find_referenced_file(folder, without_quotes(names))};
  // One name with spaces, as Blender writes it, or else several that each end in .mtl.
  if (!is_plain_file(paths[0])) {
    paths.clear();
    const std::string lowered = lower_case(names);
    for (std::size_t start = 0; !trimmed(names.substr(start)).empty();) {
      const std::size_t suffix = lowered.find(".mtl", start);
      const std::size_t end = std::min(lowered.find_first_of(" \t", suffix), names.size());
      paths.push_back(find_referenced_file(folder, without_quotes(names.substr(start, end - start))));
      start = end;
    }
  }
  for (const std::filesystem::path& path : paths) add_library(path, folder);
}

void ObjMaterials::add_library(const std::filesystem::path& path, const std::filesystem::path& mesh_folder) {
  constexpr std::size_t kMaxLibraries = 1000;
  if (std::ranges::count(libraries_, path) > 0) return;
  if (libraries_.size() == kMaxLibraries) throw InputError("it is past the limit of {} material files", kMaxLibraries);
  libraries_.push_back(path);
  model_.dependencies.push_back(path);
  if (!is_plain_file(path)) {
    model_.warnings.push_back(fmt::format("lacks its material file \"{:.300}\", and is grey there", path.string()));
    has_warned_ = true;
    return;
  }
  std::istringstream text(plain_mtl(read_obj_text(path), model_));
  std::map<std::string, int> numbers;
  std::vector<tinyobj::material_t> sources;
  std::string warning;
  std::string error;
  tinyobj::LoadMtl(&numbers, &sources, &text, &warning, &error);
  // A texture is named from the library's folder, but some exporters name it from the mesh's.
  const auto load = [&](const std::string& name) {
    const bool is_by_library =
        !name.empty() && is_plain_file(find_referenced_file(path.parent_path(), without_quotes(name)));
    return textures_.file(is_by_library ? path.parent_path() : mesh_folder, without_quotes(name));
  };
  for (const tinyobj::material_t& source : sources) {
    if (source.name.empty()) continue;  // the library makes one up for an empty file
    const auto index = static_cast<unsigned>(model_.materials.size());
    const Material& material = model_.materials.emplace_back(material_from_mtl(source, load, textures_, model_));
    const tinyobj::texture_option_t& layout = source.diffuse_texopt;
    materials_.try_emplace(
        std::string(without_quotes(source.name)),
        ObjMaterial{index,
                    material.colour_map ? grey(1.0f) : Vec3f{source.diffuse[0], source.diffuse[1], source.diffuse[2]},
                    {layout.scale[0], layout.scale[1]},
                    {layout.origin_offset[0], layout.origin_offset[1]}});
  }
}

ObjMaterial ObjMaterials::named(std::string_view name) {
  if (const auto found = materials_.find(without_quotes(name)); found != materials_.end()) return found->second;
  if (!std::exchange(has_warned_, true))
    model_.warnings.push_back(fmt::format("has no material file with \"{:.60}\" in it, and is grey there", name));
  return plain();
}

}  // namespace spindrift
