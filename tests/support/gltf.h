// Small glTF files, with their data embedded.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/model.h"

namespace spindrift {

// It starts as a square 2 m wide that faces +z and stands on y = 0, with u to the right and v down.
class GltfBoard {
 public:
  GltfBoard();

  Json json;

  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  Json& material() { return json["materials"][0]; }

  // Each returns the index of what it adds.
  int add_view(std::span<const std::byte> bytes);
  template <class T>
  int add_accessor(const std::vector<T>& values, const std::string& type, int component_type = kFloat,
                   bool is_normalised = false) {
    return add_accessor(add_view(std::as_bytes(std::span(values))), values.size(), type, component_type, is_normalised);
  }
  int add_texture(const std::string& encoded);
  int add_texture(const Image& picture);

  // As a .gltf file, with a .bin beside it; or as a .glb file.
  void save(const std::string& name) const;
  [[nodiscard]] Model read() const;

  static constexpr int kByte = 5120, kUnsignedByte = 5121, kShort = 5122, kUnsignedShort = 5123, kFloat = 5126;

 private:
  int add_accessor(int view, std::size_t values, const std::string& type, int component_type, bool is_normalised);

  std::string buffer_;
};

Image picture_of(int width, int height, const std::vector<int>& levels);

// A board that uses most of what the reader knows: maps, transforms, instances, a skin, a morph target and sparse data.
GltfBoard elaborate_board();
GltfBoard draco_board();
GltfBoard meshopt_board();

}  // namespace spindrift
