// How far a thin lens spreads the light of a point.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

namespace spindrift {

// In pixels: the most that one sample is blurred by. It bounds the margin round a region.
KERNEL_FN float max_blur_radius(int picture_width) {
  constexpr float kOfWidth = 1.0f / 15, kLeast = 16, kMost = 256;  // taste
  return clamp(kOfWidth * to_float(picture_width), kLeast, kMost);
}

struct CircleOfConfusion {
  float radius_per_dioptre;  // pixel metres; 0 for a pinhole
  float inverse_focus;       // 1/m
  float max_radius;          // pixels

  // In pixels: positive behind the plane of focus, and negative before it.
  template <class F>
  [[nodiscard]] KERNEL_FN F radius(F inverse_depth) const {
    return clamp(radius_per_dioptre * (inverse_focus - inverse_depth), -max_radius, max_radius);
  }
};

}  // namespace spindrift
