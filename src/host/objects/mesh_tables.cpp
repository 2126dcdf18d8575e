#include "host/objects/mesh_tables.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "host/io/model.h"
#include "host/objects/bvh.h"
#include "host/objects/material_tables.h"
#include "host/scene/scene_objects.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/object_layer.h"
#include "kernels/raster/mesh.h"

namespace spindrift {
namespace {

struct MeshEntry {
  int root;
  std::vector<Cluster> clusters;  // with offsets into the mesh's vertices
};

// In the order of their first use.
std::vector<const Model*> distinct_models(const std::vector<SceneObject>& objects) {
  std::vector<const Model*> models;
  for (const SceneObject& object : objects) {
    if (std::ranges::count(models, object.model.get()) == 0) models.push_back(object.model.get());
  }
  return models;
}

int pack_colour(const Vec3f& colour) {
  const auto root = [](float level) { return round_to_int(1023 * sqrt(saturate(level))); };
  return root(colour.x) | root(colour.y) << 10 | root(colour.z) << 20;
}

// Builds the mesh's BVH, and returns its vertex indices in leaf order.
std::vector<unsigned> add_triangles(const Model& model, std::size_t first_material, MeshTables& tables) {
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
                              static_cast<int>(first_material + material)});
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

MeshTables::MeshTables(const std::vector<SceneObject>& objects) : materials(distinct_models(objects)) {
  std::map<const Model*, MeshEntry> meshes;
  std::size_t first_material = 0;
  for (const Model* model : distinct_models(objects)) {
    const auto root = static_cast<int>(bvh_nodes.size());
    meshes[model] = {root, add_clusters(*model, add_triangles(*model, first_material, *this), *this)};
    first_material += model->materials.size();
  }
  for (const SceneObject& object : objects) {
    const MeshEntry& mesh = meshes[object.model.get()];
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
  std::size_t bytes = MaterialTables::bytes_needed(distinct_models(objects));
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
