// STL, PLY, Collada and FBX. Assimp is loaded only for these, since it would add 4 ms to every start.
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/child_process.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/material.h"
#include "host/io/model.h"
#include "host/io/model_textures.h"
#include "host/io/text.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

struct AssimpLibrary {
  decltype(&aiImportFileFromMemory) import_file;
  decltype(&aiGetErrorString) last_error;
  decltype(&aiGetMaterialFloatArray) get_floats;
  decltype(&aiGetMaterialString) get_text;
};

AssimpLibrary load_assimp() {
  const auto or_throw = [](void* found) {
    if (found == nullptr) throw std::runtime_error(fmt::format("Assimp can't be loaded ({}); install it", dlerror()));
    return found;
  };
  void* library = or_throw(dlopen(SPINDRIFT_ASSIMP, RTLD_NOW | RTLD_LOCAL));
  const auto bind = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(or_throw(dlsym(library, name)));
  };
  AssimpLibrary functions{};
  bind(functions.import_file, "aiImportFileFromMemory");
  bind(functions.last_error, "aiGetErrorString");
  bind(functions.get_floats, "aiGetMaterialFloatArray");
  bind(functions.get_text, "aiGetMaterialString");
  return functions;
}

// In the child process: turns Assimp's scene into plain values.
class AssimpScene {
 public:
  AssimpScene(const AssimpLibrary& assimp, const aiScene& scene, const std::string& format)
      : assimp_(assimp), scene_(scene), has_materials_(format == ".dae" || format == ".fbx") {}

  Json flatten() && {
    Json materials = Json::array();
    for (const aiMaterial* material : std::span(scene_.mMaterials, scene_.mNumMaterials))
      materials.push_back(describe(*material));
    add(*scene_.mRootNode, aiMatrix4x4());
    Json pictures = Json::object();
    for (unsigned i = 0; i < scene_.mNumTextures; ++i) {
      // One that is not compressed has a height, and none of these formats gives such.
      const aiTexture& texture = *scene_.mTextures[i];
      const Json bytes = to_binary<char>({reinterpret_cast<const char*>(texture.pcData), texture.mWidth});
      for (const std::string& name : {fmt::format("*{}", i), last_part(texture.mFilename.C_Str())})
        pictures[name] = bytes;
    }
    if (scene_.mNumAnimations > 0) model_.ignored.insert("animations");
    return {{"vertices", to_binary<ModelVertex>(model_.vertices)},
            {"triangles", to_binary<ModelTriangle>(model_.triangles)},
            {"materials", materials},
            {"pictures", pictures},
            {"ignored", model_.ignored}};
  }

  static std::string last_part(const std::string& name) { return name.substr(name.find_last_of("/\\") + 1); }

 private:
  // The values past those that the material has stay as they are given.
  template <std::size_t Count>
  std::array<float, Count> floats(std::array<float, Count> values, const aiMaterial& material, const char* key,
                                  unsigned type, unsigned index) const {
    unsigned count = Count;
    assimp_.get_floats(&material, key, type, index, values.data(), &count);
    return values;
  }

  [[nodiscard]] std::string texture(const aiMaterial& material, std::initializer_list<aiTextureType> types) const {
    for (const aiTextureType type : types) {
      if (aiString name; assimp_.get_text(&material, AI_MATKEY_TEXTURE(type, 0), &name) == aiReturn_SUCCESS)
        return name.C_Str();
    }
    return "";
  }

