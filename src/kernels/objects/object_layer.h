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

// For a camera that is dry below the waterline: leaves out the sea's triangles within hulls, so that it can look out.
struct CullWaterInHulls {
  Instances instances;
  Mesh sea;
  View view;
  ScreenVertex* screen;  // that mesh's own

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kMaxClusterVertices + 1, sea.cluster_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const Cluster cluster = sea.clusters[at.y];
    at.count = min(at.count, cluster.vertex_count - at.x);
    if (at.count <= 0) return;
    const MaskOf<F> is_within =
        is_within_hull(instances, view.to_world(xyz(load(at, sea.positions + cluster.first_vertex))) + view.eye);
    if (!any(is_within)) return;
    Quad<IntOf<F>> vertex = gather(sea.screen + cluster.first_vertex, columns(at));
    vertex.w = select(is_within, vertex.w | static_cast<int>(kCulled | kNeedsClipping), vertex.w);
    store(at, screen + cluster.first_vertex, vertex);
  }
};

// The most surfaces that a camera's ray passes through, cut-outs included.
inline constexpr int kMaxObjectLayers = 24;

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
  int dry_object;     // which keeps the water from the camera; or -1

  // Whether a sample is seen through water.
  template <class F>
  [[nodiscard]] KERNEL_FN MaskOf<F> is_wet(const PixelRay<F>& ray, const ObjectSample<F>& sample) const {
    return ray.is_submerged() && sample.point.object != dry_object;
  }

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
    // Within one pixel, a thin wall lies both before and behind the water that touches its far side.
    constexpr float kWallPixels = 3;  // taste
    const F nearer = depth - sea.view.projection.divisor(depth) * (kWallPixels / sea.view.projection.scale);
    F shown_depth = select(ray.hits(), depth, F(kInfiniteDistance));
    KERNEL_NO_UNROLL
    for (int test = 0; test < 2; ++test) {
      shown_depth = select(is_within_hull(instances, position_at_depth(sea.view, ray, test == 0 ? depth : nearer)),
                           F(kInfiniteDistance), shown_depth);
    }
    return shown_depth;
  }

  // In metres.
  template <class F>
  [[nodiscard]] KERNEL_FN F sample_width(const View& view, F depth) const {
    return view.projection.divisor(depth) * (1 / (view.projection.scale * to_float(supersampling)));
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

  // The next surface along a sample's ray. An opaque one may lie in the same plane, as a wall does under a decal.
  template <class F>
  [[nodiscard]] KERNEL_FN ObjectSample<F> behind(const View& view, const ObjectSample<F>& front, F sea_depth) const {
    constexpr float kCoplanar = 2e-5f;  // of the distance from the anchor, which sets the rounding
    const Vec3<F> direction =
        view.projection.is_perspective() ? normalized(front.position - view.eye) : convert<F>(view.ahead);
    const Vec3<F> step = direction * (2 * kCoplanar * (sqrt(dot(front.position, front.position)) + 1.0f));
    const Ray<F> ray{front.position - step * 0.5f, step};
    const RayHit<F> hit = trace<RayKind::kNextLayer>(instances, ray, select(front.is_shown, F(1e15f), F(-1.0f)));
    const Vec3<F> position = ray.origin + step * select(hit.found > 0.0f, hit.t_max, F(0.0f));
    const F depth = max(dot(position - view.eye, view.ahead), view.projection.near);
    return {hit.found > 0.0f && depth < sea_depth, hit.point, position, depth};
  }

  // The first surface along a sample's ray that is mostly opaque.
  template <class F>
  [[nodiscard]] KERNEL_FN ObjectSample<F> solid_at(const View& view, Items<F> at, int sample, F sea_depth) const {
    ObjectSample<F> solid = sample_at(view, at, sample, sea_depth);
    KERNEL_NO_UNROLL
    for (int layer = instances.materials.has_clear_parts ? kMaxObjectLayers : 0; layer > 0; --layer) {
      const ObjectSurface<F> surface =
          instances.surface<true>(solid.point, convert<F>(view.ahead), sample_width(view, solid.depth));
      const MaskOf<F> is_clear = solid.is_shown && surface.coverage * surface.opacity < 0.5f;
      if (!any(is_clear)) break;
      const ObjectSample<F> next =
          behind(view, ObjectSample<F>{is_clear, solid.point, solid.position, solid.depth}, sea_depth);
      const MeshPoint<F>& kept = solid.point;
      solid = {(is_clear && next.is_shown) || (!is_clear && solid.is_shown),
               {select(is_clear, next.point.object, kept.object),
                select(is_clear, next.point.triangle, kept.triangle),
                {select(is_clear, next.point.barycentrics.x, kept.barycentrics.x),
                 select(is_clear, next.point.barycentrics.y, kept.barycentrics.y)}},
               select(is_clear, next.position, solid.position),
               select(is_clear, next.depth, solid.depth)};
    }
    return solid;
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
    const ObjectSample<F> object_sample = layer.solid_at(sea.view, at, 0, layer.depth_of_sea(sea, ray));
    const Vec3<F> normal =
        layer.instances
            .surface<true>(object_sample.point, ray.direction, layer.sample_width(sea.view, object_sample.depth))
            .normal;
    const IntOf<F> id = object_sample.point.object |
                        select(layer.is_wet(ray, object_sample), IntOf<F>(kSubmergedObjectId), IntOf<F>(kObjectId));
    store(at, row_of(visibility, at.y, extent().width), select(object_sample.is_shown, id, ray.id));
    store(at, row_of(points, at.y, extent().width), Quad<F>{normal.x, normal.y, normal.z, object_sample.depth});
  }
};

}  // namespace spindrift
