// An HDRI sky: the upper half of an equirectangular image.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct Panorama {
  const Quad<float>* texels;
  int width;       // around the whole horizon
  int height;      // of the rows that are kept, from the zenith to the horizon
  float rotation;  // turns: the bearing of the image's centre

  // Filtered by a cubic B-spline, since a small image is magnified many times.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(const Vec3<F>& direction, float /*pixel_angle*/) const {
    using I = IntOf<F>;
    const F x = fraction(atan2_turns(direction.x, -direction.z) + (0.5f - rotation)) * to_float(width) - 0.5f;
    const F y = atan2_turns(bearing_of(direction).length, direction.y) * (4 * to_float(height)) - 0.5f;
    const auto weight = [](F t, int tap) {
      const F d = abs(t + to_float(1 - tap));
      return (square(2.0f - d) * (2.0f - d) - 4.0f * square(max(1.0f - d, 0.0f)) * (1.0f - d)) * (1.0f / 6);
    };
    Vec3<F> sum{};
    for (int j = 0; j < 4; ++j) {
      const I row = clamp(to_int(floor(y)) + (j - 1), 0, height - 1) * width;
      for (int i = 0; i < 4; ++i) {
        const I column = to_int(floor(x)) + (i - 1);
        const I wrapped_column = select(column < 0, column + width, select(column >= width, column - width, column));
        sum = sum + xyz(gather(texels, row + wrapped_column)) * (weight(fraction(x), i) * weight(fraction(y), j));
      }
    }
    return sum;
  }
};

}  // namespace spindrift
