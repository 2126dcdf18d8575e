// A scene's meshes in the layout that the object kernels read, built once.
#pragma once

#include <cstddef>
#include <vector>

#include "host/io/model.h"
#include "host/objects/material_tables.h"
#include "host/scene/scene_objects.h"
#include "kernels/math/lanes.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/object_layer.h"
#include "kernels/raster/mesh.h"

namespace spindrift {

struct MeshTables {
  // For each distinct mesh.
  std::vector<BvhNode> bvh_nodes;
  std::vector<Quad<float>> triangles, vertices;
  std::vector<Quad<int>> colours;
  std::vector<int> corners;  // see pack_triangle
  MaterialTables materials;

  // For each instance.
  std::vector<int> roots;
  std::vector<Cluster> clusters;
  std::vector<ClusterSource> sources;
  int drawn_vertices = 0;
  long drawn_triangles = 0;

  explicit MeshTables(const std::vector<SceneObject>& objects);

  // Enough of them to trace the walls of one mesh on the host.
  [[nodiscard]] Instances walls() const {
    return {nullptr, nullptr, nullptr, bvh_nodes.data(), triangles.data(), nullptr, {}};
  }

  // An estimate, for one renderer.
  static std::size_t bytes_needed(const std::vector<SceneObject>& objects);
};

// All of the objects that MeshTables reads.
std::vector<const Model*> mesh_inputs(const std::vector<SceneObject>& objects);

}  // namespace spindrift
