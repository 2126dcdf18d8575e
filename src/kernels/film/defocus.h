// Depth of field from one picture and its depths. The picture is cut into slices by the size of its blur (after Kraus
// and Strengert 2007), and each doubling of that size is kept at half the resolution. Within a slice, every texel is
// spread over its own disc. The slices are then stacked from the nearest, until they cover the pixel.
#pragma once

#include <array>

#include "kernels/film/bloom.h"
#include "kernels/film/circle_of_confusion.h"
#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// The largest radius in a slice, in its own texels. The sharp slice has the most texels, so it does least.
inline constexpr int kSliceRadius = 8;
inline constexpr int kSharpSliceRadius = 4;

// The number of slices on each side of the sharp one.
KERNEL_FN int defocus_levels(int picture_width) {
  int levels = 1;
  while (to_float(kSliceRadius << levels) < max_blur_radius(picture_width)) ++levels;
  return levels;
}

// In pixels: a disc, and the filters down to its slice and back.
KERNEL_FN int defocus_margin(int picture_width) { return (kSliceRadius + 5) << defocus_levels(picture_width); }

enum class Side : int { kNear = -1, kBoth = 0, kFar = 1 };

// Red, green, blue and alpha, each times the coverage; then the coverage.
template <class F>
struct Layer {
  static constexpr int kPlanes = 5;
  static constexpr int kCoverage = 4;
  std::array<F, kPlanes> values;

  [[nodiscard]] KERNEL_FN F coverage() const { return values[kCoverage]; }

  // `value_of` takes a plane.
  template <class ValueOf>
  KERNEL_FN void add(const ValueOf& value_of, Like<F> weight) {
    KERNEL_UNROLL_ALL
    for (int plane = 0; plane < kPlanes; ++plane) values[plane] = values[plane] + value_of(plane) * weight;
  }

  // Fills what is not yet covered. So the slices of one surface add up, and a nearer surface hides a farther one.
  KERNEL_FN void add_behind(const Layer& other) {
    add([&](int plane) { return other.values[plane]; },
        saturate((1.0f - coverage()) * reciprocal(other.coverage() + 1e-9f)));
  }
};

// A slice with all those beyond it, which are more blurred.
struct Slice {
  enum Plane {
    kRadius = Layer<float>::kPlanes,  // in texels, times the coverage
    kPassed,                          // the share that belongs to the slices beyond, with the sign of its Side
    kDensity,                         // the rest, over its disc's area
    kReach,                           // the distance at which its disc ends; 0 for none
    kRowReach,                        // the greatest of those along the row, within the border's width
    kPlanes
  };
  static constexpr int kBorder = kSliceRadius;  // texels, which mirror those inside

  float* planes;
  PixelRect rect;    // in the whole image at this resolution
  float max_radius;  // texels
  bool is_last;

  [[nodiscard]] KERNEL_FN Extent bordered() const { return {rect.width + 2 * kBorder, rect.height + 2 * kBorder}; }
  [[nodiscard]] KERNEL_FN float* row(int plane, int y) const {
    return row_of(planes, plane * bordered().height + y + kBorder, bordered().width) + kBorder;
  }

  // `filter_radius` is that of a disc that would blur as much as the resampling does.
  template <class F>
  KERNEL_FN void write(Items<F> at, const Layer<F>& layer, F radius, F sign, float filter_radius) const {
    constexpr float kHandOver = 0.75f;  // of the largest radius; taste
    const F passed = is_last ? F(0.0f) : smoothstep(kHandOver * max_radius, max_radius, radius);
    const F disc_squared = max(square(min(radius, max_radius)) - square(filter_radius), 0.25f);
    const F density = (1.0f - passed) * reciprocal(kPi * (disc_squared + 0.07f));  // fitted: to sums over texels
    KERNEL_UNROLL_ALL
    for (int plane = 0; plane < Layer<F>::kPlanes; ++plane) store(at, row(plane, at.y), layer.values[plane]);
    store(at, row(kRadius, at.y), radius * layer.coverage());
    store(at, row(kPassed, at.y), passed * sign);
    store(at, row(kDensity, at.y), density);
    store(at, row(kReach, at.y), select(density * layer.coverage() > 0.0f, sqrt(disc_squared) + 0.5f, F(0.0f)));
  }
};

