// The character of a camera and its film: vignetting, white balance, saturation, contrast and grain.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct Grade {
  bool is_on;
  Vec3f gains;
  float saturation, contrast;
  Vec2f centre;   // of the picture, in pixels
  float falloff;  // per square pixel
  float grain;    // its standard deviation in the mid-tones, where white is 1
  float grains_per_pixel;
  int grain_seed;

  // Of exposed radiance, at a pixel of the whole image.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> graded(const Vec3<F>& light, IntOf<F> x, int y) const {
    constexpr float kMiddleGrey = 0.18f;
    if (!is_on) return light;
    // The cosine-fourth law, for an angle of view that gives the loss wanted.
    const F radius_squared = square(to_float(x) + (0.5f - centre.x)) + square(to_float(y) + (0.5f - centre.y));
    const Vec3<F> balanced = light * gains * square(rough_reciprocal(1.0f + falloff * radius_squared));
    const Vec3<F> colour = mix(grey(luminance(balanced)), balanced, F(saturation));
    const auto curve = [&](F level) {
      // The bound keeps a power of the sun's disc finite.
      return contrast == 1 ? max(level, 0.0f) : kMiddleGrey * power(min(level, 1e3f) * (1 / kMiddleGrey), contrast);
    };
    return {curve(colour.x), curve(colour.y), curve(colour.z)};
  }

  // Of display levels. Grain is strongest in the mid-tones, and mostly grey.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> with_grain(const Vec3<F>& levels, IntOf<F> x, int y) const {
    constexpr float kColour = 0.3f;  // of the grey noise; taste
    if (grain == 0) return levels;
    const Vec2<F> place{to_float(x) * grains_per_pixel, to_float(y) * grains_per_pixel};
    Vec3<F> noise{};
    F variance = 0.0f;
    KERNEL_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
      const Vec2<F> cell{floor(place.x) + to_float(corner & 1), floor(place.y) + to_float(corner >> 1)};
      const F weight = (1.0f - abs(place.x - cell.x)) * (1.0f - abs(place.y - cell.y));
      const IntOf<F> bits = hash(to_int(cell.x) | to_int(cell.y) << 16, IntOf<F>(grain_seed));
      noise = noise + Vec3<F>{to_float(bits), to_float(bits << 10), to_float(bits << 20)} * weight;
      variance = variance + square(weight);
    }
    // The sum of three uniform numbers from -1 to 1 has unit variance.
    const F mean = (noise.x + noise.y + noise.z) * (1.0f / 3);
    const F level = saturate(luminance(levels));
    return levels + (grey(3.0f * mean) + (noise - grey(mean)) * kColour) *
                        (rough_rsqrt(variance) * rough_sqrt(level * (1.0f - level)) * (2 * 0x1p-31f * grain));
  }
};

}  // namespace spindrift
