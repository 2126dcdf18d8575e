#include "host/noise/noise_tables.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <vector>

#include "host/noise/lattice_noise.h"
#include "host/noise/random.h"
#include "host/noise/texture_map.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {
namespace {

using NoiseValues = std::vector<float>;

// The loop is isolated: a thread that stole another frame's task here could deadlock on the table that it is building.
template <class Value>
NoiseValues tabulate(int count, const Value& value) {
  NoiseValues values(count);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, [&](int i) { values[i] = value(i); }); });
  return values;
}

// `value` is given a position from 0 to 1.
template <class Value>
NoiseValues tabulate_map(const Value& value) {
  return tabulate(square(kNoiseMapSize), [&](int i) {
    return value(convert<float>(Vec2{i % kNoiseMapSize, i / kNoiseMapSize}) * (1.0f / kNoiseMapSize));
  });
}

// Histogram matching to a standard normal distribution, which keeps the values' order.
NoiseValues gaussianise(NoiseValues values) {
  constexpr int kBins = 2048;
  const auto [min_value, max_value] = std::ranges::minmax(values);
  const float bins_per_unit = (kBins - 0.01f) / (max_value - min_value);
  NoiseValues cdf(kBins + 1);
  for (const float value : values) cdf[to_int((value - min_value) * bins_per_unit) + 1] += 1;
  std::partial_sum(cdf.begin(), cdf.end(), cdf.begin());
  for (float& count : cdf) count = clamp(normal_quantile(count / static_cast<double>(values.size())), -4.0f, 4.0f);
  for (float& value : values) {
    const float bin = (value - min_value) * bins_per_unit;
    value = mix(cdf[to_int(bin)], cdf[to_int(bin) + 1], fraction(bin));
  }
  return values;
}

// Foam lace: the walls between Worley cells of four sizes, which a domain warp draws out into filaments.
float foam_lace_noise(const Vec2f& position) {
  // Taste: the weight of each term, and the cells, octaves and gain of each noise.
  constexpr float kWarp = 0.022f;  // periods
  constexpr float kWarpGain = 0.45f;
  constexpr std::array kWallWeights{0.75f, 0.75f, 0.6f, 0.45f};
  constexpr float kFilamentWeight = 0.6f;
  constexpr float kSpeckleWeight = 0.09f;
  const Vec2f warped =
      position +
      Vec2f{fractal_noise(position, 8, 4, kWarpGain, 1), fractal_noise(position, 8, 4, kWarpGain, 2)} * kWarp;
  const auto walls = [&](int cells) { return worley_noise({warped.x, warped.y, 0}, cells, 0, 3); };
  const float filaments = abs(fractal_noise(warped, 8, 2, 0.4f, 4));
  const float speckle = fractal_noise(position, 128, 2, 1, 11);
  return kWallWeights[0] * walls(16) + kWallWeights[1] * walls(32) + kWallWeights[2] * walls(64) +
         kWallWeights[3] * walls(128) - kFilamentWeight * filaments + kSpeckleWeight * speckle;
}

std::vector<Texel> make_lace_map() {
  // Taste: these, and the cells and octaves of each noise.
  constexpr float kBumpGain = 0.55f;
  constexpr int kBumpSlope = 5;
  constexpr float kGrainGain = 0.9f;
  constexpr float kGrainAmplitude = 1.5f;
  const NoiseValues lace = gaussianise(tabulate_map(foam_lace_noise));
  const NoiseValues bumps = tabulate_map([](const Vec2f& p) { return fractal_noise(p, 16, 4, kBumpGain, 5); });
  const NoiseValues grain =
      tabulate_map([](const Vec2f& p) { return kGrainAmplitude * fractal_noise(p, 64, 3, kGrainGain, 6); });
  return pack_map(kNoiseMapSize, kNoiseMapLevels, [&](int i) {
    const auto slope = [&](int step) {
      return kBumpSlope * (bumps[(i + step) % bumps.size()] - bumps[(i + bumps.size() - step) % bumps.size()]);
    };
    return Channels<float>{lace[i], (square(lace[i]) - 1) / kNoiseRange, slope(1), slope(kNoiseMapSize), grain[i]};
  });
}

std::vector<Texel> make_weather_map() {
  // Taste: these, and the cells and octaves of each noise.
  constexpr float kGustGain = 0.8f;
  constexpr float kCloudBankWeight = 0.8f;
  constexpr float kCloudDetailGain = 0.75f;
  const NoiseValues gusts =
      gaussianise(tabulate_map([](const Vec2f& p) { return fractal_noise(p, 32, 4, kGustGain, 7); }));
  const NoiseValues clouds = gaussianise(tabulate_map([](const Vec2f& p) {
    return fractal_noise(p, 4, 2, 1, 8) * kCloudBankWeight + fractal_noise(p, 16, 4, kCloudDetailGain, 9);
  }));
  return pack_map(kNoiseMapSize, kNoiseMapLevels, [&](int i) { return Channels<float>{gusts[i], clouds[i], 0, 0, 0}; });
}

// Three octaves of inverted Worley noise. Each cell packs its eight corners as signed bytes.
std::vector<Pair<int>> make_cloud_noise_volume() {
  constexpr float kSecondOctave = 0.6f;  // taste
  constexpr float kThirdOctave = 0.35f;  // taste
  const auto cell_coordinates = [](int i) {
    return Vec3{i % kNoiseVolumeSize, i / kNoiseVolumeSize % kNoiseVolumeSize, i / square(kNoiseVolumeSize)};
  };
  const NoiseValues noise = gaussianise(tabulate(kNoiseVolumeSize * square(kNoiseVolumeSize), [&](int i) {
    const Vec3f position = convert<float>(cell_coordinates(i)) * (1.0f / kNoiseVolumeSize);
    const auto octave = [&](int cells) { return -square(worley_noise(position, cells, 1, 10)); };
    return octave(4) + kSecondOctave * octave(8) + kThirdOctave * octave(16);
  }));
  std::vector<Pair<int>> cells(noise.size() + 1);  // two are read at a time
  for (int i = 0; i < std::ssize(noise); ++i) {
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3<int> at = cell_coordinates(i) + Vec3{corner & 1, corner >> 1 & 1, corner >> 2};
      const float value =
          noise[(at.z % kNoiseVolumeSize * kNoiseVolumeSize + at.y % kNoiseVolumeSize) * kNoiseVolumeSize +
                at.x % kNoiseVolumeSize];
      (corner < 4 ? cells[i].x : cells[i].y) |= (round_to_int(value * (127 / kNoiseRange)) & 0xFF)
                                                << (8 * (corner & 3));
    }
  }
  return cells;
}

}  // namespace

const std::vector<Texel>& lace_map() {
  static const std::vector<Texel> map = make_lace_map();
  return map;
}

const std::vector<Texel>& weather_map() {
  static const std::vector<Texel> map = make_weather_map();
  return map;
}

const std::vector<Texel>& white_noise_map() {
  static const std::vector<Texel> map = pack_map(kWhiteNoiseSize, 1, [](int i) {
    const Vec2f first = normal_pair(hash_combine(1, i));
    const Vec2f second = normal_pair(hash_combine(2, i));
    return Channels<float>{first.x, first.y, second.x, second.y, clamp(normal_pair(hash_combine(3, i)).x, -2.0f, 2.0f)};
  });
  return map;
}

const std::vector<Pair<int>>& cloud_noise_volume() {
  static const std::vector<Pair<int>> volume = make_cloud_noise_volume();
  return volume;
}

}  // namespace spindrift
