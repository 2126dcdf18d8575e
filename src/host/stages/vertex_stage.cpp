#include "host/stages/vertex_stage.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <utility>
#include <vector>

#include "host/coast/coast.h"
#include "host/coast/terrain.h"
#include "host/frame/camera.h"
#include "host/frame/checkpoint.h"
#include "host/frame/error_metrics.h"
#include "host/frame/frame_state.h"
#include "host/frame/patches.h"
#include "host/frame/stage.h"
#include "host/sea/sea.h"
#include "host/world/ocean.h"
#include "kernels/coast/ground_material.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/cull_clusters.h"
#include "kernels/surface/horizon_angle.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/place_vertices.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/surface_sample.h"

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

Verdict judge_vertices(const Projection& projection, const Results<Quad<float>>& positions,
                       const Results<Quad<float>>& attributes, const Results<GradientCorrection<float>>& corrections,
                       const Results<ScreenVertex>& screen) {
  constexpr double kSlack = 1e-5;       // m
  constexpr double kSlopeSlack = 1e-3;  // a twentieth of a degree
  constexpr double kNoiseSlack = 0.05;  // standard deviations
  Errors errors;
  for (std::size_t i = 0; i < positions.reference.size(); ++i) {
    // Of a vertex outside the picture, only that it is outside can be seen, and it has no size in pixels to go by.
    if ((screen.reference[i].w & screen.candidate[i].w) != 0) continue;
    const auto add = [&]<class T>(const Results<Quad<T>>& values, T Quad<T>::*part, double allowed) {
      errors.add(values.candidate[i].*part - values.reference[i].*part, allowed);
    };
    using Floats = Quad<float>;
    const double depth = positions.reference[i].z;
    const double step = projection.divisor(depth) / (projection.scale * kSubpixels);  // m
    const double allowed = step + kSlack;
    for (const auto part : {&ScreenVertex::x, &ScreenVertex::y}) add(screen, part, allowed / step);
    for (const auto part : {&Floats::x, &Floats::y, &Floats::w}) add(positions, part, allowed);
    for (const auto part : {&Floats::x, &Floats::y}) add(attributes, part, allowed);
    // Depth does not move a vertex across the picture, and through a long lens a float can't hold it to a step.
    add(positions, &Floats::z, allowed + 1e-6 * std::abs(depth));
    const auto unpacked = [](const Floats& words) {
      return AttributeFormat::unpack(bits_of(words.z), bits_of(words.w)) * attribute_steps();
    };
    const Channels<float> packed = unpacked(attributes.candidate[i]) + unpacked(attributes.reference[i]) * -1.0f;
    for (const float error : {packed.a, packed.b, packed.c}) errors.add(error, kSlopeSlack);
    for (const float error : {packed.d, packed.e}) errors.add(error, kNoiseSlack);
    if (corrections.reference.empty()) continue;
    for (const auto part : {&Floats::x, &Floats::y, &Floats::z, &Floats::w}) add(corrections, part, kSlopeSlack);
  }
  return errors.judge_largest("sub-pixel step + 1e-5 m", 1);
}

}  // namespace

MemoryNeed VertexStage::memory_needed(const MemoryQuery& job) {
  const std::size_t per_vertex = (job.scene.seabed ? 5 : 3) * sizeof(Quad<float>) + sizeof(ScreenVertex);
  // Twice as many clusters as are needed, and a streamed buffer holds each twice.
  const std::size_t streamed = 2 * (std::size_t{2} * kPatchClusters * sizeof(Cluster) + sizeof(Patch));
  return {job.patch_count * (kPatchVertices * per_vertex + kPatchClusters * sizeof(int) + streamed) +
              kClusterTriangles * sizeof(int),
          kRaiseTriangleSize};
}

VertexStage::VertexStage(Device& device, Inputs inputs) : device_(device), inputs_(std::move(inputs)) {
  triangles_.assign(grid_triangles());
}

