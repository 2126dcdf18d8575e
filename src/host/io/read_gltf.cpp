#include <ImathQuat.h>
#include <tiny_gltf.h>

#include <algorithm>

#include "host/errors.h"
#include "host/io/files.h"
#include "host/io/model.h"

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
    width_ = tinygltf::GetNumComponentsInType(accessor_.type);
    size_ = tinygltf::GetComponentSizeInBytes(accessor_.componentType);
    stride_ = accessor_.ByteStride(view);
    const auto real = [](std::size_t n) { return static_cast<double>(n); };  // which can't wrap
    if (stride_ <= 0 || size_ > 4 ||
        real(view.byteOffset) + real(accessor_.byteOffset) + (real(count()) - 1) * stride_ + width_ * size_ >
            real(bytes.size()))
      throw InputError("accessor {} runs past the end of its buffer", index);
    first_ = bytes.data() + view.byteOffset + accessor_.byteOffset;
  }

  [[nodiscard]] std::size_t count() const { return accessor_.count; }

  [[nodiscard]] unsigned word(std::size_t item, int part = 0) const {
    if (item >= count() || part >= width_) throw InputError("an attribute has too few values");
    unsigned bits = 0;
    std::memcpy(&bits, first_ + item * stride_ + part * size_, size_);
    return bits;
  }

  // Whole numbers count from 0 to 1, as colours and texture coordinates do.
  [[nodiscard]] Vec3f triple(std::size_t item) const {
    const auto part = [&](int which) {
      const auto bits = static_cast<int>(word(item, which));
      return size_ == 4 ? float_from_bits(bits) : to_float(bits) / to_float((1 << 8 * size_) - 1);
    };
    return {part(0), part(1), width_ > 2 ? part(2) : 0};
  }

 private:
  const tinygltf::Accessor& accessor_;
  const unsigned char* first_;
  int width_, size_, stride_;
};

