// Object instances and their meshes. Positions are in metres from the anchor, lowered by the earth's curvature.
#pragma once

#include <array>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/materials.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// A BVH node. Nodes lie in depth-first order with skip links, so that traversal needs no stack (Smits 1998).
struct alignas(16) BvhNode {
  Vec3f low;
  int skip;  // the first node outside this one's subtree
  Vec3f high;
  int leaf;  // 8 times its first item, plus their count; 0 for an inner node
};

// The records of a triangle: a corner and two edges, each with a corner's u; then three normals, each with its v.
inline constexpr int kTriangleRecords = 6;
// Those of an object, in the order of Pose.
inline constexpr int kPoseRecords = 4;

template <class T>
struct Pose {
  Quad<T> rotation;        // a unit quaternion, real part last
  Quad<T> origin;          // then the width of the foam around it
  Quad<T> scale;           // then the top of the band that the water wets, in metres above the origin
  Quad<T> color_override;  // RGB, then 1 if it replaces the mesh's colours

  // `sign` is -1 for the inverse rotation.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> rotated(const Vec3<F>& v, float sign = 1) const {
    const Vec3<F> axis = convert<F>(xyz(rotation) * sign);
    const Vec3<F> twice = cross(axis, v) * 2.0f;
    return v + twice * rotation.w + cross(axis, twice);
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> unscaled(const Vec3<F>& v) const {
    return v * Vec3<T>{reciprocal(scale.x), reciprocal(scale.y), reciprocal(scale.z)};
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> to_world(const Vec3<F>& point) const {
    return rotated(point * xyz(scale)) + xyz(origin);
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> to_object_space(const Vec3<F>& position) const {
    return unscaled(rotated(position - xyz(origin), -1));
  }
};

template <class I>
KERNEL_FN auto pose_of(const Quad<float>* poses, I object) {
  const I first = object * kPoseRecords;
  return Pose<decltype(to_float(object))>{gather(poses, first), gather(poses + 1, first), gather(poses + 2, first),
                                          gather(poses + 3, first)};
}

template <class F>
struct MeshPoint {
  IntOf<F> object, triangle;
  Vec2<F> barycentrics;  // the weights of the triangle's second and third corners
};

template <class F>
struct ObjectSurface {
  Vec3<F> normal, face_normal;  // flipped to face the ray
  Vec3<F> albedo;
  F roughness, metallic, specular;
  Vec3<F> emission;  // a radiance
  F coverage;        // the share of the filter's width that is not cut out
  F opacity;         // of that share
  F foam_width;      // m, which also stands for the object's size
  F wetness;         // 0 to 1, within the band that waves wash; the rest is as if it were dry

  KERNEL_FN void wet_by(F share) {
    constexpr float kDarkening = 0.3f, kSmoothing = 0.6f;  // taste
    albedo = albedo * (1.0f - kDarkening * share);
    roughness = roughness * (1.0f - kSmoothing * share);
  }
};

// A ray starts a little off an object's surface, which avoids self-intersection. `width` is a sample's, in metres.
template <class F>
KERNEL_FN Vec3<F> ray_origin_on(const ObjectSurface<F>& surface, const Vec3<F>& position, Like<F> width = 0.0f) {
  constexpr float kPerFoamWidth = 0.02f, kPerWidth = 0.01f;  // taste
  return position + surface.face_normal * (kPerFoamWidth * surface.foam_width + kPerWidth * width);
}

struct Instances {
  const Quad<float>* poses;     // null for no objects
  const BvhNode* instance_bvh;  // the top level
  const Pair<int>* leaves;      // of that BVH: an object, and the root of its mesh's BVH
  const BvhNode* mesh_bvhs;
  const Quad<float>* triangles;
  const Quad<int>* colours;  // of each triangle's corners, as 10-bit square roots; then its material
  MeshMaterials materials;

  // `width` is the filter's, in metres. A surface that only a reflection shows can do without its relief and cut-outs.
  template <bool HasRelief, class F>
  [[nodiscard]] KERNEL_FN ObjectSurface<F> surface(const MeshPoint<F>& point, const Vec3<F>& direction, F width) const {
    const Pose<F> pose = pose_of(poses, point.object);
    const auto record = [&](int which) { return gather(triangles + which, point.triangle * kTriangleRecords); };
    const auto blend = [&](const auto& a, const auto& b, const auto& c) {
      return a + (b - a) * point.barycentrics.x + (c - a) * point.barycentrics.y;
    };
    const std::array<Quad<F>, kTriangleRecords> r{record(0), record(1), record(2), record(3), record(4), record(5)};
    const Vec3<F> area = pose.rotated(cross(xyz(r[1]) * xyz(pose.scale), xyz(r[2]) * xyz(pose.scale)));
    const Vec3<F> face = normalized(select(dot(area, direction) > 0.0f, area * -1.0f, area));
    const Vec3<F> shading_normal = normalized(pose.rotated(pose.unscaled(blend(xyz(r[3]), xyz(r[4]), xyz(r[5])))));
    const F normal_cosine = dot(shading_normal, face);

    const Quad<IntOf<F>> words = gather(colours, point.triangle);
    const Vec3<F> albedo_root = blend(unpack_colour(words.x), unpack_colour(words.y), unpack_colour(words.z));
    const Quad<F> finish = materials.record(words.w, kFinishRecord);
    const Vec2<F> uv{r[0].w, r[3].w};
    const Vec2<F> to_b = Vec2<F>{r[1].w, r[4].w} - uv;
    const Vec2<F> to_c = Vec2<F>{r[2].w, r[5].w} - uv;
    // The epsilons guard against triangles with no area, in the world or in UV.
    const F uv_density = abs(cross(to_b, to_c)) * rsqrt(dot(area, area) + 1e-30f);
    const TexturePoint<F> place =
        materials.locate(words.w, uv + to_b * point.barycentrics.x + to_c * point.barycentrics.y,
                         0.5f * log2(uv_density * square(width) + 1e-20f));
    const Channels<F> texel = materials.sample(finish.w, place);
    const F wet = wetness(
        (xyz(r[0]) + xyz(r[1]) * point.barycentrics.x + xyz(r[2]) * point.barycentrics.y) * xyz(pose.scale), pose);
    // A shading normal that is missing, or nearly in the face's plane, gives way to the face's own.
    const MaskOf<F> is_flat = abs(normal_cosine) < 0.01f;
    const F side = select(select(is_flat, dot(area, face), normal_cosine) < 0.0f, F(-1.0f), F(1.0f));
    ObjectSurface<F> result{select(is_flat, face, shading_normal * side),
                            face,
                            mix(albedo_root * albedo_root, xyz(pose.color_override), pose.color_override.w) *
                                Vec3<F>{texel.a, texel.b, texel.c},
                            finish.x * texel.d,
                            finish.y * texel.e,
                            finish.z,
                            {},
                            1.0f,
                            1.0f,
                            pose.origin.w,
                            wet};
    if (materials.has_emission) {
      const Quad<F> emission = materials.record(words.w, kEmissionRecord);
      const Channels<F> glow = materials.sample(emission.w, place) * materials.emission_scale;
      result.emission = xyz(emission) * Vec3<F>{max(glow.a, 0.0f), max(glow.b, 0.0f), max(glow.c, 0.0f)};
    }
    if (HasRelief && (materials.has_normal_maps || materials.has_clear_parts)) {
      const F sign = select(cross(to_b, to_c) < 0.0f, -side, side);
      const auto along = [&](F of_b, F of_c) {
        return pose.rotated((xyz(r[1]) * of_b + xyz(r[2]) * of_c) * xyz(pose.scale)) * sign;
      };
      add_relief(result, words.w, place, along(to_c.y, -to_b.y), along(to_c.x, -to_b.x));
    }
    return result;
  }

  // 0 to 1. The triangle is the same in every lane.
  template <class F>
  [[nodiscard]] KERNEL_FN F rough_opacity(int triangle, const Vec2<F>& barycentrics) const {
    const Quad<float>* r = row_of(triangles, triangle, kTriangleRecords);
    const Vec2f uv{r[0].w, r[3].w};
    return materials.rough_opacity(colours[triangle].w, uv + (Vec2f{r[1].w, r[4].w} - uv) * barycentrics.x +
                                                            (Vec2f{r[2].w, r[5].w} - uv) * barycentrics.y);
  }

 private:
  // 0 to 1. `place` is in metres along the mesh's own axes. The band's edge is scalloped.
  template <class F>
  static KERNEL_FN F wetness(const Vec3<F>& place, const Pose<F>& pose) {
    constexpr float kScallops = 0.12f, kEdge = 0.06f;  // of the width of its foam; taste
    const F per_width = reciprocal(pose.origin.w);
    const F above = (place.y - pose.scale.w) * per_width;
    if (!any(above < kEdge + 2 * kScallops)) return 0.0f;
    const auto scallop = [&](float x, float z) {
      return abs(2.0f * fraction((x * place.x + z * place.z) * per_width) - 1.0f);
    };
    return smoothstep(kEdge, -kEdge,
                      above - kScallops * (square(scallop(0.31f, 0.23f)) + square(scallop(-0.67f, 0.79f))));
  }

  template <class I>
  static KERNEL_FN auto unpack_colour(I word) {
    return Vec3{to_float(word & 1023), to_float((word >> 10) & 1023), to_float(word >> 20)} * (1.0f / 1023);
  }

  // `right` and `up` are the directions of the texture's picture in the world, of any length.
  template <class F>
  KERNEL_FN void add_relief(ObjectSurface<F>& surface, IntOf<F> material, const TexturePoint<F>& place,
                            const Vec3<F>& right, const Vec3<F>& up) const {
    const Quad<F> relief = materials.record(material, kReliefRecord);
    const Channels<F> texel = materials.sample(relief.w, place);
    // A mask that is magnified keeps an edge one pixel wide.
    const F sharpness = mix(F(1.0f), exp2(clamp(-place.lod, 0.0f, 8.0f)), relief.z);
    surface.coverage = saturate((MeshMaterials::coverage_of(texel.c) - 0.5f) * sharpness + 0.5f);
    surface.opacity = relief.x;
    if (!materials.has_normal_maps) return;
    const Vec3<F> normal = surface.normal;
    const auto tangent = [&](const Vec3<F>& v) { return normalized(v - normal * dot(v, normal)); };
    constexpr float kLeastSquaredZ = 0.01f;
    surface.normal = normalized((tangent(right) * texel.a + tangent(up) * texel.b) * relief.y +
                                normal * sqrt(max(1.0f - square(texel.a) - square(texel.b), kLeastSquaredZ)));
  }
};

}  // namespace spindrift
