// EXT_meshopt_compression and KHR_draco_mesh_compression.
#include <draco/compression/decode.h>
#include <meshoptimizer.h>
#include <tiny_gltf.h>

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/child_process.h"
#include "host/io/gltf_file.h"
#include "host/io/json.h"
#include "host/io/model.h"

namespace spindrift {
namespace {

// The decoder only asserts what this checks.
std::vector<unsigned char> decode_meshopt(const tinygltf::Model& file, const GltfExtension& packing) {
  const std::span<const unsigned char> source = bytes_of_buffer(
      file, packing["buffer"].integer(), packing["byteOffset"].number(0), packing["byteLength"].number(-1));
  const std::size_t count = packing["count"].integer(0);
  const std::size_t stride = packing["byteStride"].integer(0);
  const std::string mode = packing["mode"].text();
  const std::string filter = packing["filter"].text();
  const bool has_valid_stride =
      mode == "ATTRIBUTES"
          ? stride % 4 == 0 && stride > 0 && stride <= 256
          : (stride == 2 || stride == 4) && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
  constexpr std::size_t kBestRatio = 64;  // 16 bytes take at least two bits
  if (!has_valid_stride || count > (source.size() + 1) * kBestRatio / stride)
    throw InputError("a meshopt buffer view has an impossible mode, count or stride");

  std::vector<unsigned char> bytes(count * stride);
  using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const Decoder decode = mode == "ATTRIBUTES"  ? Decoder{meshopt_decodeVertexBuffer}
                         : mode == "TRIANGLES" ? Decoder{meshopt_decodeIndexBuffer}
                                               : Decoder{meshopt_decodeIndexSequence};
  if (decode(bytes.data(), count, stride, source.data(), source.size()) != 0)
    throw InputError("its meshopt data is damaged or cut off");
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (!filter.empty() && filter != "NONE") {
    throw InputError("a meshopt buffer view can't have the filter \"{:.30}\"", filter);
  }
  return bytes;
}

// Each attribute has glTF's component type and count, and its values. The indices stand under an empty name.
Json decode_draco(const tinygltf::Model& file, const GltfExtension& packing) {
  const std::span<const unsigned char> source = bytes_of_view(file, packing["bufferView"].integer());
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(source.data()), source.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw InputError("its Draco data is damaged or cut off: {}", decoded.status().error_msg());
  const draco::Mesh& mesh = *decoded.value();
  require_mesh_size(mesh.num_faces(), mesh.num_points());

  std::vector<unsigned> indices;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) indices.push_back(corner.value());
  }
  Json arrays{{"", {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 1, to_binary<unsigned>(indices)}}};
  const std::map<draco::DataType, int> types{{draco::DT_INT8, TINYGLTF_COMPONENT_TYPE_BYTE},
                                             {draco::DT_UINT8, TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE},
                                             {draco::DT_INT16, TINYGLTF_COMPONENT_TYPE_SHORT},
                                             {draco::DT_UINT16, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT},
                                             {draco::DT_UINT32, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                                             {draco::DT_FLOAT32, TINYGLTF_COMPONENT_TYPE_FLOAT}};
  for (const std::string& name : packing["attributes"].keys()) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(packing["attributes"][name].integer());
    if (name.empty() || attribute == nullptr || !types.contains(attribute->data_type()) ||
        attribute->num_components() > 4)
      throw InputError("its Draco data lacks the attribute \"{:.40}\"", name);
    const std::size_t stride = attribute->byte_stride();
    std::vector<unsigned char> bytes(mesh.num_points() * stride);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
      attribute->GetMappedValue(point, &bytes[point.value() * stride]);
    arrays[name] = {types.at(attribute->data_type()), attribute->num_components(), Json::binary(std::move(bytes))};
  }
  return arrays;
}

void point_at_new_buffer(tinygltf::BufferView& view, std::vector<unsigned char> bytes, tinygltf::Model& file) {
  view.buffer = static_cast<int>(file.buffers.size());
  view.byteOffset = 0;
  view.byteLength = bytes.size();
  file.buffers.emplace_back().data = std::move(bytes);
}

void add_accessors(tinygltf::Primitive& primitive, Json& arrays, tinygltf::Model& file) {
  for (auto& [name, array] : arrays.items()) {
    tinygltf::Accessor accessor;
    accessor.normalized = primitive.attributes.contains(name) &&
                          gltf_item(file.accessors, primitive.attributes[name], "accessor").normalized;
    accessor.componentType = array[0];
    const int components = array[1];
    accessor.type = components == 1 ? TINYGLTF_TYPE_SCALAR : components;  // TINYGLTF_TYPE_VEC2 is 2, and so on
    accessor.count =
        array[2].get_binary().size() / components / tinygltf::GetComponentSizeInBytes(accessor.componentType);
    accessor.bufferView = static_cast<int>(file.bufferViews.size());
    point_at_new_buffer(file.bufferViews.emplace_back(), std::move(array[2].get_binary()), file);
    (name.empty() ? primitive.indices : primitive.attributes[name]) = static_cast<int>(file.accessors.size());
    file.accessors.push_back(std::move(accessor));
  }
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
}

}  // namespace

void decompress_gltf(tinygltf::Model& file) {
  std::size_t file_bytes = 0;
  for (const tinygltf::Buffer& buffer : file.buffers) file_bytes += buffer.data.size();
  // Views may overlap, so that a small file could otherwise ask for any amount.
  constexpr std::size_t kMostGrowth = 256;
  std::size_t decoded_bytes = 0;
  for (tinygltf::BufferView& view : file.bufferViews) {
    const GltfExtension packing(view.extensions, "EXT_meshopt_compression");
    if (!packing) continue;
    point_at_new_buffer(view, decode_meshopt(file, packing), file);
    decoded_bytes += view.byteLength;
    if (decoded_bytes > kMostGrowth * file_bytes) throw InputError("its meshopt buffer views overlap");
  }

  std::vector<std::pair<tinygltf::Primitive*, GltfExtension>> packed;
  for (tinygltf::Mesh& mesh : file.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      if (const GltfExtension packing{primitive.extensions, "KHR_draco_mesh_compression"})
        packed.emplace_back(&primitive, packing);
    }
  }
  if (packed.empty()) return;
  Json decoded = decode_in_child(file_bytes, [&] {
    Json all = Json::array();
    for (const auto& [primitive, packing] : packed) all.push_back(decode_draco(file, packing));
    return all;
  });
  for (std::size_t i = 0; i < packed.size(); ++i) add_accessors(*packed[i].first, decoded[i], file);
}

}  // namespace spindrift