struct CutSharpSlice {
  Film film;
  const float* inverse_depths;
  CircleOfConfusion circle;
  Slice slice;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    constexpr float kPixelRadius = 0.6f;  // fitted: to the second moments of small discs
    const F radius = circle.radius(abs(load(at, row_of(inverse_depths, at.y, film.rect.width))));
    const Vec3<F> light = film.light(at);
    slice.write(at, Layer<F>{{light.x, light.y, light.z, film.alpha(at), 1.0f}}, abs(radius),
                select(radius < 0.0f, F(-1.0f), F(1.0f)), kPixelRadius);
  }
};

// Halves what a slice passes on to one side, or all of it, with the binomial filter [1 3 3 1] / 8.
struct CutNextSlice {
  Slice source;
  Side side;
  Slice half;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {half.rect.width, half.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    constexpr float kFilterRadius = 1.4f;  // fitted: to the second moments of small discs
    const float sign = to_float(static_cast<int>(side));
    Layer<F> sum{};
    F radii = 0.0f;
    KERNEL_NO_UNROLL
    for (int tap = 0; tap < 16; ++tap) {
      const int right = tap % 4 - 1;
      const int down = tap / 4 - 1;
      const int shift = Slice::kBorder + right - (source.rect.x & 1);
      const auto read = [&](int plane) {
        const float* row = source.row(plane, 2 * at.y + down - (source.rect.y & 1)) - Slice::kBorder;
        return gather(RowPart{row, source.bordered().width, 2 * at.x + shift}, (columns(at) << 1) + shift);
      };
      const F share = side == Side::kBoth ? F(1.0f) : max(read(Slice::kPassed) * sign, 0.0f);
      if (!any(share > 0.0f)) continue;
      const F weight = share * (binomial_weight(right) * binomial_weight(down));
      sum.add(read, weight);
      radii = radii + read(Slice::kRadius) * weight;
    }
    half.write(at, sum, 0.5f * radii * reciprocal(sum.coverage() + 1e-20f), F(sign), kFilterRadius);
  }
};

// Light that a disc spreads out of the picture is folded back in, so its edges neither darken nor streak.
struct MirrorSliceBorder {
  Slice slice;

  [[nodiscard]] KERNEL_FN Extent extent() const { return slice.bordered(); }

  template <class F>
  KERNEL_FN void operator()(Items<F> bordered) const {
    const Items<F> at{bordered.x - Slice::kBorder, bordered.y - Slice::kBorder, bordered.count};
    const PixelRect& rect = slice.rect;
    if (at.y >= 0 && at.y < rect.height && at.x >= 0 && at.x + at.count <= rect.width) return;
    const auto mirrored = [](auto i, int size) { return clamp(min(max(i, -1 - i), 2 * size - 1 - i), 0, size - 1); };
    for (int plane = 0; plane < Slice::kRowReach; ++plane) {
      store(at, slice.row(plane, at.y),
            gather(slice.row(plane, mirrored(at.y, rect.height)), mirrored(columns(at), rect.width)));
    }
  }
};

struct FindRowReach {
  Slice slice;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {slice.rect.width, slice.bordered().height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int y = at.y - Slice::kBorder;
    F reach = 0.0f;
    for (int right = -Slice::kBorder; right <= Slice::kBorder; ++right)
      reach = max(reach, load(at, slice.row(Slice::kReach, y) + right));
    store(at, slice.row(Slice::kRowReach, y), reach);
  }
};

