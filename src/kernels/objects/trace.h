// Ray and distance queries against the two-level BVH. Lanes traverse as a packet, entering any node that one hits.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"

namespace spindrift {

template <class Enters, class Visit>
KERNEL_FN void traverse_bvh(const BvhNode* nodes, int root, const Enters& enters, const Visit& visit) {
  for (int index = root, end = nodes[root].skip; index < end;) {
    const BvhNode node = nodes[index];
    const bool is_entered = any(enters(node));
    for (int item = 0; is_entered && item < (node.leaf & 7); ++item) visit((node.leaf >> 3) + item);
    index = is_entered ? index + 1 : node.skip;
  }
}

// Finite at zero, so that the slab test makes no NaN.
template <class F>
KERNEL_FN F signed_reciprocal(F x) {
  return reciprocal(max(abs(x), 1e-18f)) * select(x < 0.0f, F(-1.0f), F(1.0f));
}

template <class F>
struct Ray {
  Vec3<F> origin, direction;

  // The barycentrics (u, v) where the ray meets a triangle's plane, then the distance t (Möller and Trumbore 1997).
  [[nodiscard]] KERNEL_FN Vec3<F> intersect(const Vec3<F>& corner, const Vec3<F>& edge1, const Vec3<F>& edge2) const {
    const Vec3<F> p = cross(direction, edge2);
    const Vec3<F> from_corner = origin - corner;
    const Vec3<F> q = cross(from_corner, edge1);
    return Vec3<F>{dot(from_corner, p), dot(direction, q), dot(edge2, q)} * signed_reciprocal(dot(edge1, p));
  }

  template <class T>
  [[nodiscard]] KERNEL_FN Ray in_object_space(const Pose<T>& pose) const {
    return {pose.to_object_space(origin), pose.unscaled(pose.rotated(direction, -1))};
  }

