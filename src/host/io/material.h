// A surface of a mesh, in glTF's metallic-roughness model. Its base colour is held by the vertices.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "host/io/image.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

enum class TextureWrap : std::uint8_t { kRepeat, kClamp, kMirror };

struct Material {
  float roughness = 0.5f;
  float metallic = 0;
  std::shared_ptr<const Image> colour_map = {};              // sRGB
  std::shared_ptr<const Image> metallic_roughness_map = {};  // roughness in green, and metallic in blue
  float specular = 1;                                        // on the reflectance of a dielectric

  std::shared_ptr<const Image> normal_map = {};  // in tangent space, with green up the picture
  float normal_scale = 1;

  Vec3f emission = {};
  std::shared_ptr<const Image> emission_map = {};  // sRGB

  // A surface that is partly clear still reflects, as glass does. Where the map cuts it out, nothing is left.
  float opacity = 1;
  std::shared_ptr<const Image> coverage_map = {};  // of one channel
  bool has_hard_edges = false;                     // whether that map is a mask, and not a blend

  std::array<TextureWrap, 2> wrap = {};  // along u and v
  bool has_square_texels = false;        // whether the maps are magnified without interpolation

  [[nodiscard]] bool is_opaque() const { return opacity >= 1 && !coverage_map; }
  [[nodiscard]] std::array<const Image*, 5> maps() const {
    return {colour_map.get(), metallic_roughness_map.get(), normal_map.get(), emission_map.get(), coverage_map.get()};
  }
};

// Blender's, which writes a roughness r as the Phong exponent 1000 (1 - r)^2.
inline float roughness_of_shininess(float exponent) { return 1 - sqrt(saturate(exponent / 1000)); }

}  // namespace spindrift
