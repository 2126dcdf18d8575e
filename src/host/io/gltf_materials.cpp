#include "host/io/gltf_materials.h"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/gltf_file.h"
#include "host/io/image.h"
#include "host/io/material.h"
#include "host/io/model.h"
#include "host/io/model_textures.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

using Picture = ModelTextures::Picture;

struct TextureUse {
  int index;
  UvLayout layout;
};

TextureUse texture_use(int index, int set, const GltfExtension& transform) {
  const Vec3d offset = transform["offset"].triple(0);
  const Vec3d scale = transform["scale"].triple(1);
  return {
      index,
      {transform["texCoord"].integer(set), {offset.x, offset.y}, {scale.x, scale.y}, transform["rotation"].number(0)}};
}

template <class Info>
TextureUse texture_use(const Info& info) {
  return texture_use(info.index, info.texCoord, {info.extensions, "KHR_texture_transform"});
}

TextureUse texture_use(const GltfExtension& info) {
  return texture_use(info["index"].integer(), info["texCoord"].integer(0), info["extensions"]["KHR_texture_transform"]);
}

Vec3d first_three(const std::vector<double>& values) {
  return values.size() < 3 ? Vec3d{} : Vec3d{values[0], values[1], values[2]};
}

struct MetallicColour {
  Vec3f colour;
  float metallic;
};

// A metallic m and a base colour c give a diffuse colour of (1 - F0) (1 - m) c, and a specular one of F0 (1 - m) + m c.
// In luminance, that is a quadratic in m. The diffuse colour of the extension is scaled by 1 less the specular's
// maximum.
MetallicColour from_diffuse_and_specular(Vec3f diffuse, const Vec3f& specular) {
  constexpr float kF0 = 0.04f;
  const float shine = luminance(specular);
  if (!(shine > kF0)) return {diffuse, 0};
  diffuse = diffuse * ((1 - std::max({specular.x, specular.y, specular.z})) / (1 - kF0));
  const float linear = luminance(diffuse) + shine - 2 * kF0;
  const float metallic = saturate((sqrt(square(linear) + 4 * kF0 * (shine - kF0)) - linear) / (2 * kF0));
  return {component_min(diffuse + specular - grey(kF0 * (1 - metallic)), grey(1.0f)), metallic};
}

class MaterialReader {
 public:
  MaterialReader(const tinygltf::Model& file, Model& model) : file_(file), model_(model), textures_(model) {}

  VertexMaterial add(const tinygltf::Material& source) {
    material_ = {};
    layout_.reset();
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    const GltfExtension glossy(source.extensions, "KHR_materials_pbrSpecularGlossiness");
    Vec3d colour = glossy ? glossy["diffuseFactor"].triple(1) : first_three(pbr.baseColorFactor);
    material_.colour_map =
        map(glossy ? texture_use(glossy["diffuseTexture"]) : texture_use(pbr.baseColorTexture), "colour");
    set_alpha(source,
              static_cast<float>(glossy ? glossy["diffuseFactor"].at(3).number(1) : pbr.baseColorFactor.back()));
    if (glossy) {
      colour = convert<double>(set_from_specular_glossiness(glossy, convert<float>(colour)));
    } else {
      material_.roughness = static_cast<float>(pbr.roughnessFactor);
      material_.metallic = static_cast<float>(pbr.metallicFactor);
      material_.metallic_roughness_map = map(texture_use(pbr.metallicRoughnessTexture), "roughness");
    }
    material_.normal_map = map(texture_use(source.normalTexture), "normal");
    material_.normal_scale = static_cast<float>(source.normalTexture.scale);
    material_.emission_map = map(texture_use(source.emissiveTexture), "emissive");
    // A lost map would leave the whole surface glowing.
    if (material_.emission_map || source.emissiveTexture.index < 0)
      material_.emission = convert<float>(
          first_three(source.emissiveFactor) *
          GltfExtension(source.extensions, "KHR_materials_emissive_strength")["emissiveStrength"].number(1));
    if (source.occlusionTexture.index >= 0) model_.ignored.insert("occlusion maps");
    material_.emission = material_.emission * material_.opacity;  // which transmission leaves whole
    set_specular_and_transmission(source);
    model_.materials.push_back(material_);
    return {colour, layout_.value_or(UvLayout{}), source.alphaMode != "OPAQUE", layout_.has_value()};
  }

 private:
  Picture picture(const tinygltf::Texture& texture) {
    const int index = GltfExtension(texture.extensions, "EXT_texture_webp")["source"].integer(texture.source);
    if (index < 0) {
      model_.ignored.insert("textures that have no PNG, JPEG or WebP picture");
      return nullptr;
    }
    const tinygltf::Image& image = gltf_item(file_.images, index, "picture");
    const std::span<const unsigned char> bytes =
        image.bufferView >= 0 ? bytes_of_view(file_, image.bufferView) : image.image;
    return textures_.named(image.uri.empty() ? fmt::format("image {}", index) : image.uri, [&] {
      if (bytes.empty()) throw InputError("there is no file \"{:.200}\"", image.uri);
      return std::string(bytes.begin(), bytes.end());
    });
  }

