// A glTF file as tinygltf holds it, with checked access to its parts. All of these throw InputError.
#pragma once

#include <ImathMatrix.h>
#include <tiny_gltf.h>

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/errors.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Its images are left encoded. Every file that it names is added to `dependencies`.
tinygltf::Model load_gltf(const std::filesystem::path& path, std::vector<std::filesystem::path>& dependencies);

// Replaces what meshopt and Draco compressed with plain buffer views and accessors.
void decompress_gltf(tinygltf::Model& file);

template <class T>
const T& gltf_item(const std::vector<T>& items, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(items)) throw InputError("the index of a {} is out of range: {}", kind, index);
  return items[index];
}

// For row vectors. An empty part changes nothing.
Imath::M44d trs_matrix(const std::vector<double>& s, const std::vector<double>& q, const std::vector<double>& t);
// The node's own matrix if it has one, and otherwise that of those parts.
Imath::M44d node_matrix(const tinygltf::Node& node, const std::vector<double>& s, const std::vector<double>& q,
                        const std::vector<double>& t);

std::span<const unsigned char> bytes_of_buffer(const tinygltf::Model& file, int buffer, double offset, double length);
std::span<const unsigned char> bytes_of_view(const tinygltf::Model& file, int view);

// An object of an extension, which may be absent or of any shape. It refers into the file.
class GltfExtension {
 public:
  GltfExtension(const tinygltf::ExtensionMap& extensions, const std::string& name)
      : value_(extensions.contains(name) ? &extensions.at(name) : nullptr) {}

  explicit operator bool() const { return value_ != nullptr; }
  [[nodiscard]] GltfExtension operator[](const std::string& key) const {
    return GltfExtension(value_ != nullptr && value_->Has(key) ? &value_->Get(key) : nullptr);
  }
  [[nodiscard]] GltfExtension at(int place) const {
    return GltfExtension(value_ != nullptr && value_->ArrayLen() > static_cast<std::size_t>(place) ? &value_->Get(place)
                                                                                                   : nullptr);
  }

  [[nodiscard]] double number(double otherwise) const {
    return value_ != nullptr && value_->IsNumber() ? value_->GetNumberAsDouble() : otherwise;
  }
  [[nodiscard]] int integer(int otherwise = -1) const {
    return value_ != nullptr && value_->IsInt() ? value_->GetNumberAsInt() : otherwise;
  }
  [[nodiscard]] Vec3d triple(double otherwise) const {
    return {at(0).number(otherwise), at(1).number(otherwise), at(2).number(otherwise)};
  }
  [[nodiscard]] std::string text() const { return value_ != nullptr ? value_->Get<std::string>() : ""; }
  [[nodiscard]] std::vector<std::string> keys() const {
    return value_ != nullptr ? value_->Keys() : std::vector<std::string>();
  }

 private:
  explicit GltfExtension(const tinygltf::Value* value) : value_(value) {}

  const tinygltf::Value* value_;
};

}  // namespace spindrift
