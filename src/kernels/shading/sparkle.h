// Breaks the sun's glitter into sparks. A pixel near the camera holds few facets, so most of its unresolved slope
// variance is drawn as one random tilt and only the rest as blur. A normal distribution is the convolution of those
// two, so the mean light is the same at every distance.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/shading/rough_water.h"

namespace spindrift {

struct Sparkle {
  const Texel* noise;  // white, [kWhiteNoiseSize] a side: two unit normal vectors and a number; null for no sparks
  Vec2f anchor;        // m, within 256 of zero: a whole number of the coarsest period
  SinCos<float> turn;  // from one vector to the other, as ripples pass

  // `width` is the pixel's, on the water.
  template <class F>
  [[nodiscard]] KERNEL_FN RoughWater<F> facet(const RoughWater<F>& surface, const Vec2<F>& rest, F width) const {
    const F octave = clamp(log2(width * 1.6f), -9.0f, 0.999f);
    const F crowding = smoothstep(-4.6f, 0.999f, octave);
    if (noise == nullptr || !any(crowding < 1.0f)) return surface;
    const F fine = floor(octave);
    const F coarse_share = octave - fine;
    const MipLevel<F> level = finest_level<F>(kWhiteNoiseSize);
    const Vec2<F> position = (rest + anchor) * float_from_bits((127 - 7 - to_int(fine)) << 23);
    static_assert(kWhiteNoiseSize == 1 << 7);
    const BilinearTap<F> first = bilinear_tap(level, wrapped(position), 1.0f - coarse_share);
    const BilinearTap<F> second = bilinear_tap(level, wrapped(position * 0.5f), coarse_share);
    const Channels<F> sum = sample_tap<NoiseFormat>(noise, first) + sample_tap<NoiseFormat>(noise, second);
    const auto power = [](const Quad<F>& w) { return square(w.x) + square(w.y) + square(w.z) + square(w.w); };
    const F to_unit = kNoiseStep * rsqrt(power(first.weights) + power(second.weights));
    // Facets differ in size, and so sparks in brightness.
    const F blur = mix(min(0.13f * exp2(0.9f * sum.e * to_unit), 0.6f), 1.0f, crowding);
    const Vec2<F> normal = (Vec2<F>{sum.a, sum.b} * turn.cos + Vec2<F>{sum.c, sum.d} * turn.sin) *
                           (to_unit * sqrt(max(1.0f - blur, 0.0f)));

    // By the covariance's Cholesky factor.
    const Covariance<F>& c = surface.roughness;
    const F per_x = rsqrt(max(c.xx, 1e-9f));
    RoughWater<F> tilted = surface;
    tilted.slope =
        surface.slope + Vec2<F>{c.xx * per_x * normal.x,
                                c.xz * per_x * normal.x + sqrt(max(c.zz - square(c.xz * per_x), 0.0f)) * normal.y};
    tilted.roughness = {c.xx * blur, c.zz * blur, c.xz * blur};
    return tilted;
  }
};

}  // namespace spindrift
