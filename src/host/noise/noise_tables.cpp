#include "host/noise/noise_tables.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "host/noise/random.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/noise_patterns.h"

namespace spindrift {
namespace {

using NoiseValues = std::vector<float>;

// Always by the CPU, so that every back end has the same tables.
NoiseValues tabulate(NoisePattern pattern) {
  NoiseValues values(square(kNoiseMapSize));
  open_cpu_device()->run(TabulateNoise{pattern, values.data()});
  return values;
}

// An empty plane is all zeros, and so is the last level.
std::vector<TexelPair> pack_noise(int size_log2, const ByteFormat& format, const std::array<NoiseValues, 5>& planes) {
  std::vector<TexelPair> pairs(byte_map_pairs(1 << size_log2));
  FillByteMap fill{{}, format, {pairs.data(), size_log2, size_log2 - 1}, 0};
  std::ranges::transform(planes, fill.planes.begin(),
                         [](const NoiseValues& plane) { return plane.empty() ? nullptr : plane.data(); });
  const std::unique_ptr<Device> device = open_cpu_device();
  device->run(fill);
  for (int level = 1; level < fill.map.last_level; ++level)
    device->run(ReduceByteMaps{fill.map, 1, format.is_fine, level});
  device->run(FillByteMap{{}, format, fill.map, fill.map.last_level});
  return pairs;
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
    value = mix(cdf[to_int(bin)], cdf[to_int(bin) + 1], bin - to_float(to_int(bin)));
  }
  return values;
}

const NoiseValues& froth_heights() {
  static const NoiseValues heights = gaussianise(tabulate(NoisePattern::kFroth));
  return heights;
}

// In lace_format, with the relief of froth.
std::vector<TexelPair> pack_with_relief(NoiseValues normal) {
  constexpr float kBumpSlope = 1.0f;  // taste
  constexpr int kCount = kNoiseMapSize * kNoiseMapSize;
  const NoiseValues& bumps = froth_heights();
  std::array<NoiseValues, 5> planes{std::move(normal), NoiseValues(kCount), NoiseValues(kCount), NoiseValues(kCount),
                                    bumps};
  for (int i = 0; i < kCount; ++i) {
    const auto slope = [&](int step) {
      return kBumpSlope * (bumps[(i + step) & (kCount - 1)] - bumps[(i - step) & (kCount - 1)]);
    };
    planes[1][i] = square(planes[0][i]) - 1;
    planes[2][i] = slope(1);
    planes[3][i] = slope(kNoiseMapSize);
  }
  return pack_noise(kNoiseMapSizeLog2, lace_format(), planes);
}

std::vector<TexelPair> make_white_noise_map() {
  std::array<NoiseValues, 5> planes;
  for (int i = 0; i < 1 << (2 * kWhiteNoiseSizeLog2); ++i) {
    const Vec2f first = normal_pair(hash_combine(1, i));
    const Vec2f second = normal_pair(hash_combine(2, i));
    const std::array values{first.x, first.y, second.x, second.y,
                            clamp(normal_pair(hash_combine(3, i)).x, -2.0f, 2.0f)};
    for (std::size_t channel = 0; channel < planes.size(); ++channel) planes[channel].push_back(values[channel]);
  }
  return pack_noise(kWhiteNoiseSizeLog2, white_noise_format(), planes);
}

// Each cell packs its eight corners as signed bytes.
std::vector<Pair<int>> make_cloud_noise_volume() {
  const NoiseValues noise = gaussianise(tabulate(NoisePattern::kCloudVolume));
  std::vector<int> bytes(noise.size());
  std::ranges::transform(noise, bytes.begin(),
                         [](float value) { return nearest_int(value * (127 / kNoiseRange)) & 0xFF; });
  std::vector<Pair<int>> cells(noise.size() + 1);  // two are read at a time
  for (int i = 0; i < std::ssize(noise); ++i) {
    const auto corner = [&](int x, int y, int z) {
      constexpr int kSide = kNoiseVolumeSize;
      return bytes[((i / (kSide * kSide) + z) % kSide * kSide + (i / kSide + y) % kSide) * kSide + (i + x) % kSide];
    };
    const auto face = [&](int z) {
      return corner(0, 0, z) | corner(1, 0, z) << 8 | corner(0, 1, z) << 16 | corner(1, 1, z) << 24;
    };
    cells[i] = {face(0), face(1)};
  }
  return cells;
}

}  // namespace

const std::vector<TexelPair>& lace_map() {
  static const std::vector<TexelPair> map = pack_with_relief(gaussianise(tabulate(NoisePattern::kLace)));
  return map;
}

const std::vector<TexelPair>& froth_map() {
  static const std::vector<TexelPair> map = pack_with_relief(froth_heights());
  return map;
}

const std::vector<TexelPair>& weather_map() {
  static const std::vector<TexelPair> map =
      pack_noise(kNoiseMapSizeLog2, weather_format(),
                 {gaussianise(tabulate(NoisePattern::kGusts)), gaussianise(tabulate(NoisePattern::kMottling)),
                  gaussianise(tabulate(NoisePattern::kPatches))});
  return map;
}

const std::vector<TexelPair>& cloud_map() {
  static const std::vector<TexelPair> map =
      pack_noise(kNoiseMapSizeLog2, weather_format(),
                 {gaussianise(tabulate(NoisePattern::kCumulus)), gaussianise(tabulate(NoisePattern::kWisps)),
                  gaussianise(tabulate(NoisePattern::kCells))});
  return map;
}

const std::vector<TexelPair>& white_noise_map() {
  static const std::vector<TexelPair> map = make_white_noise_map();
  return map;
}

const std::vector<Pair<int>>& cloud_noise_volume() {
  static const std::vector<Pair<int>> volume = make_cloud_noise_volume();
  return volume;
}

}  // namespace spindrift
