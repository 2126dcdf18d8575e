#include "host/objects/mesh_tables.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "host/io/image.h"
#include "host/io/model.h"
#include "host/noise/texture_map.h"
#include "host/objects/bvh.h"
#include "host/scene/scene_objects.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/object_layer.h"
#include "kernels/raster/mesh.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {
namespace {

using TexturePair = std::pair<const Image*, const Image*>;  // base colour, and metallic-roughness

struct MeshEntry {
  int root;
  std::vector<Cluster> clusters;  // with offsets into the mesh's vertices
};

std::set<const Model*> distinct_models(const std::vector<SceneObject>& objects) {
  std::set<const Model*> models;
  for (const SceneObject& object : objects) models.insert(object.model.get());
  return models;
}

std::map<TexturePair, int> texture_layers(const std::vector<SceneObject>& objects) {
  std::map<TexturePair, int> layers;
  for (const Model* model : distinct_models(objects)) {
    for (const Material& material : model->materials) {
      if (material.colour_map || material.metallic_roughness_map)
        layers.try_emplace({material.colour_map.get(), material.metallic_roughness_map.get()},
                           static_cast<int>(layers.size()));
    }
  }
  return layers;
}

// All layers have one size, so that SIMD lanes can sample different ones.
int texture_size(const std::map<TexturePair, int>& layers) {
  int size = 16;
  for (const auto& [pair, layer] : layers) {
    for (const Image* image : {pair.first, pair.second})
      size = image != nullptr ? std::max({size, image->width, image->height}) : size;
  }
  size = static_cast<int>(std::bit_ceil<unsigned>(std::min(size, 2048)));
  constexpr std::size_t kMaxTextureTexels = 32 << 20;
  while (size > 16 && layers.size() * size * size > kMaxTextureTexels) size /= 2;
  return size;
}

int pack_colour(const Vec3f& colour) {
  const auto root = [](float level) { return round_to_int(1023 * sqrt(saturate(level))); };
  return root(colour.x) | root(colour.y) << 10 | root(colour.z) << 20;
}

// Builds the mesh's BVH, and returns its vertex indices in leaf order.
std::vector<unsigned> add_triangles(const Model& model, MeshTables& tables) {
  // Bounds are padded, so that rounding never lets a ray miss the box of a triangle that it hits.
  const Vec3f extent = component_max(model.high, model.low * -1.0f);
  const Vec3f margin = grey(3e-5f * std::max({extent.x, extent.y, extent.z}));
  std::vector<BvhPrimitive> items(model.triangles.size());
  for (int i = 0; i < std::ssize(items); ++i) {
    const auto at = [&](int corner) { return model.vertices[model.triangles[i].corners[corner]].position; };
    items[i] = {component_min(component_min(at(0), at(1)), at(2)) - margin,
                component_max(component_max(at(0), at(1)), at(2)) + margin, i};
  }
  build_bvh(items, static_cast<int>(tables.colours.size()), 4, tables.bvh_nodes);
  std::vector<unsigned> indices;
  for (const BvhPrimitive& item : items) {
    const auto& [corners, material] = model.triangles[item.number];
    const std::array v{model.vertices[corners[0]], model.vertices[corners[1]], model.vertices[corners[2]]};
    const auto add = [&](const Vec3f& first, float last) {
      tables.triangles.push_back({first.x, first.y, first.z, last});
    };
    for (int i = 0; i < 3; ++i) add(i == 0 ? v[0].position : v[i].position - v[0].position, v[i].uv.x);
    for (int i = 0; i < 3; ++i) add(v[i].normal, v[i].uv.y);
    tables.colours.push_back({pack_colour(v[0].colour), pack_colour(v[1].colour), pack_colour(v[2].colour),
                              static_cast<int>(tables.materials.size() + material)});
    indices.insert(indices.end(), corners.begin(), corners.end());
  }
  return indices;
}

// BVH order is spatially coherent, so consecutive triangles make compact meshlets.
std::vector<Cluster> add_clusters(const Model& model, std::vector<unsigned> indices, MeshTables& tables) {
  meshopt_generateShadowIndexBuffer(indices.data(), indices.data(), indices.size(), model.vertices.data(),
                                    model.vertices.size(), sizeof(Vec3f), sizeof(ModelVertex));
  std::vector<meshopt_Meshlet> meshlets(
      meshopt_buildMeshletsBound(indices.size(), kMaxClusterVertices, kClusterTriangles));
  std::vector<unsigned> vertices(meshlets.size() * kMaxClusterVertices);
  std::vector<unsigned char> corners(meshlets.size() * kClusterTriangles * 3);
  meshlets.resize(meshopt_buildMeshletsScan(meshlets.data(), vertices.data(), corners.data(), indices.data(),
                                            indices.size(), model.vertices.size(), kMaxClusterVertices,
                                            kClusterTriangles));
  std::vector<Cluster> clusters;
  for (const meshopt_Meshlet& meshlet : meshlets) {
    clusters.push_back({static_cast<int>(tables.vertices.size()), static_cast<int>(meshlet.vertex_count),
                        static_cast<int>(tables.corners.size()), static_cast<int>(meshlet.triangle_count), 0});
    for (const unsigned index : std::span(vertices).subspan(meshlet.vertex_offset, meshlet.vertex_count))
      tables.vertices.push_back(as_quad(model.vertices[index].position));
    for (unsigned i = meshlet.triangle_offset; i < meshlet.triangle_offset + 3 * meshlet.triangle_count; i += 3)
      tables.corners.push_back(pack_triangle(corners[i], corners[i + 1], corners[i + 2]));
  }
  return clusters;
}

}  // namespace

