// Lenses that are no pinhole. The rasteriser needs one, so their pictures are resampled from pinhole views, or faces.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

enum class LensType : int { kPinhole, kDistorted, kFisheye, kEquirectangular };

// Brown 1966, with the coefficients in OpenCV's order. Points are view x and y over depth.
template <class T>
struct Distortion {
  T k1, k2, p1, p2, k3;
  bool operator==(const Distortion&) const = default;

  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> operator()(const Vec2<F>& p) const {
    const F r2 = dot(p, p);
    const F factor = radial(r2) + 2.0f * (p1 * p.y + p2 * p.x);
    return {p.x * factor + p2 * r2, p.y * factor + p1 * r2};
  }

  // Newton's step from `p`, whose image lies `error` short of the point that is wanted.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> step(const Vec2<F>& p, const Vec2<F>& error) const {
    const F r2 = dot(p, p);
    const F slope = 2.0f * (k1 + r2 * (2 * k2 + r2 * (3 * k3)));
    const F xx = radial(r2) + slope * p.x * p.x + (2 * p1) * p.y + (6 * p2) * p.x;
    const F yy = radial(r2) + slope * p.y * p.y + (6 * p1) * p.y + (2 * p2) * p.x;
    const F xy = slope * p.x * p.y + 2.0f * (p1 * p.x + p2 * p.y);
    // The floor only guards points where the picture folds over.
    return Vec2<F>{yy * error.x - xy * error.y, xx * error.y - xy * error.x} *
           reciprocal(max(xx * yy - xy * xy, 1e-3f));
  }

 private:
  template <class F>
  [[nodiscard]] KERNEL_FN F radial(F r2) const {
    return 1.0f + r2 * (k1 + r2 * (k2 + r2 * k3));
  }
};

template <class F>
struct LensRay {
  Vec3<F> direction;  // in the camera's view space, of any length; outside the image circle, that of its rim
  F cover;            // the share of the pixel that is within the circle
};

// Pixels are continuous here: the centre of the first is (0.5, 0.5).
struct LensModel {
  LensType type;
  Vec2f scale;  // the focal lengths in pixels: for a fisheye or a panorama, pixels per radian
  Vec2f centre;
  Distortion<float> distortion;
  float max_radius;  // of the image circle: a fisheye's angle from the axis, or a distorted lens's tangent of it

  [[nodiscard]] KERNEL_FN bool is_panoramic() const {
    return type == LensType::kFisheye || type == LensType::kEquirectangular;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN LensRay<F> ray_through(const Vec2<F>& pixel) const {
    const Vec2<F> p{(pixel.x - centre.x) * (1 / scale.x), (pixel.y - centre.y) * (1 / scale.y)};
    if (type == LensType::kEquirectangular) {
      const SinCos<F> around = sincos_turns(p.x * (0.5f / kPi));
      const SinCos<F> down = sincos_turns(p.y * (0.5f / kPi));
      return {{down.cos * around.sin, down.sin, down.cos * around.cos}, 1.0f};
    }
    if (type != LensType::kFisheye) return undistorted(p);
    const F radius = sqrt(dot(p, p) + kTiny);
    const SinCos<F> angle = sincos_turns(min(radius, max_radius) * (0.5f / kPi));
    const Vec2<F> across = p * (angle.sin * reciprocal(radius));
    return {{across.x, across.y, angle.cos}, saturate((max_radius - radius) * scale.x + 0.5f)};
  }

  // A distorted lens puts what it can't see on its rim.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> pixel_of(const Vec3<F>& in_view) const {
    const auto angle = [](F y, F x) { return atan2_turns(y, x) * (2 * kPi); };
    Vec2<F> p{in_view.x, in_view.y};
    const F aside = sqrt(dot(p, p) + kTiny);
    if (type == LensType::kEquirectangular) {
      p = {angle(in_view.x, in_view.z), angle(in_view.y, sqrt(square(in_view.x) + square(in_view.z)))};
    } else if (type == LensType::kFisheye) {
      p = p * (angle(aside, in_view.z) * reciprocal(aside));
    } else {
      p = distortion(p * reciprocal(max(in_view.z, aside * (1 / max_radius))));
    }
    return {p.x * scale.x + centre.x, p.y * scale.y + centre.y};
  }

  // In pixels, and the shorter way round a panorama.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> offset(const Vec2<F>& from, const Vec2<F>& to) const {
    const Vec2<F> step = to - from;
    if (type != LensType::kEquirectangular) return step;
    const float width = 2 * kPi * scale.x;
    return {step.x - floor(step.x * (1 / width) + 0.5f) * width, step.y};
  }

  // Along the axis; or, for a lens that can see behind it, from the eye.
  template <class F>
  [[nodiscard]] KERNEL_FN F depth_of(const Vec3<F>& in_view) const {
    return is_panoramic() ? sqrt(dot(in_view, in_view)) : in_view.z;
  }

 private:
  static constexpr float kTiny = 1e-20f;  // keeps a radius of 0 from dividing

  template <class F>
  [[nodiscard]] KERNEL_FN LensRay<F> undistorted(const Vec2<F>& wanted) const {
    constexpr int kMostSteps = 16;
    constexpr float kTolerance = 2e-3f;  // pixels
    const auto within_circle = [&](const Vec2<F>& p) { return p * min(max_radius * rsqrt(dot(p, p) + kTiny), 1.0f); };
    Vec2<F> p = within_circle(wanted);
    F miss = 0.0f;  // pixels
    KERNEL_NO_UNROLL
    for (int i = 0; i < kMostSteps; ++i) {
      const Vec2<F> error = wanted - distortion(p);
      miss = sqrt(dot(error, error)) * scale.x;
      if (!any(miss > kTolerance)) break;
      // A lane that has arrived stays put, so that no pixel depends on its neighbours.
      const Vec2<F> next = within_circle(p + distortion.step(p, error));
      p = {select(miss > kTolerance, next.x, p.x), select(miss > kTolerance, next.y, p.y)};
    }
    constexpr float kRounding = 0.05f;  // pixels, which a very long lens can't get within
    return {{p.x, p.y, 1.0f}, saturate(1.0f - 10.0f * max(miss - kRounding, 0.0f))};
  }
};

// How a face looks into a lens's picture.
struct FaceMap {
  LensModel lens;            // a pinhole, if the picture is drawn directly
  Vec3f right, down, ahead;  // the face's axes, in the camera's view space

  [[nodiscard]] KERNEL_FN bool is_on() const { return lens.type != LensType::kPinhole; }

  // The face's view x and y over its depth. The floor guards rays that belong to other faces.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> film_of(const Vec3<F>& in_camera) const {
    return Vec2<F>{dot(in_camera, right), dot(in_camera, down)} * reciprocal(max(dot(in_camera, ahead), 1e-3f));
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> to_camera(const Vec3<F>& in_face) const {
    return right * in_face.x + down * in_face.y + ahead * in_face.z;
  }
};

}  // namespace spindrift
