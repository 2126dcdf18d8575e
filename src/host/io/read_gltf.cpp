#include <ImathQuat.h>
#include <fmt/format.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/model.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

template <class T>
const T& gltf_item(const std::vector<T>& items, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(items)) throw InputError("the index of a {} is out of range: {}", kind, index);
  return items[index];
}

class Accessor {
 public:
  Accessor(const tinygltf::Model& file, int index) : accessor_(gltf_item(file.accessors, index, "accessor")) {
    if (accessor_.sparse.isSparse) throw InputError("it has a sparse accessor, which is not read");
    const tinygltf::BufferView& view = gltf_item(file.bufferViews, accessor_.bufferView, "buffer view");
    const std::vector<unsigned char>& bytes = gltf_item(file.buffers, view.buffer, "buffer").data;
    component_count_ = tinygltf::GetNumComponentsInType(accessor_.type);
    component_size_ = tinygltf::GetComponentSizeInBytes(accessor_.componentType);
    stride_ = accessor_.ByteStride(view);
    const auto as_double = [](std::size_t n) { return static_cast<double>(n); };  // doubles can't overflow here
    if (stride_ <= 0 || component_size_ > 4 ||
        as_double(view.byteOffset) + as_double(accessor_.byteOffset) + (as_double(count()) - 1) * stride_ +
                component_count_ * component_size_ >
            as_double(bytes.size()))
      throw InputError("accessor {} runs past the end of its buffer", index);
    first_ = bytes.data() + view.byteOffset + accessor_.byteOffset;
  }

  [[nodiscard]] std::size_t count() const { return accessor_.count; }

  [[nodiscard]] unsigned word(std::size_t item, int component = 0) const {
    if (item >= count() || component >= component_count_) throw InputError("an attribute has too few values");
    unsigned bits = 0;
    std::memcpy(&bits, first_ + item * stride_ + component * component_size_, component_size_);
    return bits;
  }

  // Integers are normalised to 0 to 1, as glTF's colours and texture coordinates are.
  [[nodiscard]] Vec3f triple(std::size_t item) const {
    const auto component = [&](int which) {
      const auto bits = static_cast<int>(word(item, which));
      return component_size_ == 4 ? float_from_bits(bits) : to_float(bits) / to_float((1 << 8 * component_size_) - 1);
    };
    return {component(0), component(1), component_count_ > 2 ? component(2) : 0};
  }

 private:
  const tinygltf::Accessor& accessor_;
  const unsigned char* first_;
  int component_count_, component_size_, stride_;
};

Imath::M44d node_transform(const tinygltf::Node& node) {
  Imath::M44d matrix;
  const auto& [s, q, t] = std::tie(node.scale, node.rotation, node.translation);
  if (node.matrix.size() == 16) std::ranges::copy(node.matrix, matrix.getValue());
  if (s.size() == 3) matrix *= Imath::M44d().setScale(Imath::V3d(s[0], s[1], s[2]));
  if (q.size() == 4) matrix *= Imath::Quatd(q[3], q[0], q[1], q[2]).normalized().toMatrix44();
  if (t.size() == 3) matrix *= Imath::M44d().setTranslation(Imath::V3d(t[0], t[1], t[2]));
  return matrix;
}

class GltfReader {
 public:
  explicit GltfReader(const tinygltf::Model& file) : file_(file), pictures_(file.images.size()) {
    for (const tinygltf::Material& material : file.materials) {
      const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
      model_.materials.push_back({static_cast<float>(pbr.roughnessFactor), static_cast<float>(pbr.metallicFactor),
                                  picture(pbr.baseColorTexture.index), picture(pbr.metallicRoughnessTexture.index)});
    }
    model_.materials.emplace_back();
  }

  Model read() && {
    std::vector<std::pair<int, Imath::M44d>> stack;
    for (const int root : gltf_item(file_.scenes, std::max(file_.defaultScene, 0), "scene").nodes)
      stack.emplace_back(root, Imath::M44d());
    for (std::size_t visits = 0; !stack.empty(); ++visits) {
      if (visits > file_.nodes.size()) throw InputError("its nodes are not a tree");
      const tinygltf::Node& node = gltf_item(file_.nodes, stack.back().first, "node");
      const Imath::M44d transform = node_transform(node) * stack.back().second;
      stack.pop_back();
      for (const int child : node.children) stack.emplace_back(child, transform);
      if (node.mesh < 0) continue;
      for (const tinygltf::Primitive& primitive : gltf_item(file_.meshes, node.mesh, "mesh").primitives)
        add(primitive, transform);
    }
    return std::move(model_);
  }

 private:
  std::shared_ptr<const Image> picture(int texture) {
    if (texture < 0) return nullptr;
    const int index = gltf_item(file_.textures, texture, "texture").source;
    const tinygltf::Image& image = gltf_item(file_.images, index, "picture");
    if (image.image.empty()) model_.warnings.push_back(fmt::format("lacks the texture \"{:.200}\"", image.uri));
    if (image.image.empty() || pictures_[index]) return pictures_[index];
    Image result(image.width, image.height, image.component);
    const int step = image.bits / 8;
    for (std::size_t i = 0; i < result.pixels.size(); ++i) result.pixels[i] = image.image[i * step + step - 1];
    return pictures_[index] = std::make_shared<Image>(std::move(result));
  }