MeshTables::MeshTables(const std::vector<SceneObject>& objects) {
  const std::map<TexturePair, int> layers = texture_layers(objects);
  const int size = texture_size(layers);
  textures = {nullptr, size, std::countr_zero<unsigned>(size) - 1, static_cast<int>(layers.size())};
  texels.resize(layers.size() * level_offset(size, textures.level_count));
  for (const auto& [pair, layer] : layers)
    std::ranges::copy(texture_map(pair.first, pair.second, size, textures.level_count),
                      row_of(texels.data(), layer, level_offset(size, textures.level_count)));

  std::map<const Model*, MeshEntry> meshes;
  for (const SceneObject& object : objects) {
    const Model& model = *object.model;
    MeshEntry& mesh = meshes[&model];
    if (mesh.clusters.empty()) {
      mesh.root = static_cast<int>(bvh_nodes.size());
      mesh.clusters = add_clusters(model, add_triangles(model, *this), *this);
      for (const Material& material : model.materials) {
        const auto layer = layers.find({material.colour_map.get(), material.metallic_roughness_map.get()});
        materials.push_back(
            {material.roughness, material.metallic, layer == layers.end() ? -1 : to_float(layer->second), 0});
      }
    }
    for (const Cluster& cluster : mesh.clusters) {
      sources.push_back({static_cast<int>(roots.size()), cluster.first_triangle, cluster.first_vertex, 0});
      clusters.push_back({drawn_vertices, cluster.vertex_count, cluster.first_triangle, cluster.triangle_count,
                          static_cast<int>(clusters.size()) * kClusterTriangles});
      drawn_vertices += cluster.vertex_count;
      drawn_triangles += cluster.triangle_count;
    }
    roots.push_back(mesh.root);
  }
}

std::size_t MeshTables::bytes_needed(const std::vector<SceneObject>& objects) {
  const std::map<TexturePair, int> layers = texture_layers(objects);
  std::size_t bytes = layers.size() * square(texture_size(layers)) * sizeof(Texel) * 3 / 2;
  for (const Model* model : distinct_models(objects)) bytes += 160 * model->triangles.size();
  for (const SceneObject& object : objects) bytes += 32 * object.model->triangles.size();
  return bytes;
}

std::vector<const Model*> mesh_inputs(const std::vector<SceneObject>& objects) {
  std::vector<const Model*> models(objects.size());
  std::ranges::transform(objects, models.begin(), [](const SceneObject& object) { return object.model.get(); });
  return models;
}

}  // namespace spindrift
