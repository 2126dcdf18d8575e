// The geometry of a glTF scene at rest: its nodes, instances, skins and morph targets, flattened into one mesh.
#include <ImathQuat.h>
#include <fmt/format.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/gltf_accessor.h"
#include "host/io/gltf_file.h"
#include "host/io/gltf_materials.h"
#include "host/io/model.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

void check_extensions(const tinygltf::Model& file, Model& model) {
  constexpr auto kRead = std::to_array<std::string_view>(
      {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_draco_mesh_compression",
       "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_specular",
       "KHR_materials_transmission", "KHR_mesh_quantization", "KHR_texture_transform"});
  for (const auto* names : {&file.extensionsUsed, &file.extensionsRequired}) {
    for (const std::string& name : *names) {
      if (std::ranges::count(kRead, name) > 0) continue;
      const bool spares_geometry = name.starts_with("KHR_materials") || name == "KHR_lights_punctual" ||
                                   name.find("_texture_") != std::string::npos;
      if (names == &file.extensionsRequired && !spares_geometry)
        throw InputError("it needs the extension {:.60}; export it without", name);
      model.ignored.insert(fmt::format("extension {:.60}", name));
    }
  }
}

Vec3f transformed(const Vec3d& v, const Imath::M44d& matrix, double w) {
  const Imath::V4d result = Imath::V4d(v.x, v.y, v.z, w) * matrix;
  return convert<float>(Vec3d{result.x, result.y, result.z});
}

// One drawing of a primitive.
struct Placement {
  const tinygltf::Node& node;
  const tinygltf::Primitive& primitive;
  const std::vector<double>& morph_weights;
  Imath::M44d transform;
};

class GltfReader {
 public:
  GltfReader(const tinygltf::Model& file, Model& model)
      : file_(file), model_(model), materials_(add_gltf_materials(file, model)), transforms_(file.nodes.size()) {}

  void read() {
    const std::vector<int> drawn = place_nodes();
    require_size(drawn);
    for (const int index : drawn) {
      const tinygltf::Node& node = file_.nodes[index];
      const tinygltf::Mesh& mesh = file_.meshes[node.mesh];
      for (std::size_t instance = 0, count = instance_count(node); instance < count; ++instance) {
        const Imath::M44d transform = instance_transform(node, instance) * transforms_[index];
        for (const tinygltf::Primitive& primitive : mesh.primitives)
          add({node, primitive, node.weights.empty() ? mesh.weights : node.weights, transform});
      }
    }
  }

 private:
  // Returns the scene's nodes that have meshes.
  std::vector<int> place_nodes() {
    std::vector<int> drawn;
    std::vector<std::pair<int, Imath::M44d>> stack;
    for (const int root : gltf_item(file_.scenes, std::max(file_.defaultScene, 0), "scene").nodes)
      stack.emplace_back(root, Imath::M44d());
    for (std::size_t visits = 0; !stack.empty(); ++visits) {
      if (visits > file_.nodes.size() || stack.size() > 2 * file_.nodes.size() + 1)
        throw InputError("its nodes are not a tree");
      const int index = stack.back().first;
      const tinygltf::Node& node = gltf_item(file_.nodes, index, "node");
      transforms_[index] = node_matrix(node, node.scale, node.rotation, node.translation) * stack.back().second;
      stack.pop_back();
      for (const int child : node.children) stack.emplace_back(child, transforms_[index]);
      if (node.mesh >= 0) drawn.push_back(index);
    }
    return drawn;
  }

  [[nodiscard]] std::optional<GltfAccessor> accessor(int index) const {
    return index < 0 ? std::nullopt : std::optional(GltfAccessor(file_, index));
  }
  [[nodiscard]] std::optional<GltfAccessor> attribute(const std::map<std::string, int>& attributes,
                                                      const std::string& name) const {
    return accessor(attributes.contains(name) ? attributes.at(name) : -1);
  }

  static GltfExtension instancing(const tinygltf::Node& node) {
    return GltfExtension(node.extensions, "EXT_mesh_gpu_instancing")["attributes"];
  }

