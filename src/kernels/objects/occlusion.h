// Ambient occlusion by interleaved sampling (Keller and Heidrich 2001). Each pixel of a 4 by 4 tile traces its own
// directions, and a filter as wide as the tile gathers them all, so that one sample leaves no noise.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/object_layer.h"
#include "kernels/objects/trace.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/sea_point.h"
#include "kernels/surface/view.h"

namespace spindrift {

inline constexpr int kOcclusionRadius = 2;  // pixels

// For each pixel of the object layer's rectangle.
struct OcclusionPlanes {
  Quad<float>* guides;  // the normal, which is zero where no object shows, and the depth
  float* traced;        // the share of its rays that are free
  float* filtered;
};

struct TraceOcclusion {
  VisibleSea sea;
  ObjectLayer layer;
  int sample;
  OcclusionPlanes planes;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {layer.rect.width, layer.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> in_layer) const {
    const View& view = sea.view;
    const PixelRect& rect = view.projection.rect;
    const Items<F> at{in_layer.x + layer.rect.x - rect.x, in_layer.y + layer.rect.y - rect.y, in_layer.count};
    Quad<F> guide{};
    F visibility = 1.0f;
    if (layer.touches(view, at)) {
      const ObjectSample<F> seen = layer.solid_at(view, at, 0, F(kInfiniteDistance));
      const F width = layer.sample_width(view, seen.depth);
      const ObjectSurface<F> surface = layer.instances.surface<false>(seen.point, pixel_ray(sea, at).direction, width);
      const Vec3<F> normal = select(seen.is_shown, surface.normal, Vec3<F>{});
      guide = {normal.x, normal.y, normal.z, seen.depth};
      visibility = free_share(seen, surface, width, ((columns(at) + rect.x) & 3) + 4 * ((at.y + rect.y) & 3));
    }
    store(in_layer, row_of(planes.guides, in_layer.y, layer.rect.width), guide);
    store(in_layer, row_of(planes.traced, in_layer.y, layer.rect.width), visibility);
  }

 private:
  // Directions are cosine-weighted, on a Fibonacci lattice. Their lengths vary, so that shade fades with distance.
  template <class F>
  [[nodiscard]] KERNEL_FN F free_share(const ObjectSample<F>& seen, const ObjectSurface<F>& surface, F width,
                                       IntOf<F> place_in_tile) const {
    constexpr int kRays = 2, kDirections = 16 * kRays;
    constexpr float kShortest = 2.5f, kLongest = 9;  // foam widths; taste
    constexpr float kGolden = 0.618034f, kPlastic = 0.754878f;
    const Vec3<F> origin = ray_origin_on(surface, seen.position, width);
    F free = 0.0f;
    KERNEL_NO_UNROLL
    for (int ray = 0; ray < kRays; ++ray) {
      // Neighbours along a row take bearings that are close, so that a packet stays together.
      const F number = to_float(place_in_tile + 16 * ray);
      const SinCos<F> bearing = sincos_turns((number + fraction(kPlastic * to_float(sample))) * (1.0f / kDirections));
      // A point of the unit sphere, added to the normal, gives a cosine-weighted direction.
      const F height = 2.0f * fraction(kGolden * (number + 0.5f + to_float(kDirections * (sample & 255)))) - 1.0f;
      const F radius = sqrt(1.0f - square(height));
      const Vec3<F> direction =
          normalized(surface.face_normal * 1.02f + Vec3<F>{radius * bearing.cos, height, radius * bearing.sin});
      const F length = surface.foam_width * mix(kShortest, kLongest, fraction(kPlastic * (number + to_float(sample))));
      free =
          free + 1.0f -
          trace<RayKind::kShadow>(layer.instances, Ray<F>{origin, direction}, select(seen.is_shown, length, F(-1.0f)))
              .found;
    }
    return free * (1.0f / kRays);
  }
};

// A joint bilateral filter. Its outer taps have half the weight, so each place in the tile counts once.
struct FilterOcclusion {
  OcclusionPlanes planes;
  Extent size;
  Projection projection;

  [[nodiscard]] KERNEL_FN Extent extent() const { return size; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    constexpr float kDepthRange = 60;                         // pixel widths; taste
    constexpr float kLeastCosine = 0.5f, kFullCosine = 0.9f;  // taste
    // A part too thin to have neighbours takes this value, and not the noise of its own rays.
    constexpr float kPrior = 0.85f, kPriorWeight = 6;  // taste
    const Quad<F> own = load(at, row_of(planes.guides, at.y, size.width));
    F sum = 0.0f;
    F total = 0.0f;
    const bool shows_object = any(dot(xyz(own), xyz(own)) > 0.0f);
    const F per_depth = projection.scale * reciprocal(kDepthRange * max(projection.divisor(own.w), 1e-3f));
    for (int down = -kOcclusionRadius; shows_object && down <= kOcclusionRadius; ++down) {
      if (at.y + down < 0 || at.y + down >= size.height) continue;
      const Quad<float>* guides = row_of(planes.guides, at.y + down, size.width);
      const float* traced = row_of(planes.traced, at.y + down, size.width);
      for (int right = -kOcclusionRadius; right <= kOcclusionRadius; ++right) {
        const IntOf<F> x = columns(at) + right;
        const bool is_inside = at.x + right >= 0 && at.x + at.count + right <= size.width;
        const Quad<F> other = is_inside ? load(at, guides + right) : gather(guides, clamp(x, 0, size.width - 1));
        const auto tap = [](int step) { return step * step == square(kOcclusionRadius) ? 0.5f : 1.0f; };
        const F weight = select(x >= 0 && x < size.width, F(tap(down) * tap(right)), F(0.0f)) *
                         smoothstep(kLeastCosine, kFullCosine, dot(xyz(own), xyz(other))) *
                         saturate(2.0f - 2.0f * abs(other.w - own.w) * per_depth);
        sum = sum + weight * (is_inside ? load(at, traced + right) : gather(traced, clamp(x, 0, size.width - 1)));
        total = total + weight;
      }
    }
    const F missing = max(kPriorWeight - total, 0.0f);
    store(at, row_of(planes.filtered, at.y, size.width), (sum + kPrior * missing) * reciprocal(total + missing));
  }
};

}  // namespace spindrift
