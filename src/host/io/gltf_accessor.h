// The values of a glTF accessor: of any component type, normalised or not, and dense or sparse.
#pragma once

#include <tiny_gltf.h>

#include <cstddef>

#include "kernels/math/vector.h"

namespace spindrift {

// It refers into the file. All of it throws InputError.
class GltfAccessor {
 public:
  GltfAccessor(const tinygltf::Model& file, int index);

  [[nodiscard]] std::size_t count() const { return accessor_.count; }
  [[nodiscard]] int component_count() const { return component_count_; }

  [[nodiscard]] double value(std::size_t item, int component = 0) const {
    return read(item, component, accessor_.normalized);
  }
  // For colours and weights, whose integers are always normalised.
  [[nodiscard]] double share(std::size_t item, int component) const { return read(item, component, true); }
  [[nodiscard]] Vec3d triple(std::size_t item) const { return {value(item, 0), value(item, 1), value(item, 2)}; }

 private:
  [[nodiscard]] const unsigned char* address_of(std::size_t item) const;
  [[nodiscard]] double read(std::size_t item, int component, bool normalises) const;

  const tinygltf::Accessor& accessor_;
  int component_count_, component_size_;
  const unsigned char* dense_ = nullptr;  // null for zeros
  std::size_t stride_ = 0;
  const unsigned char* sparse_indices_ = nullptr;
  const unsigned char* sparse_values_ = nullptr;
};

}  // namespace spindrift
