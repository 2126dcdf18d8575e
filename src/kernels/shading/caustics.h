// Caustics by photon splatting. Each frame, sun rays are refracted through a cascade's whole tile and accumulated where
// they land, at each of a few depths. No ray is lost, so the mean irradiance is conserved.
#pragma once

#include <array>

#include "kernels/device/kernel.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/fresnel.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/gerstner.h"

namespace spindrift {

inline constexpr int kCausticLayers = 4;
// Rays start on a grid of half texels: at all of its points, or at every other one, in a quincunx.
inline constexpr int kCausticRows = 2 * kNoiseMapSize;
// A map holds relative irradiance minus 1, up to 12.
KERNEL_FN ByteFormat caustics_format() { return fine_format(12, 1, 1); }

struct SplatCaustics {
  struct Layer {
    ByteMap detail;
    Channels<float> detail_step;
    int level;
    float depth;  // in tiles
  };

  std::array<Layer, kCausticLayers> layers;
  int layer_count;
  int rays_per_texel;  // 2 or 4
  Vec3f sun;
  // [layer][row][column]. A ray adds 256. Each word's top half is the next texel's, which halves the atomic adds.
  int* counts;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {kNoiseMapSize * rays_per_texel / 2, kCausticRows * layer_count};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    using I = IntOf<F>;
    const int slot = at.y / kCausticRows;
    const int y_halves = at.y % kCausticRows;
    const Layer& layer = layers[slot];
    const I x_halves = rays_per_texel == 4 ? columns(at) : columns(at) * 2 + y_halves % 2;
    const Vec2<F> start = Vec2<F>{to_float(x_halves), to_float(y_halves)} * (1.0f / kCausticRows);
    const auto hit_offset = [&](const auto& normal) {
      const auto ray = refract_down(sun, normal);
      return horizontal(ray) * (layer.depth * reciprocal(max(-ray.y, 0.1f)));  // bounded for a near-level ray
    };
    const Vec2<F> end = start + hit_offset(normal_of(smooth_slope(layer, start))) - hit_offset(Vec3f{0, 1, 0});
    const I x = round_to_int(fraction(end.x) * (16.0f * kNoiseMapSize));
    const I y = round_to_int(fraction(end.y) * (16.0f * kNoiseMapSize));
    const I split = (I(16) - (x & 15)) | (x & 15) << 16;
    const auto add = [&](I row, I weight) {
      scatter_add(row_of(counts, slot, square(kNoiseMapSize)),
                  (row & (kNoiseMapSize - 1)) * kNoiseMapSize + ((x >> 4) & (kNoiseMapSize - 1)), split * weight);
    };
    add(y >> 4, I(16) - (y & 15));
    add((y >> 4) + 1, y & 15);
  }

 private:
  // Curvature must be continuous, so this is a cubic B-spline, from four bilinear taps (Sigg and Hadwiger 2005).
  template <class F>
  static KERNEL_FN Vec2<F> smooth_slope(const Layer& layer, const Vec2<F>& position) {
    using I = IntOf<F>;
    const int size_log2 = layer.detail.size_log2 - layer.level;
    const float size = to_float(1 << size_log2);
    const auto taps = [&](F coordinate) {
      const F texels = coordinate * size + (0.5f / to_float(1 << layer.level) - 0.5f);
      const F t = fraction(texels);
      const F first = polynomial(t, 5.0f / 6, -0.5f, -0.5f, 1.0f / 3);
      const F before = polynomial(t, 2.0f / 3, 0.0f, -1.0f, 0.5f) * rough_reciprocal(first) - 1.0f;
      const F after = t * t * t * rough_reciprocal(6.0f - 6.0f * first) + 1.0f;
      const Vec2<I> both = fixed_position(Vec2<F>{floor(texels) + before, floor(texels) + after} * (1 / size));
      return Vec3<I>{both.x, both.y, to_int(first * to_float(kFullWeight))};
    };
    const Vec3<I> x = taps(position.x);
    const Vec3<I> y = taps(position.y);
    Channels<I> sums{};
    const auto add_row = [&](I row, I weight) {
      const I left = (weight * x.z) >> kWeightBits;
      layer.detail.add_tap(sums, Vec2<I>{x.x, row}, size_log2, left);
      layer.detail.add_tap(sums, Vec2<I>{x.y, row}, size_log2, weight - left);
    };
    add_row(y.x, y.z);
    add_row(y.y, kFullWeight - y.z);
    const Channels<F> detail = ByteFormat{layer.detail_step}.decode(sums);
    return {detail.a, detail.b};
  }
};

