#include "host/render/surface_stage.h"

namespace spindrift {
namespace {

std::vector<int> grid_triangles() {
  std::vector<int> triangles;
  for (int index = 0; index < kClusterTriangles; ++index) {
    const CornerIndices<int> corners = cluster_triangle(index);
    triangles.push_back(pack_triangle(corners.a, corners.b, corners.c));
  }
  return triangles;
}

std::vector<Cluster> grid_clusters(int count) {
  std::vector<Cluster> clusters(count);
  for (int i = 0; i < count; ++i)
    clusters[i] = {i * kClusterVertices, kClusterVertices, 0, kClusterTriangles, kSeaId + i * kClusterTriangles};
  return clusters;
}

}  // namespace

SurfaceStage::SurfaceStage(Device& device, const Sea& sea)
    : device_(device),
      sea_(sea),
      patches_(device),
      positions_(device),
      attributes_(device),
      bends_(device),
      surf_(device),
      skylines_(device),
      screen_(device),
      triangles_(device),
      clusters_(device) {
  triangles_.assign(grid_triangles());
}

std::size_t SurfaceStage::bytes_needed(std::size_t patch_count, bool has_seabed) {
  return patch_count * (kPatchVertices * ((has_seabed ? 5 : 3) * sizeof(Quad<float>) + sizeof(ScreenVertex)) +
                        std::size_t{2} * kPatchClusters * sizeof(Cluster));
}

void SurfaceStage::prepare(const Camera& camera) {
  const PatchQuery query(camera);
  if (query == held_query_) return;  // a GPU would idle while the host walked the quadtree again
  held_query_.reset();
  sea_patches_ = select_patches(query, sea_, selected_);
  const int cluster_count = static_cast<int>(selected_.size()) * kPatchClusters;
  if (cluster_count > clusters_.size()) clusters_.send(grid_clusters(2 * cluster_count));
  positions_.resize(selected_.size() * kPatchVertices);
  attributes_.resize(positions_.size());
  if (sea_.mask || sea_.hides_tiles || sea_.coast) bends_.resize(positions_.size());
  if (sea_.coast) surf_.resize(positions_.size());
  if (sea_.coast && sea_.coast->terrain.heights().highest > 0) skylines_.resize(positions_.size());
  screen_.resize(positions_.size());
  patches_.send(selected_);
  held_query_ = query;
}

void SurfaceStage::place_vertices(const Camera& camera, const WaveField& waves, const Vec3f& sun_direction) {
  device_.run(PlaceVertices{patches_.data(), 0, sea_patches_, camera.detail, waves, camera.view, vertices()});
  if (!sea_.coast) return;
  device_.run(PlaceGround{patches_.data(), sea_patches_, patches_.size() - sea_patches_, camera.detail, waves,
                          camera.view, vertices()});
  if (skylines_.size() == 0) return;
  const Circle land = sea_.coast->terrain.land();
  device_.run(FindSkylines{vertices(), patches_.size(), waves.coast.ground, convert<float>(land.centre - camera.anchor),
                           static_cast<float>(land.radius), sun_direction, camera.view});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes
void SurfaceStage::classify(const VisibleSea& sea, const Camera& camera, int* visibility) {
  if (sea_patches_ < patches_.size() || camera.waterline.is_wet)
    device_.run(ClassifyPixels{sea, sea_patches_ * kPatchTriangles, camera.waterline, visibility});
}

Mesh SurfaceStage::mesh() const {
  return {positions_.data(), screen_.data(), triangles_.data(), clusters_.data(), patches_.size() * kPatchClusters};
}

}  // namespace spindrift
