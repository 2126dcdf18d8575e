// Object instances and their meshes. Positions are in metres from the anchor, lowered by the earth's curvature.
#pragma once

#include <array>

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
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

// A shadow ray starts this far off an object's surface, which avoids self-intersection.
inline constexpr float kShadowRayOffset = 0.02f;  // of ObjectSurface::foam_width; taste

template <class F>
struct ObjectSurface {
  Vec3<F> normal, face_normal;  // flipped to face the ray
  Vec3<F> albedo;
  F roughness, metallic;
  F foam_width;  // m, which also stands for the object's size
};

struct Instances {
  const Quad<float>* poses;     // null for no objects
  const BvhNode* instance_bvh;  // the top level
  const Pair<int>* leaves;      // of that BVH: an object, and the root of its mesh's BVH
  const BvhNode* mesh_bvhs;
  const Quad<float>* triangles;
  const Quad<int>* colours;      // of each triangle's corners, as 10-bit square roots; then its material
  const Quad<float>* materials;  // roughness, metallic, and a layer of the textures or -1
  MapArray textures;             // factors on red, green, blue, roughness and metallic

  // `width` is the filter's, in metres.
  template <class F>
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
    const Quad<F> material = gather(materials, words.w);
    const Vec2<F> uv{r[0].w, r[3].w};
    const Vec2<F> uv_b{r[1].w, r[4].w};
    const Vec2<F> uv_c{r[2].w, r[5].w};
    // The epsilons guard against triangles with no area, in the world or in UV.
    const F uv_density = abs(cross(uv_b - uv, uv_c - uv)) * rsqrt(dot(area, area) + 1e-30f);
    const Channels<F> texel =
        texture(material.z, blend(uv, uv_b, uv_c), 0.5f * log2(uv_density * square(width) + 1e-20f));
    const F wet = wetness(
        (xyz(r[0]) + xyz(r[1]) * point.barycentrics.x + xyz(r[2]) * point.barycentrics.y) * xyz(pose.scale), pose);
    constexpr float kWetDarkening = 0.3f, kWetSmoothing = 0.6f;  // taste
    // A shading normal that is missing, or nearly in the face's plane, gives way to the face's own.
    return {
        select(abs(normal_cosine) < 0.01f, face, select(normal_cosine < 0.0f, shading_normal * -1.0f, shading_normal)),
        face,
        mix(albedo_root * albedo_root, xyz(pose.color_override), pose.color_override.w) *
            Vec3<F>{texel.a, texel.b, texel.c} * (1.0f - kWetDarkening * wet),
        material.x * texel.d * (1.0f - kWetSmoothing * wet),
        material.y * texel.e,
        pose.origin.w};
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

  template <class F>
  [[nodiscard]] KERNEL_FN Channels<F> texture(F layer, const Vec2<F>& uv, F footprint_log2) const {
    const Channels<F> white{1.0f, 1.0f, 1.0f, 1.0f, 1.0f};
    if (!any(layer > -0.5f)) return white;
    MipBlend<F> blend =
        mip_blend(textures.size, textures.level_count,
                  min(footprint_log2 + log2(to_float(textures.size)), to_float(textures.level_count - 1)));
    const IntOf<F> first = to_int(max(layer, 0.0f)) * level_offset(textures.size, textures.level_count);
    blend.fine.offset = blend.fine.offset + first;
    blend.coarse.offset = blend.coarse.offset + first;
    const F has_texture = min(layer + 1.0f, 1.0f);
    const float half_texel = 0.5f / to_float(textures.size);
    return sample_trilinear<MapFormat>(textures.texels, blend, wrapped(uv - Vec2f{half_texel, half_texel})) *
               (has_texture * (1 / kChannelRange)) +
           white * (1.0f - has_texture);
  }
};

}  // namespace spindrift