// One task has a whole layer, so that a CPU needs no atomic adds, which would take three quarters of the time.
template <>
inline constexpr Extent kCpuTaskItems<SplatCaustics>{kCausticRows, kCausticRows};

struct PackCaustics {
  const int* counts;  // [layer][row][column]
  ByteMap first_map;
  int layer_count;
  int rays_per_texel;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kNoiseMapSize, kNoiseMapSize * layer_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int layer = stacked.y / kNoiseMapSize;
    const Items<F> at{stacked.x, stacked.y % kNoiseMapSize, stacked.count};
    first_map.layer(layer).fill(at, 0, caustics_format(), [&](Items<F> texels) {
      const int* row = row_of(counts, layer * kNoiseMapSize + texels.y, kNoiseMapSize);
      const IntOf<F> left = at.x > 0 ? load(texels, row - 1) : gather(row, (columns(texels) - 1) & (kNoiseMapSize - 1));
      const F light =
          to_float((load(texels, row) & 0xFFFF) + logical_shift_right(left, 16)) * (1 / to_float(256 * rays_per_texel));
      return Channels<F>{light - 1.0f, 0.0f, 0.0f, 0.0f, 0.0f};
    });
  }
};

struct CausticLayer {
  TexelPair* map;  // null if the layer is unused
  int cascade;
  Vec3f depths;  // m: it fades in from the first, peaks at the second, and ends at the third
};

struct Caustics {
  std::array<CausticLayer, kCausticLayers> layers;
  float strength;

  // Relative irradiance minus 1, of the beam that enters the water at `entry`.
  template <class F, class Lod>
  [[nodiscard]] KERNEL_FN F excess(const CausticLayer& layer, const WaveField& waves, const Vec2<F>& entry,
                                   const LevelBlend<Lod>& levels) const {
    const CascadePlacement& placement = waves.placements[layer.cascade];
    const ByteMap map = noise_map(layer.map);
    const Vec2<IntOf<F>> position = placement.fixed_position_in_tile(entry);
    Channels<IntOf<F>> sums{};
    placement.copies(entry).for_each([&](const Vec2<IntOf<F>>& shift, F weight) {
      map.add_trilinear(sums, wrapping_sum(position, shift), levels, to_int(square(weight) * to_float(kFullWeight)));
    });
    return caustics_format().decode(sums).a * strength;
  }

  // Relative irradiance, with a mean of 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F light(const WaveField& waves, const Vec2<F>& entry, F depth, F width) const {
    F sum = 1.0f;
    for (const CausticLayer& layer : layers) {
      const F weight =
          min(smoothstep(layer.depths.x, layer.depths.y, depth), smoothstep(layer.depths.z, layer.depths.y, depth));
      if (layer.map == nullptr || !any(weight > 0.0f)) continue;
      const F texels_log2 = waves.placements[layer.cascade].tile_size_log2 - rough_log2(width);
      sum = sum + weight * excess(layer, waves, entry, noise_map(layer.map).short_blend(texels_log2));
    }
    // A Gerstner wave is a weak lens, taken to first order.
    constexpr float kMaxContrast = 0.9f;                 // taste
    constexpr float kFadeStart = 0.1f, kFadeEnd = 0.5f;  // wavelengths of filter width; taste
    for (int w = 0; w < waves.gerstner_count; ++w) {
      const GerstnerWave& wave = waves.gerstner_waves[w];
      const float lens_power = (1 - 1 / kWaterIor) * wave.amplitude * square(2 * kPi * wave.waves_per_metre);
      sum = sum * (1.0f + min(depth * lens_power, kMaxContrast) * strength *
                              smoothstep(kFadeEnd, kFadeStart, width * wave.waves_per_metre) * wave.at(entry).sin);
    }
    return max(sum, 0.0f);
  }
};

}  // namespace spindrift
