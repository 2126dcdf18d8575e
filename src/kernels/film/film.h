// Linear light, summed over a pass's samples.
#pragma once

#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// Planes of one float a pixel: red, green, blue, the nearness of the last sample, and alpha if it has that.
inline constexpr int kNearnessPlane = 3;
inline constexpr int kAlphaPlane = 4;
constexpr int film_planes(bool has_alpha) { return has_alpha ? 5 : 4; }

// A nearness that keeps a pixel and those above and below it from being smoothed.
inline constexpr float kAlreadySmooth = -1;

template <class F>
KERNEL_FN F nearness_of(F depth) {
  return reciprocal(max(depth, 0.01f));
}

struct Film {
  float* planes;
  PixelRect rect;
  float weight;   // of this sample
  bool is_blank;  // whether it is the first
  bool has_alpha;

  [[nodiscard]] KERNEL_FN float* row(int plane, int y) const {
    return row_of(planes, plane * rect.height + y, rect.width);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> light(Items<F> at) const {
    return {load(at, row(0, at.y)), load(at, row(1, at.y)), load(at, row(2, at.y))};
  }

  template <class F>
  KERNEL_FN void prepare_to_expose(Items<F> at) const {
    for (int plane = 0; plane <= kNearnessPlane; ++plane) prefetch(row(plane, at.y) + at.x + at.count - 1);
  }

  // A sum of weights can fall just short of 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F alpha(Items<F> at) const {
    return has_alpha ? min(load(at, row(kAlphaPlane, at.y)) * 1.0001f, 1.0f) : F(1.0f);
  }

  // `nearness` is 0 for the sky, and otherwise the inverse of the distance.
  template <class F>
  KERNEL_FN void expose(Items<F> at, const Vec3<F>& radiance, F nearness) const {
    expose(at, radiance, nearness, select(nearness > 0.0f, F(1.0f), F(0.0f)));
  }

  template <class F>
  KERNEL_FN void expose(Items<F> at, const Vec3<F>& radiance, F nearness, F cover) const {
    write(at, is_blank ? radiance * weight : light(at) + radiance * weight);
    store(at, row(kNearnessPlane, at.y), nearness);
    if (!has_alpha) return;
    const F before = is_blank ? F(0.0f) : load(at, row(kAlphaPlane, at.y));
    store(at, row(kAlphaPlane, at.y), before + cover * weight);
  }

  // More light in the same sample.
  template <class F>
  KERNEL_FN void add(Items<F> at, const Vec3<F>& radiance) const {
    write(at, light(at) + radiance * weight);
  }

  // Things in pixels that were left black.
  template <class F>
  KERNEL_FN void fill(Items<F> at, MaskOf<F> shown, const Vec3<F>& radiance, F nearness) const {
    add(at, select(shown, radiance, Vec3<F>{}));
    store(at, row(kNearnessPlane, at.y), select(shown, nearness, load(at, row(kNearnessPlane, at.y))));
    if (has_alpha)
      store(at, row(kAlphaPlane, at.y), load(at, row(kAlphaPlane, at.y)) + select(shown, F(weight), F(0.0f)));
  }

 private:
  template <class F>
  KERNEL_FN void write(Items<F> at, const Vec3<F>& sum) const {
    store(at, row(0, at.y), sum.x);
    store(at, row(1, at.y), sum.y);
    store(at, row(2, at.y), sum.z);
  }
};

}  // namespace spindrift