  [[nodiscard]] std::size_t instance_count(const tinygltf::Node& node) const {
    const std::vector<std::string> names = instancing(node).keys();
    return names.empty() ? 1 : GltfAccessor(file_, instancing(node)[names[0]].integer()).count();
  }

  [[nodiscard]] Imath::M44d instance_transform(const tinygltf::Node& node, std::size_t instance) const {
    const auto part = [&](const char* name) {
      const std::optional<GltfAccessor> values = accessor(instancing(node)[name].integer());
      std::vector<double> numbers(values ? values->component_count() : 0);
      for (int i = 0; values && i < std::ssize(numbers); ++i) numbers[i] = values->value(instance, i);
      return numbers;
    };
    return trs_matrix(part("SCALE"), part("ROTATION"), part("TRANSLATION"));
  }

  // Before anything is allocated, since nodes and instances let a small file ask for any amount of work.
  void require_size(const std::vector<int>& drawn) const {
    constexpr double kPlacementCost = 4;  // in vertices
    double triangles = 0;
    double vertices = 0;
    for (const int index : drawn) {
      const tinygltf::Node& node = file_.nodes[index];
      const auto instances = static_cast<double>(instance_count(node));
      vertices += instances * kPlacementCost;
      for (const tinygltf::Primitive& primitive : gltf_item(file_.meshes, node.mesh, "mesh").primitives) {
        const std::optional<GltfAccessor> positions = attribute(primitive.attributes, "POSITION");
        const std::optional<GltfAccessor> indices = accessor(primitive.indices);
        const auto points = static_cast<double>(positions ? positions->count() : 0);
        const double corners = indices ? static_cast<double>(indices->count()) : points;
        if (primitive.mode >= TINYGLTF_MODE_TRIANGLES)
          triangles += instances * corners / (primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1);
        vertices += std::max(instances, 1.0) * (kPlacementCost + points);
        require_mesh_size(triangles, vertices);
      }
    }
  }

  // Linear blend skinning, with each joint where its node is. It replaces the transform of the mesh's own node.
  [[nodiscard]] Imath::M44d skin_transform(const tinygltf::Skin& skin,
                                           const std::vector<std::pair<GltfAccessor, GltfAccessor>>& influences,
                                           std::size_t vertex) const {
    const std::optional<GltfAccessor> inverse_binds = accessor(skin.inverseBindMatrices);
    Imath::M44d sum(0.0);
    double total = 0;
    for (const auto& [joints, weights] : influences) {
      for (int i = 0; i < weights.component_count(); ++i) {
        const double weight = weights.share(vertex, i);
        if (weight == 0) continue;
        const double joint = joints.value(vertex, i);
        const int place = joint >= 0 && joint < static_cast<double>(skin.joints.size()) ? static_cast<int>(joint) : -1;
        const Imath::M44d& to_world = gltf_item(transforms_, gltf_item(skin.joints, place, "joint"), "node");
        Imath::M44d inverse_bind;
        for (int k = 0; inverse_binds && k < 16; ++k) inverse_bind[k / 4][k % 4] = inverse_binds->value(place, k);
        sum += inverse_bind * to_world * weight;
        total += weight;
      }
    }
    return total > 0 ? sum / total : Imath::M44d();
  }

  // An attribute, with its morph targets at their default weights.
  [[nodiscard]] auto morphed(const Placement& placement, const std::string& name) {
    constexpr std::size_t kMostTargets = 16;
    std::vector<std::pair<GltfAccessor, double>> terms;
    const auto& targets = placement.primitive.targets;
    if (const auto base = attribute(placement.primitive.attributes, name)) terms.emplace_back(*base, 1);
    for (std::size_t i = 0; !terms.empty() && i < std::min(targets.size(), placement.morph_weights.size()); ++i) {
      const std::optional<GltfAccessor> target = attribute(targets[i], name);
      if (!target || placement.morph_weights[i] == 0) continue;
      if (terms.size() > kMostTargets) {
        model_.ignored.insert(fmt::format("morph targets past the first {}", kMostTargets));
        break;
      }
      terms.emplace_back(*target, placement.morph_weights[i]);
    }
    return [all = std::move(terms)](std::size_t vertex) {
      Vec3d sum{};
      for (const auto& [values, weight] : all) sum = sum + values.triple(vertex) * weight;
      return sum;
    };
  }

