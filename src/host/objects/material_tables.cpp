#include "host/objects/material_tables.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <iterator>
#include <map>
#include <span>
#include <vector>

#include "host/io/image.h"
#include "host/io/material.h"
#include "host/io/model.h"
#include "host/io/model_textures.h"
#include "host/noise/texture_map.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/materials.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {
namespace {

// What one layer of the textures is made from.
struct LayerSource {
  bool is_relief;                      // a normal map and coverage, and not a colour and metallic-roughness
  std::array<const Image*, 2> images;  // either may be null
  std::array<TextureWrap, 2> wrap;
  bool has_square_texels;

  auto operator<=>(const LayerSource&) const = default;
};

// In the order of their records.
std::array<LayerSource, 3> layer_sources(const Material& material) {
  const auto source = [&](bool is_relief, const Image* first, const Image* second) {
    return LayerSource{is_relief, {first, second}, material.wrap, material.has_square_texels};
  };
  return {source(false, material.colour_map.get(), material.metallic_roughness_map.get()),
          source(false, material.emission_map.get(), nullptr),
          source(true, material.normal_map.get(), material.coverage_map.get())};
}

using Layers = std::map<LayerSource, int>;

Layers texture_layers(std::span<const Model* const> models) {
  Layers layers;
  for (const Model* model : models) {
    for (const Material& material : model->materials) {
      for (const LayerSource& source : layer_sources(material)) {
        if (source.images[0] != nullptr || source.images[1] != nullptr)
          layers.try_emplace(source, static_cast<int>(layers.size()));
      }
    }
  }
  return layers;
}

// All layers have one size, so that SIMD lanes can sample different ones.
int texture_size(const Layers& layers) {
  constexpr int kSquareEnlargement = 16;  // after which interpolation only softens a texel's edge
  int size = 16;
  for (const auto& [source, layer] : layers) {
    for (const Image* image : source.images) {
      if (image != nullptr)
        size = max(size, max(image->width, image->height) * (source.has_square_texels ? kSquareEnlargement : 1));
    }
  }
  size = static_cast<int>(std::bit_ceil<unsigned>(min(size, kMaxTextureSide)));
  constexpr std::size_t kMaxTextureTexels = 32 << 20;
  while (size > 16 && layers.size() * size * size > kMaxTextureTexels) size /= 2;
  return size;
}

std::vector<Texel> layer_texels(const LayerSource& source, int size, int level_count) {
  const auto resized = [&](const Image* image, bool is_srgb) {
    return image == nullptr ? Image()
                            : image->resized(size, size,
                                             {is_srgb, source.wrap[0] == TextureWrap::kRepeat,
                                              source.wrap[1] == TextureWrap::kRepeat, source.has_square_texels});
  };
  const Image first = resized(source.images[0], !source.is_relief);
  const Image second = resized(source.images[1], false);
  const auto level = [](const Image& image, int texel, int channel, float otherwise) {
    return image.pixels.empty() ? otherwise
                                : to_float(row_of(image.pixels.data(), texel, image.channels)[channel]) / 255;
  };
  return texture_map(size, level_count, [&](int i) -> Channels<float> {
    if (source.is_relief)
      return {2 * level(first, i, 0, 0.5f) - 1, 2 * level(first, i, 1, 0.5f) - 1, level(second, i, 0, 1), 0, 0};
    const Vec3f colour = first.pixels.empty() ? grey(1.0f) : first.linear(i);
    return {colour.x, colour.y, colour.z, level(second, i, 1, 1), level(second, i, 2, 1)};
  });
}

std::array<Quad<float>, kMaterialRecords> records_of(const Material& material, const Layers& layers) {
  const auto layer = [&](MaterialRecord record) {
    const auto found = layers.find(layer_sources(material)[record]);
    return found == layers.end() ? -1 : to_float(found->second);
  };
  const auto flag = [](bool is_set) { return is_set ? 1.0f : 0.0f; };
  return {
      {{material.roughness, material.metallic, material.specular, layer(kFinishRecord)},
       {material.emission.x, material.emission.y, material.emission.z, layer(kEmissionRecord)},
       {material.opacity, material.normal_map ? material.normal_scale : 0, flag(material.has_hard_edges),
        layer(kReliefRecord)},
       {static_cast<float>(material.wrap[0]), static_cast<float>(material.wrap[1]), flag(material.is_opaque()), -1}}};
}

}  // namespace

MaterialTables::MaterialTables(std::span<const Model* const> models) {
  const Layers layers = texture_layers(models);
  const int size = texture_size(layers);
  const int level_count = std::countr_zero<unsigned>(size) - 1;
  layout.textures = {nullptr, size, level_count, static_cast<int>(layers.size())};
  texels.resize(layers.size() * level_offset(size, level_count));
  for (const auto& [source, layer] : layers)
    std::ranges::copy(layer_texels(source, size, level_count),
                      row_of(texels.data(), layer, level_offset(size, level_count)));
  for (const Model* model : models) {
    for (const Material& material : model->materials) {
      std::ranges::copy(records_of(material, layers), std::back_inserter(records));
      layout.has_emission = layout.has_emission || material.emission != Vec3f{};
      layout.has_normal_maps = layout.has_normal_maps || material.normal_map;
      layout.has_clear_parts = layout.has_clear_parts || !material.is_opaque();
      layout.has_texture_edges = layout.has_texture_edges || material.wrap != Material().wrap;
    }
  }
}

std::size_t MaterialTables::bytes_needed(std::span<const Model* const> models) {
  const Layers layers = texture_layers(models);
  return layers.size() * square(texture_size(layers)) * sizeof(Texel) * 3 / 2;
}

}  // namespace spindrift
