// The accumulation buffer: linear radiance, summed over a pass's samples.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// Planes of one float a pixel: red, green, blue, the inverse depth of the last sample, and optionally alpha.
// A negated inverse depth exempts a pixel, and those above and below it, from edge antialiasing.
inline constexpr int kInverseDepthPlane = 3;
inline constexpr int kAlphaPlane = 4;
constexpr int film_planes(bool has_alpha) { return has_alpha ? 5 : 4; }

// An orthographic depth can be zero or negative, so nearer than this the inverse goes on as a straight line.
inline constexpr float kNearestInverted = 0.01f;  // m

template <class F>
KERNEL_FN F inverse_depth_of(F depth) {
  return reciprocal(max(depth, kNearestInverted)) + max(kNearestInverted - depth, 0.0f);
}
// The sky is `furthest`.
template <class F>
KERNEL_FN F depth_of(F inverse_depth, float furthest) {
  return reciprocal(clamp(inverse_depth, 1 / furthest, 1 / kNearestInverted)) -
         max(inverse_depth - 1 / kNearestInverted, 0.0f);
}

struct Film {
  float* planes;
  PixelRect rect;  // where it lies in the picture: a region and its margin. Items count from its corner.
  float weight;    // of this sample
  bool is_first_sample;
  bool has_alpha;
  bool is_sky_clear = false;  // whether the sky is left out, with an alpha of 0

  [[nodiscard]] KERNEL_FN float* row(int plane, int y) const {
    return row_of(planes, plane * rect.height + y, rect.width);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> light(Items<F> at) const {
    return {load(at, row(0, at.y)), load(at, row(1, at.y)), load(at, row(2, at.y))};
  }

  // In metres, of the last sample. The sky is 1,000 km off.
  template <class F>
  [[nodiscard]] KERNEL_FN F depth(Items<F> at) const {
    return depth_of(abs(load(at, row(kInverseDepthPlane, at.y))), 1e6f);
  }

  // A plane's values this far from the items. The film's edges repeat.
  template <class F>
  [[nodiscard]] KERNEL_FN F beside(Items<F> at, int plane, int right, int down) const {
    const float* values = row(plane, clamp(at.y + down, 0, rect.height - 1));
    const bool is_inside = at.x + right >= 0 && at.x + at.count + right <= rect.width;
    return is_inside ? load(at, values + right) : gather(values, clamp(columns(at) + right, 0, rect.width - 1));
  }

  template <class F>
  KERNEL_FN void prefetch_pixels(Items<F> at) const {
    for (int plane = 0; plane <= kInverseDepthPlane; ++plane) prefetch(row(plane, at.y) + at.x + at.count - 1);
  }

  // A sum of weights can fall just short of 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F alpha(Items<F> at) const {
    return has_alpha ? min(load(at, row(kAlphaPlane, at.y)) * 1.0001f, 1.0f) : F(1.0f);
  }

  // `inverse_depth` is 0 for the sky.
  template <class F>
  KERNEL_FN void add_sample(Items<F> at, const Vec3<F>& radiance, F inverse_depth, F cover) const {
    write(at, is_first_sample ? radiance * weight : light(at) + radiance * weight);
    store(at, row(kInverseDepthPlane, at.y), inverse_depth);
    if (!has_alpha) return;
    const F before = is_first_sample ? F(0.0f) : load(at, row(kAlphaPlane, at.y));
    store(at, row(kAlphaPlane, at.y), before + cover * weight);
  }

  // Adds radiance to the current sample.
  template <class F>
  KERNEL_FN void add(Items<F> at, const Vec3<F>& radiance) const {
    write(at, light(at) + radiance * weight);
  }

  // Lays premultiplied light over all the samples.
  template <class F>
  KERNEL_FN void cover(Items<F> at, const Vec3<F>& radiance, F opacity) const {
    write(at, radiance + light(at) * (1.0f - opacity));
    if (has_alpha) store(at, row(kAlphaPlane, at.y), opacity + load(at, row(kAlphaPlane, at.y)) * (1.0f - opacity));
  }

  // Completes the current sample in pixels that an earlier kernel left black.
  template <class F>
  KERNEL_FN void fill(Items<F> at, MaskOf<F> shown, const Vec3<F>& radiance, F inverse_depth) const {
    add(at, select(shown, radiance, Vec3<F>{}));
    store(at, row(kInverseDepthPlane, at.y), select(shown, inverse_depth, load(at, row(kInverseDepthPlane, at.y))));
    if (has_alpha)
      store(at, row(kAlphaPlane, at.y), load(at, row(kAlphaPlane, at.y)) + select(shown, F(weight), F(0.0f)));
  }

  template <class F>
  KERNEL_FN void write(Items<F> at, const Vec3<F>& sum) const {
    store(at, row(0, at.y), sum.x);
    store(at, row(1, at.y), sum.y);
    store(at, row(2, at.y), sum.z);
  }
};

}  // namespace spindrift
