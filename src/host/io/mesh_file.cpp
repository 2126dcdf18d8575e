#include "host/io/mesh_file.h"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <ios>
#include <iterator>
#include <new>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/io/partial_file.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

void write_obj(const std::filesystem::path& path, const TriangleMesh& mesh, const std::string& comment) {
  PartialFile file(path);
  fmt::memory_buffer line;
  const auto print = [&]<class... Values>(fmt::string_view format, Values... values) {
    line.clear();
    fmt::vformat_to(std::back_inserter(line), format, fmt::make_format_args(values...));
    file.append({line.data(), line.size()});
  };
  file.append(fmt::format("# {}\no sea\n", comment));
  for (const Vec3f& v : mesh.positions)
    print("v {:.5f} {:.5f} {:.5f}\n", v.x + mesh.origin.x, v.y + mesh.origin.y, v.z + mesh.origin.z);
  for (const Vec2f& uv : mesh.uvs) print("vt {:.6f} {:.6f}\n", uv.x, 1.0 - uv.y);
  for (const Vec3f& n : mesh.normals) print("vn {:.5f} {:.5f} {:.5f}\n", n.x, n.y, n.z);
  const char* face = mesh.uvs.empty() ? "f {0}//{0} {1}//{1} {2}//{2}\n" : "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n";
  for (const Vec3<unsigned>& t : mesh.triangles) print(face, t.x + 1, t.y + 1, t.z + 1);
  file.append(kObjEnding);
  file.commit();
}

// Returns the accessor's index.
template <class T>
int add_accessor(tinygltf::Model& model, const std::vector<T>& items) {
  constexpr bool kIsIndices = std::is_same_v<T, Vec3<unsigned>>;
  constexpr std::array kTypes{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3};
  std::vector<unsigned char>& bytes = model.buffers.front().data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = bytes.size();
  view.byteLength = items.size() * sizeof(T);
  view.target = kIsIndices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
  std::copy_n(reinterpret_cast<const unsigned char*>(items.data()), view.byteLength, std::back_inserter(bytes));

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.componentType = kIsIndices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.type = kIsIndices ? TINYGLTF_TYPE_SCALAR : kTypes[sizeof(T) / 4 - 1];
  accessor.count = items.size() * (kIsIndices ? 3 : 1);
  return accessor.bufferView;
}

std::string gltf_bytes(const TriangleMesh& mesh, const std::string& comment, bool is_binary) {
  tinygltf::Model model;
  model.asset.version = "2.0";
  model.asset.generator = comment;
  model.buffers.emplace_back();
  tinygltf::Primitive& primitive = model.meshes.emplace_back().primitives.emplace_back();
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.attributes["POSITION"] = add_accessor(model, mesh.positions);
  for (const auto axis : {&Vec3f::x, &Vec3f::y, &Vec3f::z}) {  // glTF requires the positions' bounds
    const auto [lowest, highest] = std::ranges::minmax(mesh.positions, {}, axis);
    model.accessors.back().minValues.push_back(lowest.*axis);
    model.accessors.back().maxValues.push_back(highest.*axis);
  }
  primitive.attributes["NORMAL"] = add_accessor(model, mesh.normals);
  primitive.indices = add_accessor(model, mesh.triangles);
  if (!mesh.uvs.empty()) primitive.attributes["TEXCOORD_0"] = add_accessor(model, mesh.uvs);
  if (!mesh.velocities.empty()) primitive.attributes["_VELOCITY"] = add_accessor(model, mesh.velocities);
  // Blender 5.0 pairs custom attributes with their widths in a random order, and fails to import them if those differ.
  std::vector<Vec3f> foam(mesh.foam.size());
  std::ranges::transform(mesh.foam, foam.begin(), [](float cover) { return Vec3f{cover, cover, cover}; });
  if (!foam.empty()) primitive.attributes["_FOAM"] = add_accessor(model, foam);
  model.nodes.emplace_back().mesh = 0;
  model.nodes.back().translation = {mesh.origin.x, mesh.origin.y, mesh.origin.z};
  model.nodes.back().name = "sea";
  model.scenes.emplace_back().nodes = {0};
  model.defaultScene = 0;
  std::ostringstream bytes;
  bytes.exceptions(std::ios::badbit | std::ios::failbit);  // or a failed allocation would only cut it short
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, bytes, false, is_binary)) throw std::bad_alloc();
  return std::move(bytes).str();
}

}  // namespace

void write_mesh(const std::filesystem::path& path, std::string_view format, const TriangleMesh& mesh,
                const std::string& comment) {
  if (format == ".obj") return write_obj(path, mesh, comment);
  write_file(path, gltf_bytes(mesh, comment, format == ".glb"));
}

}  // namespace spindrift