// The discs of a slice's own texels, gathered.
template <class F>
KERNEL_FN Layer<F> spread(const Slice& slice, Items<F> at) {
  const int most = to_int(slice.max_radius);
  Layer<F> sum{};
  for (int down = -most; down <= most; ++down) {
    const F row_reach_squared = square(load(at, slice.row(Slice::kRowReach, at.y + down)));
    int half_width = -1;
    while (half_width < most && any(row_reach_squared > to_float(square(half_width + 1) + square(down)))) ++half_width;
    for (int right = -half_width; right <= half_width; ++right) {
      const auto read = [&](int plane) { return load(at, slice.row(plane, at.y + down) + right); };
      const float distance = sqrt(to_float(square(right) + square(down)));
      sum.add(read, saturate(read(Slice::kReach) - distance) * read(Slice::kDensity));
    }
  }
  return sum;
}

// From the blurred slices beyond this one. Null planes stand for none.
template <class F>
KERNEL_FN Layer<F> upsampled(const BloomLevel& beyond, const Slice& slice, Items<F> at) {
  Layer<F> layer{};
  if (beyond.planes == nullptr) return layer;
  const Items<F> aligned{at.x + (slice.rect.x & 1), at.y + (slice.rect.y & 1), at.count};
  layer.add([&](int plane) { return beyond.upsampled(plane, aligned); }, 1.0f);
  return layer;
}

// Blurs a slice, and stacks it with those beyond it.
struct BlurSlice {
  Slice slice;
  Side side;
  Slice whole;  // the whole picture at this resolution
  BloomLevel beyond, result;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {slice.rect.width, slice.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    Layer<F> own = spread(slice, at);
    if (side == Side::kNear) add_hidden(own, at);
    const Layer<F> others = upsampled(beyond, slice, at);
    Layer<F> stack = side == Side::kNear ? others : own;
    stack.add_behind(side == Side::kNear ? own : others);
    KERNEL_UNROLL_ALL
    for (int plane = 0; plane < Layer<F>::kPlanes; ++plane) store(at, result.row(plane, at.y), stack.values[plane]);
  }

 private:
  // A lens sees round the edge of a near thing. What lies hidden there is taken to look like what shows beside it.
  template <class F>
  KERNEL_FN void add_hidden(Layer<F>& own, Items<F> at) const {
    constexpr int kSpacing = 3;           // texels
    constexpr float kLeastShown = 0.01f;  // of the taps' weights
    const auto here = [&](int plane) { return load(at, slice.row(plane, at.y)); };
    const F gap = max(here(Layer<F>::kCoverage) * (1.0f + here(Slice::kPassed)) - own.coverage(), 0.0f);
    if (!any(gap > 0.0f)) return;
    Layer<F> behind{};
    KERNEL_NO_UNROLL
    for (int tap = 0; tap < 25; ++tap) {
      const int right = tap % 5 - 2;
      const int down = tap / 5 - 2;
      const auto read = [&](const Slice& from, int plane) {
        return load(at, from.row(plane, at.y + kSpacing * down) + kSpacing * right);
      };
      behind.add([&](int plane) { return max(read(whole, plane) - read(slice, plane), 0.0f); },
                 1 / to_float(1 + square(right) + square(down)));
    }
    own.add([&](int plane) { return behind.values[plane]; }, gap * reciprocal(max(behind.coverage(), kLeastShown)));
  }
};

// Blurs the sharp slice, puts it between the others, and writes the film.
struct StackSlices {
  Slice sharp;
  BloomLevel near, far;
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    Layer<F> stack = upsampled(near, sharp, at);
    stack.add_behind(spread(sharp, at));
    stack.add_behind(upsampled(far, sharp, at));
    const F scale = reciprocal(stack.coverage() + 1e-20f);
    KERNEL_UNROLL
    for (int plane = 0; plane < 3; ++plane) store(at, film.row(plane, at.y), stack.values[plane] * scale);
    if (film.has_alpha) store(at, film.row(kAlphaPlane, at.y), stack.values[3] * scale);
  }
};

}  // namespace spindrift
