#include "host/io/gltf_accessor.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>

#include "host/base/errors.h"
#include "host/io/gltf_file.h"

namespace spindrift {
namespace {

template <class T>
double component_as(const unsigned char* bytes, bool normalises) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  if (std::is_integral_v<T> && normalises)
    return std::max(static_cast<double>(value) / std::numeric_limits<T>::max(), -1.0);
  return value;
}

double component_at(const unsigned char* bytes, int type, bool normalises) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return component_as<std::int8_t>(bytes, normalises);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return component_as<std::uint8_t>(bytes, normalises);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return component_as<std::int16_t>(bytes, normalises);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return component_as<std::uint16_t>(bytes, normalises);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return component_as<float>(bytes, normalises);
    default: return component_as<std::uint32_t>(bytes, normalises);
  }
}

int component_size(int type) {
  const int size = tinygltf::GetComponentSizeInBytes(type);
  if (size < 1 || size > 4) throw InputError("an accessor has the unknown component type {}", type);
  return size;
}

}  // namespace

GltfAccessor::GltfAccessor(const tinygltf::Model& file, int index)
    : accessor_(gltf_item(file.accessors, index, "accessor")),
      component_count_(tinygltf::GetNumComponentsInType(accessor_.type)),
      component_size_(component_size(accessor_.componentType)) {
  // Doubles can't overflow here. Some exporters write too short a view, so only the buffer's end counts.
  const auto locate = [&](int view_index, double offset, double items, double stride, double item_size) {
    const tinygltf::BufferView& view = gltf_item(file.bufferViews, view_index, "buffer view");
    if (offset < 0 || stride <= 0) throw InputError("accessor {} has an impossible offset or stride", index);
    return bytes_of_buffer(file, view.buffer, static_cast<double>(view.byteOffset) + offset,
                           items > 0 ? (items - 1) * stride + item_size : 0)
        .data();
  };
  const int item_size = component_count_ * component_size_;
  if (accessor_.bufferView >= 0) {
    const int stride = accessor_.ByteStride(gltf_item(file.bufferViews, accessor_.bufferView, "buffer view"));
    dense_ = locate(accessor_.bufferView, static_cast<double>(accessor_.byteOffset), static_cast<double>(count()),
                    stride, item_size);
    stride_ = stride;
  }
  const auto& sparse = accessor_.sparse;
  const int sparse_count = sparse.isSparse ? sparse.count : 0;
  constexpr std::size_t kMostZeros = 1 << 20;  // which take no room in the file
  if (sparse_count < 0 || (accessor_.bufferView < 0 && count() > kMostZeros + sparse_count))
    throw InputError("accessor {} claims {} items, but has no data for them", index, count());
  if (sparse_count == 0) return;
  const int index_size = component_size(sparse.indices.componentType);
  sparse_indices_ = locate(sparse.indices.bufferView, static_cast<double>(sparse.indices.byteOffset), sparse_count,
                           index_size, index_size);
  sparse_values_ = locate(sparse.values.bufferView, static_cast<double>(sparse.values.byteOffset), sparse_count,
                          item_size, item_size);
}

// Sparse indices ascend, so they are searched by bisection.
const unsigned char* GltfAccessor::address_of(std::size_t item) const {
  const auto& sparse = accessor_.sparse;
  for (std::size_t first = 0, end = sparse_indices_ != nullptr ? sparse.count : 0; first < end;) {
    const std::size_t middle = (first + end) / 2;
    const int type = sparse.indices.componentType;
    const double beyond =
        component_at(sparse_indices_ + middle * component_size(type), type, false) - static_cast<double>(item);
    if (beyond == 0) return sparse_values_ + middle * component_count_ * component_size_;
    if (beyond < 0) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return dense_ != nullptr ? dense_ + item * stride_ : nullptr;
}

double GltfAccessor::read(std::size_t item, int component, bool normalises) const {
  if (item >= count() || component >= component_count_) throw InputError("an attribute has too few values");
  const unsigned char* address = address_of(item);
  if (address == nullptr) return 0;
  return component_at(address + static_cast<std::size_t>(component) * component_size_, accessor_.componentType,
                      normalises);
}

}  // namespace spindrift
