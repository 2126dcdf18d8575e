// Breaks the sun's glitter into discrete glints. A pixel near the camera holds few facets, so most of its unresolved
// slope variance is sampled as one random tilt, and only the rest stays roughness. The convolution of the two is the
// original normal distribution, so the mean radiance is the same at every distance.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/rough_water.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

struct Glints {
  TexelPair* noise;    // white; null for none
  Vec2f anchor;        // m, within 256 of zero: a whole number of the coarsest period
  SinCos<float> turn;  // rotates from one vector to the other over time, so that glints twinkle

  // `width` is the pixel's, on the water. With a `strength` of 0, the glitter stays smooth.
  template <class F>
  [[nodiscard]] KERNEL_FN RoughWater<F> facet(const RoughWater<F>& surface, const Vec2<F>& rest, F width,
                                              Like<F> strength = 1.0f) const {
    constexpr float kCellSize = 1.6f;  // pixels; taste
    // Taste: log2 of the noise's cell size in metres. From kFadeStart up, glints merge into smooth glitter.
    constexpr float kFinest = -9.0f, kFadeStart = -4.6f, kCoarsest = 0.999f;
    const F cell_log2 = clamp(rough_log2(width * kCellSize), kFinest, kCoarsest);
    const F smooth_weight = 1.0f - smoothstep(kCoarsest, kFadeStart, cell_log2) * square(strength);
    if (noise == nullptr || !any(smooth_weight < 1.0f)) return surface;
    const F fine = floor(cell_log2);
    const F coarse_weight = saturate((cell_log2 - fine - kBlendStart) * (1 / kBlendWidth));
    const Vec2<IntOf<F>> coarse =
        fixed_position((rest + anchor) * float_from_bits((126 - kWhiteNoiseSizeLog2 - to_int(fine)) << 23));
    Channels<IntOf<F>> sums{};
    // Returns the variance that it adds.
    const auto add_octave = [&](const Vec2<IntOf<F>>& position, F weight) {
      ByteMap{noise, kWhiteNoiseSizeLog2, 0}.add_bilinear(sums, position, to_int(weight * to_float(kFullWeight)));
      const auto along = [](IntOf<F> coordinate) {
        const F from_edge = to_float(coordinate << kWhiteNoiseSizeLog2) * 0x1p-32f;  // of the texel, either way
        return 1.0f - 2.0f * abs(from_edge) * (1.0f - abs(from_edge));
      };
      return square(weight) * along(position.x) * along(position.y);
    };
    // Most pixels read one octave alone, as in brilinear filtering.
    const MaskOf<F> has_fine = coarse_weight < 1.0f;
    const F first_weight = select(has_fine, 1.0f - coarse_weight, F(1.0f));
    const IntOf<F> doublings = select(has_fine, IntOf<F>(1), IntOf<F>(0));
    F variance = add_octave({coarse.x << doublings, coarse.y << doublings}, first_weight);
    if (any(first_weight < 1.0f)) variance = variance + add_octave(coarse, 1.0f - first_weight);
    const F normalisation = rough_rsqrt(variance);
    const Channels<F> sum = white_noise_format().decode(sums);
    // Taste: the fraction of variance left as roughness. It is log-normal, so that glints differ in brightness.
    constexpr float kMedianKept = 0.13f, kSpreadLog2 = 0.9f, kMaxKept = 0.6f;
    const F variance_kept =
        mix(min(kMedianKept * exp2(kSpreadLog2 * sum.e * normalisation), kMaxKept), 1.0f, smooth_weight);
    const Vec2<F> normal = (Vec2<F>{sum.a, sum.b} * turn.cos + Vec2<F>{sum.c, sum.d} * turn.sin) *
                           (normalisation * rough_sqrt(max(1.0f - variance_kept, 0.0f)));

    // The Cholesky factor of the covariance turns the standard normal vector into a slope.
    const Covariance<F>& c = surface.roughness;
    const F per_x = rough_rsqrt(max(c.xx, 1e-9f));
    RoughWater<F> tilted = surface;
    tilted.slope = surface.slope +
                   Vec2<F>{c.xx * per_x * normal.x,
                           c.xz * per_x * normal.x + rough_sqrt(max(c.zz - square(c.xz * per_x), 0.0f)) * normal.y};
    tilted.roughness = {c.xx * variance_kept, c.zz * variance_kept, c.xz * variance_kept};
    return tilted;
  }
};

}  // namespace spindrift