  Json describe(const aiMaterial& material) {
    const auto number = [&](float otherwise, auto... key) { return floats<1>({otherwise}, material, key...)[0]; };
    const std::string colour_map = texture(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
    const auto colour = floats<3>({kDefaultAlbedo, kDefaultAlbedo, kDefaultAlbedo}, material, AI_MATKEY_COLOR_DIFFUSE);
    // For STL and PLY, Assimp makes up a material.
    colours_.push_back(!colour_map.empty() ? grey(1.0f)
                       : has_materials_    ? Vec3f{colour[0], colour[1], colour[2]}
                                           : grey(kDefaultAlbedo));
    for (const auto& [type, name] :
         {std::pair(aiTextureType_SPECULAR, "specular maps"), std::pair(aiTextureType_HEIGHT, "bump maps of heights"),
          std::pair(aiTextureType_SHININESS, "shininess maps"),
          std::pair(aiTextureType_DISPLACEMENT, "displacement maps"),
          std::pair(aiTextureType_LIGHTMAP, "occlusion maps")}) {
      if (!texture(material, {type}).empty()) model_.ignored.insert(name);
    }
    const float shininess = has_materials_ ? number(-1, AI_MATKEY_SHININESS) : -1;
    return {{"roughness", shininess < 0 ? Material().roughness
                                        : number(roughness_of_shininess(shininess), AI_MATKEY_ROUGHNESS_FACTOR)},
            {"metallic", number(0, AI_MATKEY_METALLIC_FACTOR)},
            {"opacity", number(1, AI_MATKEY_OPACITY)},
            {"emission", floats<3>({}, material, AI_MATKEY_COLOR_EMISSIVE)},
            {"colour map", colour_map},
            {"roughness map", texture(material, {aiTextureType_DIFFUSE_ROUGHNESS})},
            {"metallic map", texture(material, {aiTextureType_METALNESS})},
            {"normal map", texture(material, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA})},
            {"emission map", texture(material, {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR})},
            {"opacity map", texture(material, {aiTextureType_OPACITY})}};
  }

  void add(const aiMesh& mesh, const aiMatrix4x4& transform) {
    const auto first = static_cast<unsigned>(model_.vertices.size());
    require_mesh_size(static_cast<double>(model_.triangles.size()) + mesh.mNumFaces,
                      static_cast<double>(first) + mesh.mNumVertices);
    if (mesh.HasBones()) model_.ignored.insert("skeletons");
    const aiMatrix3x3 normal_matrix = aiMatrix3x3(transform).Inverse().Transpose();
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
      const aiVector3D p = transform * mesh.mVertices[i];
      const aiVector3D n = mesh.HasNormals() ? normal_matrix * mesh.mNormals[i] : aiVector3D();
      const aiVector3D uv = mesh.HasTextureCoords(0) ? mesh.mTextureCoords[0][i] : aiVector3D();
      Vec3f colour = colours_.at(mesh.mMaterialIndex);
      if (mesh.HasVertexColors(0)) {
        const aiColor4D& srgb = mesh.mColors[0][i];
        colour = (has_materials_ ? colour : grey(1.0f)) *
                 Vec3f{srgb_to_linear(srgb.r), srgb_to_linear(srgb.g), srgb_to_linear(srgb.b)};
      }
      // STL files often have NaN for the normal of a sliver.
      const Vec3f normal = std::isfinite(n.SquareLength()) ? normalized(Vec3f{n.x, n.y, n.z}) : Vec3f{};
      model_.vertices.push_back({{p.x, p.y, p.z}, normal, {uv.x, 1 - uv.y}, colour});
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= mesh.mNumVertices)
          throw InputError("a face has the index {}, but there are only {} vertices", index, mesh.mNumVertices);
      }
      if (face.mNumIndices == 3) {
        model_.triangles.push_back(
            {{first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]}, mesh.mMaterialIndex});
      } else {
        model_.ignored.insert("points and lines");
      }
    }
  }

  void add(const aiNode& node, const aiMatrix4x4& parent) {
    const aiMatrix4x4 transform = parent * node.mTransformation;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) add(*scene_.mMeshes[mesh], transform);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add(*child, transform);
  }

  const AssimpLibrary& assimp_;
  const aiScene& scene_;
  bool has_materials_;
  std::vector<Vec3f> colours_;  // of each material
  Model model_;
};

