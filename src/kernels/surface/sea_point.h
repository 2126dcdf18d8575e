// Reconstructs a pixel's surface point from the visibility buffer. It uses unsnapped vertices, since near the horizon a
// triangle is thinner than a sub-pixel.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/sea/filtered_slopes.h"
#include "kernels/sea/rain_rings.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/horizon_angle.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/place_vertices.h"
#include "kernels/surface/view.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// The visibility buffer, and all that is needed to shade it.
struct VisibleSea {
  const int* visibility;  // an id for each pixel of the view's rectangle
  SeaVertices vertices;
  LodRule detail;
  WaveField waves;
  FoamField foam;
  View view;
  float filter_pixels;                         // the width that slopes are averaged over
  const Quad<float>* object_points = nullptr;  // the normal and depth, at pixels whose id is an object's
  RainRings rain = {};
};

template <class F>
struct PixelRay {
  IntOf<F> id;
  Vec2<F> film;
  Vec3<F> direction;  // unit, from the eye

  [[nodiscard]] KERNEL_FN MaskOf<F> hits() const { return id < kMissBit; }
  [[nodiscard]] KERNEL_FN MaskOf<F> hits_sea_from_above() const { return id < kGroundBit; }
  [[nodiscard]] KERNEL_FN MaskOf<F> hits_ground() const { return (id & (kMissBit | kGroundBit)) == kGroundBit; }
  [[nodiscard]] KERNEL_FN MaskOf<F> is_submerged() const { return (id & kSubmergedBit) != 0 && id != kSkyId; }
  [[nodiscard]] KERNEL_FN MaskOf<F> shows_object() const { return id >> kTriangleBits == kObjectId >> kTriangleBits; }
  [[nodiscard]] KERNEL_FN IntOf<F> object() const {
    return select(shows_object(), id & (kMaxObjects - 1), IntOf<F>(0));
  }
  // Lanes that hit nothing get triangle 0, which exists whenever another lane hits.
  [[nodiscard]] KERNEL_FN IntOf<F> triangle() const { return select(hits(), id & (kGroundBit - 1), IntOf<F>(0)); }
};

template <class F>
KERNEL_FN PixelRay<F> pixel_ray(const VisibleSea& sea, Items<F> at) {
  const IntOf<F> id = load(at, row_of(sea.visibility, at.y, sea.view.projection.rect.width));
  const Vec2<F> film = sea.view.film_position(at);
  return {id, film, sea.view.ray_through(film)};
}

// Ids and vertices have left a CPU's cache by now, so each batch of pixels prefetches those of the rows below it.
template <class F>
KERNEL_FN void prefetch_below(const VisibleSea& sea, Items<F> at) {
  if constexpr (!Scalar<F>) {
    const PixelRect& rect = sea.view.projection.rect;
    if (at.y + 2 >= rect.height) return;
    const int* ids = row_of(sea.visibility, at.y + 1, rect.width) + at.x;
    prefetch(ids + rect.width);
    for (const int id : {ids[0], ids[at.count / 2]}) {
      if (id >= kMissBit) continue;
      const int corner = sea_triangle(id & (kGroundBit - 1)).a;
      for (const Quad<float>* values : {sea.vertices.positions, sea.vertices.attributes, sea.vertices.corrections}) {
        if (values == nullptr) continue;
        prefetch(values + corner);
        prefetch(values + corner + kClusterSide + 1);
      }
    }
  }
}

// A triangle's corners as seen from a pixel: their offsets from its ray, in metres along the view's x and y.
template <class F>
struct RayRelativeTriangle {
  Quad<F> a, b, c;  // the positions
  Vec2<F> to_a, to_b, to_c;
  CornerIndices<IntOf<F>> vertices;
};