Imath::M44d transform_of(const tinygltf::Node& node) {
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
      const tinygltf::PbrMetallicRoughness& given = material.pbrMetallicRoughness;
      model_.materials.push_back({static_cast<float>(given.roughnessFactor), static_cast<float>(given.metallicFactor),
                                  picture(given.baseColorTexture.index),
                                  picture(given.metallicRoughnessTexture.index)});
    }
    model_.materials.emplace_back();
  }

  Model read() && {
    std::vector<std::pair<int, Imath::M44d>> waiting;
    for (const int root : gltf_item(file_.scenes, std::max(file_.defaultScene, 0), "scene").nodes)
      waiting.emplace_back(root, Imath::M44d());
    for (std::size_t visits = 0; !waiting.empty(); ++visits) {
      if (visits > file_.nodes.size()) throw InputError("its nodes are not a tree");
      const tinygltf::Node& node = gltf_item(file_.nodes, waiting.back().first, "node");
      const Imath::M44d transform = transform_of(node) * waiting.back().second;
      waiting.pop_back();
      for (const int child : node.children) waiting.emplace_back(child, transform);
      if (node.mesh < 0) continue;
      for (const tinygltf::Primitive& part : gltf_item(file_.meshes, node.mesh, "mesh").primitives)
        add(part, transform);
    }
    return std::move(model_);
  }

 private:
  std::shared_ptr<const Picture> picture(int texture) {
    if (texture < 0) return nullptr;
    const int index = gltf_item(file_.textures, texture, "texture").source;
    const tinygltf::Image& image = gltf_item(file_.images, index, "picture");
    if (image.image.empty()) model_.warnings.push_back(fmt::format("lacks the texture \"{:.200}\"", image.uri));
    if (image.image.empty() || pictures_[index]) return pictures_[index];
    Picture result(image.width, image.height, image.component);
    const int step = image.bits / 8;
    for (std::size_t i = 0; i < result.pixels.size(); ++i) result.pixels[i] = image.image[i * step + step - 1];
    return pictures_[index] = std::make_shared<Picture>(std::move(result));
  }

  void add_vertices(const tinygltf::Primitive& part, const Imath::M44d& transform) {
    const auto attribute = [&](const char* name) {
      return part.attributes.contains(name) ? std::optional(Accessor(file_, part.attributes.at(name))) : std::nullopt;
    };
    const auto moved = [](const Vec3f& v, const Imath::M44d& by, double w) {
      const Imath::V4d result = Imath::V4d(v.x, v.y, v.z, w) * by;
      return convert<float>(Vec3d{result.x, result.y, result.z});
    };
    const std::vector<double> tint =
        part.material < 0 ? std::vector<double>(3, 0.8)
                          : gltf_item(file_.materials, part.material, "material").pbrMetallicRoughness.baseColorFactor;
    const Imath::M44d for_normals = transform.inverse().transposed();
    const auto [positions, normals, uvs, colours] =
        std::tuple(attribute("POSITION"), attribute("NORMAL"), attribute("TEXCOORD_0"), attribute("COLOR_0"));
    for (std::size_t i = 0; positions && i < positions->count(); ++i) {
      const Vec3f uv = uvs ? uvs->triple(i) : Vec3f{};
      model_.vertices.push_back(
          {moved(positions->triple(i), transform, 1),
           normals ? normalized(moved(normals->triple(i), for_normals, 0)) : Vec3f{},
           {uv.x, uv.y},
           (colours ? colours->triple(i) : grey(1.0f)) * convert<float>(Vec3d{tint[0], tint[1], tint[2]})});
    }
  }

  void add(const tinygltf::Primitive& part, const Imath::M44d& transform) {
    if (part.mode < TINYGLTF_MODE_TRIANGLES || model_.triangles.size() > kMostMeshTriangles) return;
    const std::size_t first = model_.vertices.size();
    add_vertices(part, transform);
    const std::size_t count = model_.vertices.size() - first;
    const std::optional<Accessor> indices =
        part.indices < 0 ? std::nullopt : std::optional(Accessor(file_, part.indices));
    const auto corner = [&](std::size_t i) {
      const std::size_t index = indices ? indices->word(i) : i;
      if (index >= count) throw InputError("a face has the index {}, but there are only {} vertices", index, count);
      return static_cast<unsigned>(first + index);
    };
    const unsigned material = part.material < 0 ? file_.materials.size() : part.material;
    for (std::size_t i = 2; i < (indices ? indices->count() : count); i += part.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1)
      model_.triangles.push_back(
          {{corner(part.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2), corner(i - 1), corner(i)}, material});
  }

  const tinygltf::Model& file_;
  std::vector<std::shared_ptr<const Picture>> pictures_;
  Model model_;
};

// Only the library knows which files its percent-encoded names stand for.
template <class Callbacks>
Callbacks callbacks_that_note(std::vector<std::filesystem::path>& parts) {
  Callbacks callbacks{};
  callbacks.user_data = &parts;
  callbacks.FileExists = [](const std::string& name, void* noted) {
    static_cast<std::vector<std::filesystem::path>*>(noted)->emplace_back(name);
    return tinygltf::FileExists(name, nullptr);
  };
  callbacks.ExpandFilePath = tinygltf::ExpandFilePath;
  callbacks.ReadWholeFile = tinygltf::ReadWholeFile;
  callbacks.WriteWholeFile = tinygltf::WriteWholeFile;
  // Releases after Debian 12's have one more, and take all or none.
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
  std::vector<std::filesystem::path> parts;
  parser.SetFsCallbacks(callbacks_that_note<tinygltf::FsCallbacks>(parts));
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
  model.parts = std::move(parts);
  if (std::ranges::any_of(file.materials, [](const tinygltf::Material& material) {
        const tinygltf::TextureInfo& texture = material.pbrMetallicRoughness.baseColorTexture;
        return texture.texCoord != 0 || texture.extensions.contains("KHR_texture_transform");
      }))
    model.warnings.emplace_back(
        "moves a texture, or lays it by a second set of coordinates; only the first set is read, as it is");
  return model;
}

}  // namespace spindrift