  // A material's first map sets the coordinates and the sampler of all.
  Picture map(const TextureUse& use, const char* kind) {
    if (use.index < 0) return nullptr;
    if (layout_ && use.layout != *layout_) {
      model_.ignored.insert(fmt::format("{} maps that have coordinates of their own", kind));
      return nullptr;
    }
    const tinygltf::Texture& texture = gltf_item(file_.textures, use.index, "texture");
    if (!layout_ && texture.sampler >= 0) {
      const tinygltf::Sampler& sampler = gltf_item(file_.samplers, texture.sampler, "sampler");
      const auto wrap = [](int mode) {
        return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? TextureWrap::kClamp
               : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? TextureWrap::kMirror
                                                               : TextureWrap::kRepeat;
      };
      material_.wrap = {wrap(sampler.wrapS), wrap(sampler.wrapT)};
      material_.has_square_texels = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    layout_ = use.layout;
    return picture(texture);
  }

  void set_alpha(const tinygltf::Material& source, float alpha) {
    if (source.alphaMode == "BLEND") {
      material_.opacity = alpha;
      material_.coverage_map = textures_.coverage(material_.colour_map, false);
    } else if (source.alphaMode == "MASK") {
      const auto cutoff = static_cast<float>(source.alphaCutoff);
      material_.opacity = alpha >= cutoff ? 1 : 0;
      material_.specular = material_.opacity;
      material_.has_hard_edges = true;
      material_.coverage_map = textures_.coverage(material_.colour_map, false, saturate(cutoff / max(alpha, 1e-9f)));
    }
  }

  void set_specular_and_transmission(const tinygltf::Material& source) {
    const GltfExtension specular(source.extensions, "KHR_materials_specular");
    const GltfExtension transmission(source.extensions, "KHR_materials_transmission");
    material_.specular *= static_cast<float>(specular["specularFactor"].number(1)) *
                          luminance(convert<float>(specular["specularColorFactor"].triple(1)));
    // With its map lost, a window's factor would clear the whole hull. Metal never transmits.
    if (!transmission["transmissionTexture"])
      material_.opacity *=
          1 - static_cast<float>(transmission["transmissionFactor"].number(0)) * (1 - saturate(material_.metallic));
    if (specular["specularTexture"] || specular["specularColorTexture"]) model_.ignored.insert("specular maps");
    if (transmission["transmissionTexture"]) model_.ignored.insert("transmission where a map sets it");
  }

  // Returns the factor on the base colour.
  Vec3f set_from_specular_glossiness(const GltfExtension& glossy, const Vec3f& diffuse) {
    const Vec3f specular = convert<float>(glossy["specularFactor"].triple(1));
    const auto glossiness = static_cast<float>(glossy["glossinessFactor"].number(1));
    const Picture shine = map(texture_use(glossy["specularGlossinessTexture"]), "specular");
    if (!shine && !(material_.colour_map && luminance(specular) > 0.1f)) {
      const MetallicColour converted = from_diffuse_and_specular(diffuse, specular);
      material_.metallic = converted.metallic;
      material_.roughness = 1 - glossiness;
      return converted.colour;
    }
    auto& maps = converted_[{material_.colour_map, shine,
                             fmt::format("{} {} {} {} {} {} {}", diffuse.x, diffuse.y, diffuse.z, specular.x,
                                         specular.y, specular.z, glossiness)}];
    if (!maps.first) maps = convert_texels(shine, diffuse, specular, glossiness);
    std::tie(material_.colour_map, material_.metallic_roughness_map) = maps;
    material_.metallic = material_.roughness = 1;
    return grey(1.0f);
  }

  std::pair<Picture, Picture> convert_texels(const Picture& shine, const Vec3f& diffuse, const Vec3f& specular,
                                             float glossiness) {
    const Image& model = material_.colour_map ? *material_.colour_map : *shine;
    const auto at_that_size = [&](const Picture& source) {
      Image white(1, 1);
      white.pixels = {255, 255, 255};
      return (source ? *source : white).resized(model.width, model.height, {.is_box = true});
    };
    const Image colours = at_that_size(material_.colour_map);
    const Image shines = at_that_size(shine);
    Image base(model.width, model.height);
    Image packed(model.width, model.height);
    const auto byte = [](float level) { return round_to_int(255 * saturate(level)); };
    for (int i = 0; i < model.width * model.height; ++i) {
      const auto [colour, metallic] =
          from_diffuse_and_specular(colours.linear(i) * diffuse, shines.linear(i) * specular);
      const float gloss = shines.channels == 4 ? to_float(row_of(shines.pixels.data(), i, 4)[3]) / 255 : 1;
      store_rgb(
          {i, 0, 1}, base.pixels.data(),
          byte(linear_to_srgb(colour.x)) | byte(linear_to_srgb(colour.y)) << 8 | byte(linear_to_srgb(colour.z)) << 16);
      store_rgb({i, 0, 1}, packed.pixels.data(), byte(1 - gloss * glossiness) << 8 | byte(metallic) << 16);
    }
    return {textures_.keep(std::move(base)), textures_.keep(std::move(packed))};
  }

  const tinygltf::Model& file_;
  Model& model_;
  ModelTextures textures_;
  std::map<std::tuple<Picture, Picture, std::string>, std::pair<Picture, Picture>> converted_;
  // Of the material that is being read.
  Material material_;
  std::optional<UvLayout> layout_;
};

}  // namespace

Vec2d UvLayout::applied_to(const Vec2d& uv) const {
  const Vec2d scaled{uv.x * scale.x, uv.y * scale.y};
  if (rotation == 0) return offset + scaled;
  return offset + scaled * std::cos(rotation) + Vec2d{scaled.y, -scaled.x} * std::sin(rotation);
}

std::vector<VertexMaterial> add_gltf_materials(const tinygltf::Model& file, Model& model) {
  MaterialReader reader(file, model);
  std::vector<VertexMaterial> materials;
  materials.reserve(file.materials.size() + 1);
  for (const tinygltf::Material& material : file.materials) materials.push_back(reader.add(material));
  model.materials.emplace_back();
  materials.push_back({grey<double>(kDefaultAlbedo), {}, false, false});
  return materials;
}

}  // namespace spindrift
