#include "host/io/mesh_file.h"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <filesystem>
#include <ios>
#include <iterator>
#include <new>
#include <sstream>
#include <string>
#include <string_view>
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
  for (const Vec3f& v : mesh.positions) print("v {:.5f} {:.5f} {:.5f}\n", v.x, v.y, v.z);
  for (const Vec3f& n : mesh.normals) print("vn {:.5f} {:.5f} {:.5f}\n", n.x, n.y, n.z);
  for (const Vec3<unsigned>& t : mesh.triangles) print("f {0}//{0} {1}//{1} {2}//{2}\n", t.x + 1, t.y + 1, t.z + 1);
  file.append(kObjEnding);
  file.commit();
}

// Returns the accessor's index.
template <class T>
int add_accessor(tinygltf::Model& model, const std::vector<Vec3<T>>& triples) {
  constexpr bool kIsIndices = std::is_integral_v<T>;
  std::vector<unsigned char>& bytes = model.buffers.front().data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = bytes.size();
  view.byteLength = triples.size() * sizeof(Vec3<T>);
  view.target = kIsIndices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
  std::copy_n(reinterpret_cast<const unsigned char*>(triples.data()), view.byteLength, std::back_inserter(bytes));

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.componentType = kIsIndices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.type = kIsIndices ? TINYGLTF_TYPE_SCALAR : TINYGLTF_TYPE_VEC3;
  accessor.count = triples.size() * (kIsIndices ? 3 : 1);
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
  model.nodes.emplace_back().mesh = 0;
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