template <class F>
KERNEL_FN RayRelativeTriangle<F> ray_relative_triangle(const VisibleSea& sea, const PixelRay<F>& ray) {
  const CornerIndices<IntOf<F>> vertices = sea_triangle(ray.triangle());
  const Quad<F> a = gather(sea.vertices.positions, vertices.a);
  const Quad<F> b = gather(sea.vertices.positions, vertices.b);
  const Quad<F> c = gather(sea.vertices.positions, vertices.c);
  const auto offset = [&](const Quad<F>& p) { return Vec2<F>{p.x, p.y} - ray.film * sea.view.projection.divisor(p.z); };
  return {a, b, c, offset(a), offset(b), offset(c), vertices};
}

// Where a ray meets the mesh.
template <class F>
struct SeaHit : MeshValues<F> {
  F depth;   // m along the view's axis
  F height;  // m above mean sea level
  MaskOf<F> from_below;
  Vec2<F> mesh_slope;
  HorizonAngle<F> horizon;
};

template <class F>
KERNEL_FN SeaHit<F> sea_hit(const VisibleSea& sea, const PixelRay<F>& ray) {
  const RayRelativeTriangle<F> t = ray_relative_triangle(sea, ray);
  // Perspective-correct barycentrics, clamped since snapping can give a pixel to a triangle that its ray just misses.
  const Vec3<F> areas{cross(t.to_b, t.to_c), cross(t.to_c, t.to_a), cross(t.to_a, t.to_b)};
  const MaskOf<F> from_below = areas.x + areas.y + areas.z > 0.0f;
  const Vec3<F> facing = select(from_below, areas, areas * -1.0f);
  Vec3<F> weights{max(facing.x, 1e-20f), max(facing.y, 1e-20f), max(facing.z, 1e-20f)};
  weights = weights * reciprocal(weights.x + weights.y + weights.z);
  // By differences, so that the rounding of the weights is not multiplied by the distance from the anchor.
  const auto interpolate = [&](F a, F b, F c) { return a + (b - a) * weights.y + (c - a) * weights.z; };

  const auto interpolate_all = [&](const Quad<float>* values) {
    const Quad<F> a = gather(values, t.vertices.a);
    const Quad<F> b = gather(values, t.vertices.b);
    const Quad<F> c = gather(values, t.vertices.c);
    const auto blend = [&](F Quad<F>::*part) {
      return a.*part * weights.x + b.*part * weights.y + c.*part * weights.z;
    };
    return Quad<F>{blend(&Quad<F>::x), blend(&Quad<F>::y), blend(&Quad<F>::z), blend(&Quad<F>::w)};
  };
  const Quad<F> a = gather(sea.vertices.attributes, t.vertices.a);
  const Quad<F> b = gather(sea.vertices.attributes, t.vertices.b);
  const Quad<F> c = gather(sea.vertices.attributes, t.vertices.c);
  const Vec2<F> rest{interpolate(a.x, b.x, c.x), interpolate(a.y, b.y, c.y)};
  const auto unpacked = [](const Quad<F>& words) {
    return AttributeFormat::unpack(bits_of(words.z), bits_of(words.w));
  };
  const Channels<F> packed =
      (unpacked(a) * weights.x + unpacked(b) * weights.y + unpacked(c) * weights.z) * attribute_steps();
  const auto if_present = [&](const Quad<float>* values) {
    return values != nullptr ? interpolate_all(values) : Quad<F>{};
  };
  const Quad<F> horizon = if_present(sea.vertices.horizons);
  return {{rest, sea.detail.filter_width(rest), if_present(sea.vertices.corrections), packed.c, packed.d, packed.e,
           Surf<F>::unpack(if_present(sea.vertices.surf))},
          max(interpolate(t.a.z, t.b.z, t.c.z), sea.view.projection.near),
          interpolate(t.a.w, t.b.w, t.c.w),
          from_below,
          {packed.a, packed.b},
          {horizon.x, horizon.y, horizon.z}};
}

