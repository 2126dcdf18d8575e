// Objects are rasterised apart from the sea, so that their edges can be supersampled, and water inside a hull can be
// masked out.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/trace.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/sea_point.h"
#include "kernels/surface/view.h"

namespace spindrift {

inline constexpr int kMaxClusterVertices = 255;

// For each cluster that is drawn: its object, and its first triangle and first vertex among the meshes'.
using ClusterSource = Quad<int>;

struct PlaceObjectVertices {
  const Quad<float>* poses;
  const Quad<float>* mesh_vertices;
  const ClusterSource* sources;
  const Cluster* clusters;
  int cluster_count;
  View view;
  Quad<float>* positions;
  ScreenVertex* screen;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kMaxClusterVertices, cluster_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const Cluster cluster = clusters[at.y];
    at.count = min(at.count, cluster.vertex_count - at.x);
    if (at.count <= 0) return;
    const ClusterSource source = sources[at.y];
    const Vec3<F> position =
        view.to_view(pose_of(poses, source.x).to_world(xyz(load(at, mesh_vertices + source.z))) - view.eye);
    store(at, positions + cluster.first_vertex, as_quad(position));
    store(at, screen + cluster.first_vertex, project(view.projection, position));
  }
};

template <class F>
struct ObjectSample {
  MaskOf<F> is_shown;
  MeshPoint<F> point;
  Vec3<F> position;
  F depth;  // m along the view's axis
};

struct ObjectLayer {
  Instances instances;
  const ClusterSource* sources;
  const int* ids;     // for each sample of `rect`
  PixelRect rect;     // of the image; it may be empty
  int supersampling;  // samples along a pixel's side

  // `at` is within the view's rectangle. Samples are in row-major order.
  template <class F>
  [[nodiscard]] KERNEL_FN IntOf<F> id_at(const View& view, Items<F> at, int sample) const {
    const int y = at.y + view.projection.rect.y - rect.y;
    const IntOf<F> x = columns(at) + (view.projection.rect.x - rect.x);
    const MaskOf<F> is_inside = x >= 0 && x < rect.width;
    if (y < 0 || y >= rect.height || !any(is_inside)) return kSkyId;
    const int* row =
        row_of(ids, y * supersampling + sample / supersampling, rect.width * supersampling) + sample % supersampling;
    return select(is_inside, gather(row, clamp(x, 0, rect.width - 1) * supersampling), IntOf<F>(kSkyId));
  }

  template <class F>
  [[nodiscard]] KERNEL_FN bool touches(const View& view, Items<F> at) const {
    for (int sample = 0; sample < square(supersampling); ++sample) {
      if (any(id_at(view, at, sample) != kSkyId)) return true;
    }
    return false;
  }

  // The depth of the sea or the ground, behind which objects are hidden.
  template <class F>
  [[nodiscard]] KERNEL_FN F depth_of_sea(const VisibleSea& sea, const PixelRay<F>& ray) const {
    if (!any(ray.hits())) return kInfiniteDistance;
    const F depth = sea_hit(sea, ray).depth;
    return select(ray.hits() && !is_within_hull(instances, position_at_depth(sea.view, ray, depth)), depth,
                  F(kInfiniteDistance));
  }

  template <class F>
  [[nodiscard]] KERNEL_FN ObjectSample<F> sample_at(const View& view, Items<F> at, int sample, F sea_depth) const {
    const IntOf<F> id = id_at(view, at, sample);
    const IntOf<F> slot = select(id == kSkyId, IntOf<F>(0), id);
    static_assert(kClusterTriangles == 1 << 7);
    const Quad<IntOf<F>> source = gather(sources, slot >> 7);
    const IntOf<F> triangle = source.y + (slot & (kClusterTriangles - 1));
    const auto record = [&](int which) {
      return xyz(gather(instances.triangles + which, triangle * kTriangleRecords));
    };

    const Vec2f offset = convert<float>(
        Vec2{2 * (sample % supersampling) + 1 - supersampling, 2 * (sample / supersampling) + 1 - supersampling});
    const Vec2<F> film = view.film_position(at) + offset * (0.5f / (to_float(supersampling) * view.projection.scale));
    const PixelRay<F> ray{id, film, view.ray_through(film)};
    const Pose<F> pose = pose_of(instances.poses, source.x);
    const Vec3<F> intersection =
        Ray<F>{position_at_depth(view, ray, F(0.0f)), ray.direction}.in_object_space(pose).intersect(
            record(0), record(1), record(2));
    // Snapping can give a sample to a triangle that its ray just misses.
    Vec2<F> barycentrics{clamp(intersection.x, 0.0f, 1e3f), clamp(intersection.y, 0.0f, 1e3f)};
    barycentrics = barycentrics * reciprocal(max(barycentrics.x + barycentrics.y, 1.0f));
    const Vec3<F> position = pose.to_world(record(0) + record(1) * barycentrics.x + record(2) * barycentrics.y);
    const F depth = max(dot(position - view.eye, view.ahead), view.projection.near);
    return {id != kSkyId && depth < sea_depth, {source.x, triangle, barycentrics}, position, depth};
  }
};

// Writes objects into the visibility buffer, for debug views and data passes.
struct MarkObjects {
  VisibleSea sea;
  ObjectLayer layer;
  int* visibility;
  Quad<float>* points;  // see VisibleSea

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {sea.view.projection.rect.width, sea.view.projection.rect.height};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    if (!layer.touches(sea.view, at)) return;
    const PixelRay<F> ray = pixel_ray(sea, at);
    const ObjectSample<F> object_sample = layer.sample_at(sea.view, at, 0, layer.depth_of_sea(sea, ray));
    const Vec3<F> normal = layer.instances.surface(object_sample.point, ray.direction, F(1.0f)).normal;
    const IntOf<F> id =
        object_sample.point.object | select(ray.is_submerged(), IntOf<F>(kSubmergedObjectId), IntOf<F>(kObjectId));
    store(at, row_of(visibility, at.y, extent().width), select(object_sample.is_shown, id, ray.id));
    store(at, row_of(points, at.y, extent().width), Quad<F>{normal.x, normal.y, normal.z, object_sample.depth});
  }
};

}  // namespace spindrift
