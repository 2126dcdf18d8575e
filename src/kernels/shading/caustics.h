// Caustics by photon splatting. Each frame, sun rays are refracted through a cascade's whole tile and accumulated where
// they land, at each of a few depths. No ray is lost, so the mean irradiance is conserved.
#pragma once

#include <array>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/fresnel.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/gerstner.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

inline constexpr int kCausticLayers = 4;
inline constexpr int kCausticRays = 2 * kNoiseMapSize;  // a side
// A map holds relative irradiance minus 1, up to 12.
inline constexpr float kCausticStep = 12.0f / kChannelRange;

struct SplatCaustics {
  CascadeMaps cascade;
  int map_size, level;
  Vec3f sun;
  float depth;  // in tiles
  // [kNoiseMapSize] a side. A ray adds 256. Each word's top half is the next texel's, which halves the atomic adds.
  int* counts;

  [[nodiscard]] static KERNEL_FN Extent extent() { return {kCausticRays, kCausticRays}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    using I = IntOf<F>;
    const Vec2<F> start = Vec2<F>{to_float(columns(at)), to_float(at.y)} * (1.0f / kCausticRays);
    const auto hit_offset = [&](const auto& normal) {
      const auto ray = refract_down(sun, normal);
      return horizontal(ray) * (depth * reciprocal(max(-ray.y, 0.1f)));  // bounded for a near-level ray
    };
    const Vec2<F> end = start + hit_offset(normal_of(smooth_slope(start))) - hit_offset(Vec3f{0, 1, 0});
    const I x = round_to_int(fraction(end.x) * (16.0f * kNoiseMapSize));
    const I y = round_to_int(fraction(end.y) * (16.0f * kNoiseMapSize));
    const I split = (I(16) - (x & 15)) | (x & 15) << 16;
    const auto add = [&](I row, I weight) {
      scatter_add(counts, (row & (kNoiseMapSize - 1)) * kNoiseMapSize + ((x >> 4) & (kNoiseMapSize - 1)),
                  split * weight);
    };
    add(y >> 4, I(16) - (y & 15));
    add((y >> 4) + 1, y & 15);
  }

 private:
  // Curvature must be continuous, so this is a cubic B-spline, from four bilinear taps (Sigg and Hadwiger 2005).
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> smooth_slope(const Vec2<F>& position) const {
    const MipLevel<F> mip = mip_level<F>(map_size, IntOf<F>(level));
    const auto taps = [&](F coordinate) {
      const F t = fraction(coordinate * mip.scale + mip.first_texel);
      const F first = polynomial(t, 5.0f / 6, -0.5f, -0.5f, 1.0f / 3);
      const F before = polynomial(t, 2.0f / 3, 0.0f, -1.0f, 0.5f) * reciprocal(first) - 1.0f - t;
      const F after = t * t * t * reciprocal(6.0f - 6.0f * first) + 1.0f - t;
      return Quad<F>{coordinate + before * reciprocal(mip.scale), coordinate + after * reciprocal(mip.scale), first,
                     1.0f - first};
    };
    const Quad<F> x = taps(position.x);
    const Quad<F> y = taps(position.y);
    Channels<F> sum{};
    for (int corner = 0; corner < 4; ++corner) {
      const bool is_left = corner % 2 == 0;
      const bool is_top = corner < 2;
      sum = sum +
            sample_tap<DetailFormat>(cascade.detail, bilinear_tap(mip, Vec2<F>{is_left ? x.x : x.y, is_top ? y.x : y.y},
                                                                  (is_left ? x.z : x.w) * (is_top ? y.z : y.w)));
    }
    return {sum.a * cascade.detail_step.a, sum.b * cascade.detail_step.b};
  }
};

struct PackCaustics {
  const int* counts;  // [layer][row][column]
  NoiseMaps maps;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kNoiseMapSize, kNoiseMapSize * maps.layer_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    constexpr float kMeanCount = 256 * 4;
    const int* row = row_of(counts, stacked.y, kNoiseMapSize);
    const IntOf<F> from_left = logical_shift_right(gather(row, (columns(stacked) - 1) & (kNoiseMapSize - 1)), 16);
    const F light = to_float((load(stacked, row) & 0xFFFF) + from_left) * (1 / kMeanCount);
    store_texels(Items<F>{stacked.x, stacked.y % kNoiseMapSize, stacked.count}, maps.layer(stacked.y / kNoiseMapSize),
                 kNoiseMapSize,
                 NoiseFormat::pack(Channels<F>{(light - 1.0f) * (1 / kCausticStep), 0.0f, 0.0f, 0.0f, 0.0f}));
  }
};

struct CausticLayer {
  const Texel* map;  // null if the layer is unused
  int cascade;
  Vec3f depths;  // m: it fades in from the first, peaks at the second, and ends at the third
};

struct Caustics {
  std::array<CausticLayer, kCausticLayers> layers;
  float strength;

  // Relative irradiance minus 1, of the beam that enters the water at `entry`. The filter's width is in metres.
  template <class F>
  [[nodiscard]] KERNEL_FN F excess(const CausticLayer& layer, const WaveField& waves, const Vec2<F>& entry,
                                   F width_log2) const {
    const CascadePlacement& placement = waves.placements[layer.cascade];
    F sum = 0.0f;
    placement.copies(entry).for_each([&](const Vec2<F>& tile_offset, F weight) {
      const Vec2<F> position = placement.position_in_tile(entry) + tile_offset;
      sum = sum + sample_noise(layer.map, position, width_log2 - placement.tile_size_log2).a * square(weight);
    });
    return sum * (kCausticStep * strength);
  }

  // Relative irradiance, with a mean of 1.
  template <class F>
  [[nodiscard]] KERNEL_FN F light(const WaveField& waves, const Vec2<F>& entry, F depth, F width) const {
    F sum = 1.0f;
    for (const CausticLayer& layer : layers) {
      const F weight =
          min(smoothstep(layer.depths.x, layer.depths.y, depth), smoothstep(layer.depths.z, layer.depths.y, depth));
      if (layer.map != nullptr && any(weight > 0.0f)) sum = sum + weight * excess(layer, waves, entry, log2(width));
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