// In metres from the anchor, lowered by the earth's curvature.
template <class F>
KERNEL_FN Vec3<F> position_at_depth(const View& view, const PixelRay<F>& ray, F depth) {
  const F across = view.projection.divisor(depth);
  return view.to_world(Vec3<F>{ray.film.x * across, ray.film.y * across, depth}) + view.eye;
}

template <class F>
KERNEL_FN F distance_along(const View& view, const PixelRay<F>& ray, F depth) {
  return abs(depth) * reciprocal(dot(ray.direction, view.ahead));
}

template <class F>
KERNEL_FN Vec2<F> earth_slope(const View& view, const Vec2<F>& position) {
  return (position - horizontal(view.eye)) * (-1.0f / kEarthRadius);
}

// The footprint lengthens as the mesh turns edge-on. A smooth floor on the angle stands for the slopes that it lacks.
template <class F>
KERNEL_FN Footprint<F> footprint_of(const VisibleSea& sea, const PixelRay<F>& ray, const SeaHit<F>& hit) {
  constexpr float kSoftFloor = 0.004f;    // a squared slope; fitted: to pictures with more samples
  constexpr float kMinTwiceSine = 0.02f;  // limits the anisotropy to 100; taste
  const Projection& projection = sea.view.projection;
  const F width = projection.divisor(hit.depth) * (sea.filter_pixels / projection.scale);
  const F from_above =
      dot(hit.mesh_slope + earth_slope(sea.view, hit.rest), horizontal(ray.direction)) - ray.direction.y;
  const F grazing_sine = select(ray.id >> kTriangleBits == kSubmergedBit >> kTriangleBits, -from_above, from_above);
  return {bearing_of(ray.direction).direction,
          width * 2.0f *
              rough_reciprocal(clamp(grazing_sine + sqrt(square(grazing_sine) + kSoftFloor), kMinTwiceSine, 2.0f)),
          width};
}

template <class F>
struct SeaPoint {
  F depth;     // m along the view's axis
  F distance;  // m along the ray
  F height;    // m above mean sea level
  F altitude;  // the same, lowered by the earth's curvature
  Vec2<F> position;
  HorizonAngle<F> horizon;
  SampleContext<F> context;
  Gradients<F> gradients;
  Vec2<F> slope;        // in the world, with the earth's curvature
  F unmeshed_variance;  // of the slopes along the view that the mesh lacks
};

// All but the gradients and the slope.
template <class F>
KERNEL_FN SeaPoint<F> point_on_mesh(const VisibleSea& sea, const PixelRay<F>& ray, const SeaHit<F>& hit) {
  const Vec3<F> position = position_at_depth(sea.view, ray, hit.depth);
  return {hit.depth,
          distance_along(sea.view, ray, hit.depth),
          hit.height,
          position.y,
          horizontal(position),
          hit.horizon,
          make_sample_context(sea.waves, hit, footprint_of(sea, ray, hit), horizontal(position)),
          {},
          {},
          0.0f};
}

template <class F>
KERNEL_FN void add_slopes(const VisibleSea& sea, SeaPoint<F>& point) {
  point.gradients = sample_gradients(sea.waves, point.context);
  if (sea.rain.share > 0) sea.rain.add_to(point.gradients, point.context.rest, point.context.footprint);
  point.slope = surface_slope(point.gradients) + earth_slope(sea.view, point.context.rest);
  constexpr float kMeshFilterLog2 = 0.65f;  // of its spacing; fitted: to path traces
  const Quad<F> entry = roughness_entry(sea.waves, rough_log2(point.context.spacing) + kMeshFilterLog2);
  point.unmeshed_variance = variance_along(Covariance<F>{entry.x, entry.y, entry.z}, point.context.footprint.along) *
                            square(point.gradients.gain);
}

template <class F>
KERNEL_FN SeaPoint<F> sea_point(const VisibleSea& sea, const PixelRay<F>& ray, const SeaHit<F>& hit) {
  SeaPoint<F> point = point_on_mesh(sea, ray, hit);
  add_slopes(sea, point);
  return point;
}

}  // namespace spindrift