void VertexStage::choose_patches(const Camera& camera) {
  const PatchQuery query(camera);
  if (query == held_query_) return;  // a GPU would idle while the host walked the quadtree again
  held_query_.reset();
  const Coast* coast = inputs_.coast.get();
  sea_patches_ = select_patches(query, coast, selected_);
  const int cluster_count = static_cast<int>(selected_.size()) * kPatchClusters;
  if (cluster_count > clusters_.size()) clusters_.send(grid_clusters(2 * cluster_count));
  positions_.resize(selected_.size() * kPatchVertices);
  attributes_.resize(positions_.size());
  if (inputs_.has_corrections) corrections_.resize(positions_.size());
  if (coast != nullptr) surf_.resize(positions_.size());
  if (coast != nullptr && coast->terrain.heights().highest > 0) horizons_.resize(positions_.size());
  screen_.resize(positions_.size());
  outcodes_.resize(cluster_count);
  patches_.send(selected_);
  held_query_ = query;
}

// A coast, a mask or a hero wave can make the waves steeper than the open sea's bounds.
const int* VertexStage::cull_clusters(const FrameState& frame) {
  const Ocean& ocean = frame.world.ocean;
  const Sea& sea = *ocean.sea;
  if (ocean.coast || sea.mask || sea.cascades.empty() || frame.sea.waves.focused.group_count > 0) return nullptr;
  const auto spread = [](double gradient, double bound, double wakes) {
    return DisplacementSpread{static_cast<float>(gradient), static_cast<float>(2 * bound),
                              static_cast<float>(2 * wakes)};
  };
  CullClusters cull{patches_.data(),
                    sea_patches_,
                    frame.camera.detail,
                    frame.sea.waves,
                    frame.camera.view.eye,
                    {},
                    spread(sea.max_stretch, sea.max_horizontal_displacement, 0),
                    spread(sea.max_slope, sea.highest, ocean.wakes->highest()),
                    outcodes_.data()};
  std::ranges::transform(PatchQuery(frame.camera).planes, cull.planes.begin(), [](const PatchQuery::Plane& plane) {
    const Vec3f normal = convert<float>(plane.normal);
    return Quad<float>{normal.x, normal.y, normal.z, static_cast<float>(plane.offset)};
  });
  device_.run(cull);
  return outcodes_.data();
}

void VertexStage::place_vertices(const FrameState& frame) {
  const Camera& camera = frame.camera;
  const WaveField& waves = frame.sea.waves;
  const SeaVertices& vertices = frame.sea.vertices;
  device_.run(PlaceVertices{patches_.data(), 0, sea_patches_, cull_clusters(frame), camera.detail, waves,
                            frame.sea.foam, camera.view, vertices});
  if (!inputs_.coast) return;
  device_.run(PlaceGround{patches_.data(), sea_patches_, patches_.size() - sea_patches_, nullptr, camera.detail, waves,
                          frame.sea.foam, camera.view, vertices,
                          camera.waterline.is_wet ? frame.ground_cover : GroundCover{}});
  if (horizons_.size() == 0) return;
  const Circle land = inputs_.coast->terrain.land();
  device_.run(FindHorizonAngles{vertices, patches_.size(), waves.coast.ground,
                                convert<float>(land.centre - camera.anchor), static_cast<float>(land.radius),
                                frame.lighting.sky.sun_direction, camera.view});
}

void VertexStage::run(FrameState& frame) {
  choose_patches(frame.camera);
  frame.sea.vertices = {positions_.data(), attributes_.data(), corrections_.data(),
                        screen_.data(),    surf_.data(),       horizons_.data()};
  frame.sea.detail = frame.camera.detail;
  frame.mesh = {positions_.data(), screen_.data(), triangles_.data(), clusters_.data(),
                patches_.size() * kPatchClusters};
  frame.patches = patches_.data();
  frame.sea_triangles = sea_patches_ * kPatchTriangles;
  place_vertices(frame);
  const auto judge = [&](const auto&... results) { return judge_vertices(frame.camera.view.projection, results...); };
  frame.checkpoint("vertices", judge, positions_, attributes_, corrections_, screen_);
}

}  // namespace spindrift