  void add_vertices(const tinygltf::Primitive& primitive, const Imath::M44d& transform) {
    const auto attribute = [&](const char* name) {
      return primitive.attributes.contains(name) ? std::optional(Accessor(file_, primitive.attributes.at(name)))
                                                 : std::nullopt;
    };
    const auto transformed = [](const Vec3f& v, const Imath::M44d& matrix, double w) {
      const Imath::V4d result = Imath::V4d(v.x, v.y, v.z, w) * matrix;
      return convert<float>(Vec3d{result.x, result.y, result.z});
    };
    constexpr double kDefaultAlbedo = 0.8;  // taste
    const std::vector<double> base_colour =
        primitive.material < 0
            ? std::vector<double>(3, kDefaultAlbedo)
            : gltf_item(file_.materials, primitive.material, "material").pbrMetallicRoughness.baseColorFactor;
    const Imath::M44d normal_matrix = transform.inverse().transposed();
    const auto [positions, normals, uvs, colours] =
        std::tuple(attribute("POSITION"), attribute("NORMAL"), attribute("TEXCOORD_0"), attribute("COLOR_0"));
    for (std::size_t i = 0; positions && i < positions->count(); ++i) {
      const Vec3f uv = uvs ? uvs->triple(i) : Vec3f{};
      model_.vertices.push_back({transformed(positions->triple(i), transform, 1),
                                 normals ? normalized(transformed(normals->triple(i), normal_matrix, 0)) : Vec3f{},
                                 {uv.x, uv.y},
                                 (colours ? colours->triple(i) : grey(1.0f)) *
                                     convert<float>(Vec3d{base_colour[0], base_colour[1], base_colour[2]})});
    }
  }

  void add(const tinygltf::Primitive& primitive, const Imath::M44d& transform) {
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || model_.triangles.size() > kMaxMeshTriangles) return;
    const std::size_t first = model_.vertices.size();
    add_vertices(primitive, transform);
    const std::size_t count = model_.vertices.size() - first;
    const std::optional<Accessor> indices =
        primitive.indices < 0 ? std::nullopt : std::optional(Accessor(file_, primitive.indices));
    const auto corner = [&](std::size_t i) {
      const std::size_t index = indices ? indices->word(i) : i;
      if (index >= count) throw InputError("a face has the index {}, but there are only {} vertices", index, count);
      return static_cast<unsigned>(first + index);
    };
    const unsigned material = primitive.material < 0 ? file_.materials.size() : primitive.material;
    for (std::size_t i = 2; i < (indices ? indices->count() : count);
         i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1)
      model_.triangles.push_back(
          {{corner(primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2), corner(i - 1), corner(i)}, material});
  }

  const tinygltf::Model& file_;
  std::vector<std::shared_ptr<const Image>> pictures_;
  Model model_;
};

// Records the files that the library opens, since only it decodes their percent-encoded names.
template <class Callbacks>
Callbacks recording_callbacks(std::vector<std::filesystem::path>& dependencies) {
  Callbacks callbacks{};
  callbacks.user_data = &dependencies;
  callbacks.FileExists = [](const std::string& name, void* recorded) {
    static_cast<std::vector<std::filesystem::path>*>(recorded)->emplace_back(name);
    return tinygltf::FileExists(name, nullptr);
  };
  callbacks.ExpandFilePath = tinygltf::ExpandFilePath;
  callbacks.ReadWholeFile = tinygltf::ReadWholeFile;
  callbacks.WriteWholeFile = tinygltf::WriteWholeFile;
  // Releases after Debian 12's have one more callback, and require all to be set.
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string& name, void*) {
      std::error_code failure;
      *size = std::filesystem::file_size(name, failure);
      return !failure;
    };
  }
  return callbacks;
}

}  // namespace

Model read_gltf(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, std::numeric_limits<int>::max());
  const std::string folder = std::filesystem::absolute(path).parent_path();
  tinygltf::TinyGLTF parser;
  std::vector<std::filesystem::path> dependencies;
  parser.SetFsCallbacks(recording_callbacks<tinygltf::FsCallbacks>(dependencies));
  tinygltf::Model file;
  std::string error;
  std::string warning;
  const bool is_read =
      bytes.starts_with("glTF")
          ? parser.LoadBinaryFromMemory(&file, &error, &warning, reinterpret_cast<const unsigned char*>(bytes.data()),
                                        bytes.size(), folder)
          : parser.LoadASCIIFromString(&file, &error, &warning, bytes.data(), bytes.size(), folder);
  for (const std::string& extension : file.extensionsRequired) {
    if (!extension.starts_with("KHR_materials") && extension != "KHR_lights_punctual")
      throw InputError("it needs the extension {:.60}; export it without", extension);
  }
  if (!is_read) throw InputError("it is damaged or cut off: {:.200}", error.substr(0, error.find('\n')));
  Model model = GltfReader(file).read();
  model.dependencies = std::move(dependencies);
  if (std::ranges::any_of(file.materials, [](const tinygltf::Material& material) {
        const tinygltf::TextureInfo& texture = material.pbrMetallicRoughness.baseColorTexture;
        return texture.texCoord != 0 || texture.extensions.contains("KHR_texture_transform");
      }))
    model.warnings.emplace_back(
        "moves a texture, or lays it by a second set of coordinates; only the first set is read, as it is");
  return model;
}

}  // namespace spindrift