  void add_vertices(const Placement& placement, const VertexMaterial& material, std::size_t count) {
    const auto& attributes = placement.primitive.attributes;
    const auto position = morphed(placement, "POSITION");
    const auto normal = morphed(placement, "NORMAL");
    const std::optional<GltfAccessor> uvs = attribute(attributes, fmt::format("TEXCOORD_{}", material.layout.set));
    const std::optional<GltfAccessor> colours = attribute(attributes, "COLOR_0");
    if (material.has_maps && !uvs) model_.ignored.insert("maps where it has no texture coordinates");
    std::vector<std::pair<GltfAccessor, GltfAccessor>> influences;
    for (int set = 0; placement.node.skin >= 0 && set < 4; ++set) {
      const auto joints = attribute(attributes, fmt::format("JOINTS_{}", set));
      const auto weights = attribute(attributes, fmt::format("WEIGHTS_{}", set));
      if (joints && weights) influences.emplace_back(*joints, *weights);
    }
    Imath::M44d transform = placement.transform;
    Imath::M44d normal_matrix = transform.inverse().transposed();
    for (std::size_t i = 0; i < count; ++i) {
      if (!influences.empty()) {
        transform = skin_transform(gltf_item(file_.skins, placement.node.skin, "skin"), influences, i);
        normal_matrix = transform.inverse().transposed();
      }
      Vec3d colour = material.colour;
      if (colours) {
        colour = colour * Vec3d{colours->share(i, 0), colours->share(i, 1), colours->share(i, 2)};
        if (material.uses_alpha && colours->component_count() > 3 && colours->share(i, 3) < 1)
          model_.ignored.insert("vertex alpha");
      }
      model_.vertices.push_back(
          {transformed(position(i), transform, 1), normalized(transformed(normal(i), normal_matrix, 0)),
           convert<float>(material.layout.applied_to(uvs ? Vec2d{uvs->value(i, 0), uvs->value(i, 1)} : Vec2d{})),
           convert<float>(colour)});
    }
  }

  void add(const Placement& placement) {
    const tinygltf::Primitive& primitive = placement.primitive;
    const std::optional<GltfAccessor> positions = attribute(primitive.attributes, "POSITION");
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES) model_.ignored.insert("points and lines");
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !positions) return;
    if (primitive.material >= 0) gltf_item(file_.materials, primitive.material, "material");
    const unsigned material = primitive.material < 0 ? file_.materials.size() : primitive.material;
    const std::size_t first = model_.vertices.size();
    const std::size_t count = positions->count();
    add_vertices(placement, materials_[material], count);
    const std::optional<GltfAccessor> indices = accessor(primitive.indices);
    const auto corner = [&](std::size_t i) {
      const double index = indices ? indices->value(i) : static_cast<double>(i);
      if (!(index >= 0 && index < static_cast<double>(count)))
        throw InputError("a face has the index {}, but there are only {} vertices", index, count);
      return static_cast<unsigned>(first) + static_cast<unsigned>(index);
    };
    for (std::size_t i = 2; i < (indices ? indices->count() : count);
         i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1)
      model_.triangles.push_back(
          {{corner(primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2), corner(i - 1), corner(i)}, material});
  }

  const tinygltf::Model& file_;
  Model& model_;
  std::vector<VertexMaterial> materials_;
  std::vector<Imath::M44d> transforms_;  // of each node, to the scene
};

}  // namespace

Model read_gltf(const std::filesystem::path& path) {
  Model model;
  tinygltf::Model file = load_gltf(path, model.dependencies);
  if (file.asset.version.substr(0, 1) > "2")
    throw InputError("it is glTF {:.20}, and only version 2 is read", file.asset.version);
  if (file.scenes.empty()) throw InputError("it has no scene");
  check_extensions(file, model);
  if (!file.animations.empty()) model.ignored.insert("animations");
  if (file.scenes.size() > 1) model.ignored.insert("other scenes");
  decompress_gltf(file);
  GltfReader(file, model).read();
  return model;
}

}  // namespace spindrift