  // A node test for traverse_bvh, which follows `t_max` as it shrinks. The exit is padded against rounding.
  [[nodiscard]] KERNEL_FN auto slab_test(const F& t_max) const {
    const Vec3<F> inverse_direction{signed_reciprocal(direction.x), signed_reciprocal(direction.y),
                                    signed_reciprocal(direction.z)};
    return [inverse_direction, from = origin, &t_max](const BvhNode& box) {
      const Vec3<F> a = (box.low - from) * inverse_direction;
      const Vec3<F> b = (box.high - from) * inverse_direction;
      return max(max(min(a.x, b.x), min(a.y, b.y)), max(min(a.z, b.z), 0.0f)) <
             1.00001f * min(min(max(a.x, b.x), max(a.y, b.y)), min(max(a.z, b.z), t_max));
    };
  }
};

template <class F>
struct RayHit {
  F t_max;  // below 0 once there is nothing left to search
  F found;  // 1 or 0; for a shadow, the share of the light that is stopped
  MeshPoint<F> point;
};

enum class RayKind {
  kWall,       // any triangle ends it
  kShadow,     // each takes its share of the light
  kMirrored,   // it finds the nearest that is mostly opaque
  kNextLayer,  // it finds the nearest, but for one that is not opaque and lies within t = 1
};

// `ray` is in object space.
template <RayKind Kind, class F>
KERNEL_FN void trace_mesh(const Instances& instances, const Pair<int>& leaf, const Ray<F>& ray, RayHit<F>& hit) {
  traverse_bvh(instances.mesh_bvhs, leaf.y, ray.slab_test(hit.t_max), [&](int triangle) KERNEL_INLINE {
    const Quad<float>* records = row_of(instances.triangles, triangle, kTriangleRecords);
    const Vec3<F> at =
        ray.intersect(convert<F>(xyz(records[0])), convert<F>(xyz(records[1])), convert<F>(xyz(records[2])));
    // Triangles overlap a little, so that no ray slips through a shared edge.
    MaskOf<F> is_hit = min(at.x, at.y) > -1e-5f && at.x + at.y < 1.00001f && at.z > 0.0f && at.z < hit.t_max;
    if (!any(is_hit)) return;
    if (Kind != RayKind::kWall && instances.materials.has_clear_parts &&
        !instances.materials.is_opaque(instances.colours[triangle].w)) {
      if constexpr (Kind == RayKind::kNextLayer) {
        is_hit = is_hit && at.z > 1.0f;
      } else {
        const F opacity =
            select(is_hit, instances.rough_opacity(triangle, Vec2<F>{saturate(at.x), saturate(at.y)}), F(0.0f));
        if (Kind == RayKind::kShadow) hit.found = mix(hit.found, 1.0f, opacity);
        is_hit = opacity > (Kind == RayKind::kShadow ? 0.999f : 0.5f);
      }
    }
    constexpr bool kWantsNearest = Kind == RayKind::kMirrored || Kind == RayKind::kNextLayer;
    hit.found = select(is_hit, F(1.0f), hit.found);
    hit.t_max = select(is_hit, kWantsNearest ? at.z : F(-1.0f), hit.t_max);
    if (!kWantsNearest) return;
    hit.point = {select(is_hit, IntOf<F>(leaf.x), hit.point.object),
                 select(is_hit, IntOf<F>(triangle), hit.point.triangle),
                 {select(is_hit, at.x, hit.point.barycentrics.x), select(is_hit, at.y, hit.point.barycentrics.y)}};
  });
}

template <RayKind Kind, class F>
KERNEL_FN RayHit<F> trace(const Instances& instances, const Ray<F>& ray, F t_max) {
  RayHit<F> hit{t_max, 0.0f, {}};
  traverse_bvh(instances.instance_bvh, 0, ray.slab_test(hit.t_max), [&](int item) {
    const Pair<int> leaf = instances.leaves[item];
    trace_mesh<Kind>(instances, leaf, ray.in_object_space(pose_of(instances.poses, leaf.x)), hit);
  });
  return hit;
}

inline constexpr float kInfiniteDistance = 1e7f;  // m

// The sun's visibility: 0 in the shadow of an opaque object, and 1 in the open.
template <class F>
KERNEL_FN F object_shadow(const Instances& instances, const Vec3<F>& position, const Vec3f& sun) {
  return instances.poses == nullptr
             ? F(1.0f)
             : 1.0f - trace<RayKind::kShadow>(instances, Ray<F>{position, convert<F>(sun)}, F(kInfiniteDistance)).found;
}

template <class F>
KERNEL_FN F squared_distance_to_box(const Vec3<F>& point, const Vec3f& low, const Vec3f& high) {
  const auto gap = [](F x, float lower, float upper) { return square(max(max(lower - x, x - upper), 0.0f)); };
  return gap(point.x, low.x, high.x) + gap(point.y, low.y, high.y) + gap(point.z, low.z, high.z);
}

template <class F>
KERNEL_FN F squared_distance_to_triangle(const Vec3<F>& from_corner, const Vec3f& edge1, const Vec3f& edge2) {
  const Vec3f normal = normalized(cross(edge1, edge2));
  F nearest = 1e30f;
  F inside = 1.0f;
  const auto try_edge = [&](const Vec3<F>& from, const Vec3f& edge) {
    const Vec3<F> gap = from - edge * saturate(dot(from, edge) * (1 / (dot(edge, edge) + 1e-20f)));
    nearest = min(nearest, dot(gap, gap));
    inside = min(inside, dot(from, cross(normal, edge)));
  };
  try_edge(from_corner, edge1);
  try_edge(from_corner - edge1, edge2 - edge1);
  try_edge(from_corner - edge2, edge2 * -1.0f);
  return select(inside > 0.0f, square(dot(from_corner, normal)), nearest);
}

// Nearly 1 on an object, falling to 0 just short of its foam's width, so that rounding leaves no foam beyond it.
template <class F>
KERNEL_FN F proximity(const Instances& instances, const Vec3<F>& position) {
  F greatest = 0.0f;
  const auto contains = [&](const BvhNode& box) {
    return squared_distance_to_box(position, box.low, box.high) == 0.0f;
  };
  traverse_bvh(instances.instance_bvh, 0, contains, [&](int item) {
    const Pose<float> pose = pose_of(instances.poses, instances.leaves[item].x);
    const Vec3f scale = xyz(pose.scale);
    const Vec3<F> point = pose.rotated(position - xyz(pose.origin), -1);
    F min_squared = square(pose.origin.w);
    const auto is_near = [&](const BvhNode& box) {
      return squared_distance_to_box(point, box.low * scale, box.high * scale) < min_squared;
    };
    traverse_bvh(instances.mesh_bvhs, instances.leaves[item].y, is_near, [&](int triangle) {
      const Quad<float>* records = row_of(instances.triangles, triangle, kTriangleRecords);
      min_squared = min(min_squared, squared_distance_to_triangle(point - xyz(records[0]) * scale,
                                                                  xyz(records[1]) * scale, xyz(records[2]) * scale));
    });
    greatest = max(greatest, 0.999f - sqrt(min_squared) * (1 / pose.origin.w));
  });
  return greatest;
}

// Whether a mesh lies beneath a point of its own space and on all four sides of it, as an open hull does. With six
// sides, it must lie above it too.
template <class F>
KERNEL_FN MaskOf<F> is_within_mesh(const Instances& instances, const Pair<int>& leaf, const Vec3<F>& point,
                                   int sides = 5) {
  F enclosed = 1.0f;
  for (int side = 0; side < sides && any(enclosed > 0.0f); ++side) {
    const float sign = side % 2 == 0 ? -1.0f : 1.0f;
    const Vec3f direction{side / 2 == 0 ? sign : 0, side / 2 == 2 ? sign : 0, side / 2 == 1 ? sign : 0};
    RayHit<F> hit{enclosed * kInfiniteDistance - 1.0f, 0.0f, {}};
    trace_mesh<RayKind::kWall>(instances, leaf, Ray<F>{point, convert<F>(direction)}, hit);
    enclosed = hit.found;
  }
  return enclosed > 0.0f;
}

// The same for any one object.
template <class F>
KERNEL_FN MaskOf<F> is_within_hull(const Instances& instances, const Vec3<F>& position) {
  F within = 0.0f;
  const auto contains = [&](const BvhNode& box) {
    return squared_distance_to_box(position, box.low, box.high) == 0.0f;
  };
  traverse_bvh(instances.instance_bvh, 0, contains, [&](int item) {
    const Pair<int> leaf = instances.leaves[item];
    within = select(is_within_mesh(instances, leaf, pose_of(instances.poses, leaf.x).to_object_space(position)),
                    F(1.0f), within);
  });
  return within > 0.0f;
}

}  // namespace spindrift
