// The patterns that the tables of noise are made from.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/lattice_noise.h"
#include "kernels/texture/noise.h"

namespace spindrift {

enum class NoisePattern : int { kLace, kFroth, kGusts, kPatches, kMottling, kCumulus, kWisps, kCells, kCloudVolume };

// Fills a map or a volume with one period of a pattern. The cells, octaves, gains and weights of each are taste.
struct TabulateNoise {
  NoisePattern pattern;
  float* values;

  [[nodiscard]] static KERNEL_FN Extent extent() { return {kNoiseMapSize, kNoiseMapSize}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const Vec2<F> position = Vec2<F>{to_float(columns(at)), to_float(at.y)} * (1.0f / kNoiseMapSize);
    store(at, row_of(values, at.y, kNoiseMapSize),
          pattern == NoisePattern::kCloudVolume ? cloud_volume(at)
          : pattern == NoisePattern::kLace      ? lace(position)
          : pattern == NoisePattern::kFroth     ? froth(position)
          : pattern == NoisePattern::kCumulus   ? cumulus(position)
          : pattern == NoisePattern::kCells     ? cells(position)
                                                : fractal(position));
  }

 private:
  template <class F>
  [[nodiscard]] KERNEL_FN F fractal(const Vec2<F>& position) const {
    if (pattern == NoisePattern::kGusts) return fractal_noise(position, 32, 4, 0.8f, 7);
    if (pattern == NoisePattern::kPatches) return fractal_noise(position, 4, 6, 0.85f, 12);
    if (pattern == NoisePattern::kWisps) return fractal_noise(position, 4, 6, 0.62f, 13);
    return 0.8f * fractal_noise(position, 4, 2, 1, 8) + fractal_noise(position, 16, 4, 0.75f, 9);
  }

  // The walls between Worley cells of three sizes, which a domain warp draws out into filaments.
  template <class F>
  static KERNEL_FN F lace(const Vec2<F>& position) {
    constexpr float kWarp = 0.03f;  // periods
    constexpr float kWarpGain = 0.42f;
    const Vec2<F> warped =
        position +
        Vec2<F>{fractal_noise(position, 8, 4, kWarpGain, 1), fractal_noise(position, 8, 4, kWarpGain, 2)} * kWarp;
    const auto walls = [&](int cells, float width) {
      return width * reciprocal(width + wall_distance(warped, cells, 3));
    };
    // Bubbles that burst open round holes, and the rest gather in rafts.
    const auto rafts = [&](int cells) {
      return min(worley_noise(Vec3<F>{warped.x, warped.y, 0.0f}, cells, 0, 5), 0.55f);
    };
    return walls(16, 0.22f) + 0.55f * walls(32, 0.28f) + 0.3f * walls(64, 0.35f) + 0.75f * rafts(16) +
           0.6f * rafts(32) + 0.35f * rafts(128) + 0.3f * fractal_noise(warped, 4, 5, 0.7f, 4);
  }

  // Lumps upon lumps, down to single drops.
  template <class F>
  static KERNEL_FN F froth(const Vec2<F>& position) {
    const Vec2<F> warped =
        position + Vec2<F>{fractal_noise(position, 32, 3, 0.6f, 21), fractal_noise(position, 32, 3, 0.6f, 22)} * 0.005f;
    const auto domes = [&](int cells) { return -worley_noise(Vec3<F>{warped.x, warped.y, 0.0f}, cells, 0, 23); };
    return domes(16) + 0.85f * domes(32) + 0.7f * domes(64) + 0.6f * domes(128) + 0.5f * domes(256);
  }

  // Domes of many sizes, which gather in banks and leave wide gaps.
  template <class F>
  static KERNEL_FN F cumulus(const Vec2<F>& position) {
    const auto domes = [&](int cells) { return -worley_noise(Vec3<F>{position.x, position.y, 0.0f}, cells, 0, 14); };
    return 0.55f * fractal_noise(position, 4, 2, 0.9f, 15) + 1.5f * domes(16) + 1.1f * domes(32) + 0.6f * domes(64) +
           0.2f * fractal_noise(position, 32, 3, 0.8f, 16);
  }

  // Ragged cloudlets.
  template <class F>
  static KERNEL_FN F cells(const Vec2<F>& position) {
    const Vec2<F> warped =
        position + Vec2<F>{fractal_noise(position, 16, 3, 0.6f, 17), fractal_noise(position, 16, 3, 0.6f, 18)} * 0.008f;
    const auto domes = [&](int cells) { return -worley_noise(Vec3<F>{warped.x, warped.y, 0.0f}, cells, 0, 19); };
    return domes(32) + 0.6f * domes(64) + 0.35f * fractal_noise(position, 8, 5, 0.8f, 20);
  }

  // Three octaves of inverted Worley noise.
  template <class F>
  static KERNEL_FN F cloud_volume(Items<F> at) {
    static_assert(kNoiseVolumeSize == 1 << 6 && kNoiseMapSize == 1 << 9);  // so both have as many values
    const IntOf<F> index = columns(at) + at.y * kNoiseMapSize;
    const Vec3<F> position =
        Vec3<F>{to_float(index & 63), to_float(index >> 6 & 63), to_float(index >> 12)} * (1.0f / kNoiseVolumeSize);
    const auto octave = [&](int cells) { return -square(worley_noise(position, cells, 1, 10)); };
    return octave(4) + 0.6f * octave(8) + 0.35f * octave(16);
  }
};

}  // namespace spindrift