// Assimp would read what is there of these, or loop on a header with no end.
bool is_cut_off(std::string_view text, const std::string& format) {
  if (format == ".stl") return text.find('\0') == std::string::npos && text.find("endsolid") == std::string::npos;
  if (format != ".ply") return false;
  double lines_left = 0;
  bool is_ascii = false;
  for (std::vector<std::string_view> words; words.empty() || words[0] != "end_header"; words = split(take_line(text))) {
    if (text.empty()) return true;
    if (words.size() > 2 && words[0] == "element") lines_left += number_or_nan(words[2]);
    if (words.size() > 1 && words[0] == "format") is_ascii = words[1] == "ascii";
  }
  for (; is_ascii && !text.empty(); --lines_left) take_line(text);
  return is_ascii ? lines_left > 0 : lines_left > static_cast<double>(text.size());
}

Material material_from_assimp(const Json& source, const Json& embedded, const std::filesystem::path& folder,
                              ModelTextures& textures) {
  const auto map = [&](const char* kind) {
    const std::string name = source.at(kind);
    const auto found = embedded.find(AssimpScene::last_part(name));
    if (name.empty() || found == embedded.end()) return textures.file(folder, name);
    return textures.named(name, [&] { return std::string(found->get_binary().begin(), found->get_binary().end()); });
  };
  const auto metallic_map = map("metallic map");
  const auto roughness_map = map("roughness map");
  Material material{roughness_map ? 1 : source.at("roughness").get<float>(),
                    metallic_map ? 1 : source.at("metallic").get<float>(), map("colour map"),
                    textures.metallic_roughness(metallic_map, roughness_map)};
  material.normal_map = map("normal map");
  material.emission_map = map("emission map");
  const Json& emission = source.at("emission");
  material.emission = material.emission_map ? grey(1.0f) : Vec3f{emission[0], emission[1], emission[2]};
  const auto opacity_map = map("opacity map");
  material.coverage_map = textures.coverage(opacity_map, opacity_map != material.colour_map);
  // Exporters disagree on the sense of transparency, and nobody models a surface that can't be seen.
  const float opacity = source.at("opacity");
  material.opacity = opacity > 0 && !opacity_map ? opacity : 1;
  return material;
}

}  // namespace

Model read_with_assimp(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, std::numeric_limits<int>::max());
  const std::string format = format_of(path);
  if (bytes.empty() || is_cut_off(bytes, format)) throw InputError("it is cut off, or is not what its name says");
  static const AssimpLibrary assimp = load_assimp();
  const Json flat = decode_in_child(bytes.size(), [&] {
    const aiScene* scene = assimp.import_file(
        bytes.data(), bytes.size(), aiProcess_Triangulate | aiProcess_TransformUVCoords | aiProcess_GlobalScale,
        format.c_str() + 1);
    if (scene == nullptr) {
      // It may go on to name the file, by a name of its own.
      const std::string reason = as_utf8(assimp.last_error());
      if (reason.ends_with("bad_alloc")) throw std::bad_alloc();
      throw InputError("it is damaged or cut off: {}", reason.substr(0, reason.find(" for $$$")));
    }
    // In place of a mesh that is missing, Assimp would draw the skeleton.
    if ((scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE) != 0) throw InputError("it has no faces, or is cut off");
    return AssimpScene(assimp, *scene, format).flatten();
  });
  Model model;
  model.vertices = from_binary<ModelVertex>(flat.at("vertices"));
  model.triangles = from_binary<ModelTriangle>(flat.at("triangles"));
  flat.at("ignored").get_to(model.ignored);
  ModelTextures textures(model);
  for (const Json& material : flat.at("materials"))
    model.materials.push_back(
        material_from_assimp(material, flat.at("pictures"), std::filesystem::absolute(path).parent_path(), textures));
  return model;
}

}  // namespace spindrift
