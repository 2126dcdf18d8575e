#include "host/noise/noise_tables.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#include "host/noise/lattice_noise.h"
#include "host/noise/texture_map.h"
#include "host/sea/random.h"

namespace spindrift {
namespace {

using Values = std::vector<float>;

// Isolated: a thread that took up another frame here could come back for the table that it is making.
template <class Value>
Values tabulate(int count, const Value& value) {
  Values values(count);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, [&](int i) { values[i] = value(i); }); });
  return values;
}

// `value` is given a position from 0 to 1.
template <class Value>
Values tabulate_map(const Value& value) {
  return tabulate(square(kNoiseMapSize), [&](int i) {
    return value(convert<float>(Vec2{i % kNoiseMapSize, i / kNoiseMapSize}) * (1.0f / kNoiseMapSize));
  });
}

// Keeps the values' order, and makes their distribution unit normal.
Values made_normal(Values values) {
  constexpr int kBins = 2048;
  const auto [least, most] = std::ranges::minmax(values);
  const float per_bin = (kBins - 0.01f) / (most - least);
  Values below(kBins + 1);
  for (const float value : values) below[to_int((value - least) * per_bin) + 1] += 1;
  std::partial_sum(below.begin(), below.end(), below.begin());
  for (float& count : below) count = clamp(normal_quantile(count / static_cast<double>(values.size())), -4.0f, 4.0f);
  for (float& value : values) {
    const float place = (value - least) * per_bin;
    value = mix(below[to_int(place)], below[to_int(place) + 1], fraction(place));
  }
  return values;
}

// Foam that is left between round holes of many sizes, which eddies have drawn out into threads.
float lace(const Vec2f& position) {
  const Vec2f swirled =
      position + Vec2f{fractal_noise(position, 8, 4, 0.45f, 1), fractal_noise(position, 8, 4, 0.45f, 2)} * 0.022f;
  const auto walls = [&](int cells) { return cell_distance({swirled.x, swirled.y, 0}, cells, 0, 3); };
  const float threads = abs(fractal_noise(swirled, 8, 2, 0.4f, 4));
  const float crumbs = fractal_noise(position, 128, 2, 1, 11);
  return 0.75f * walls(16) + 0.75f * walls(32) + 0.6f * walls(64) + 0.45f * walls(128) - 0.6f * threads +
         0.09f * crumbs;
}

std::vector<Texel> make_lace_map() {
  const Values webs = made_normal(tabulate_map(lace));
  const Values lumps = tabulate_map([](const Vec2f& p) { return fractal_noise(p, 16, 4, 0.55f, 5); });
  const Values grain = tabulate_map([](const Vec2f& p) { return 1.5f * fractal_noise(p, 64, 3, 0.9f, 6); });
  return pack_map(kNoiseMapSize, kNoiseMapLevels, [&](int i) {
    const auto slope = [&](int step) {
      return 5 * (lumps[(i + step) % lumps.size()] - lumps[(i + lumps.size() - step) % lumps.size()]);
    };
    return Channels<float>{webs[i], (square(webs[i]) - 1) / kNoiseRange, slope(1), slope(kNoiseMapSize), grain[i]};
  });
}

std::vector<Texel> make_weather_map() {
  const Values gusts = made_normal(tabulate_map([](const Vec2f& p) { return fractal_noise(p, 32, 4, 0.8f, 7); }));
  const Values clouds = made_normal(tabulate_map(
      [](const Vec2f& p) { return fractal_noise(p, 4, 2, 1, 8) * 0.8f + fractal_noise(p, 16, 4, 0.75f, 9); }));
  return pack_map(kNoiseMapSize, kNoiseMapLevels, [&](int i) { return Channels<float>{gusts[i], clouds[i], 0, 0, 0}; });
}

std::vector<Pair<int>> make_billow_volume() {
  const auto cell_of = [](int i) {
    return Vec3{i % kBillowSize, i / kBillowSize % kBillowSize, i / square(kBillowSize)};
  };
  const Values billows = made_normal(tabulate(kBillowSize * square(kBillowSize), [&](int i) {
    const Vec3f position = convert<float>(cell_of(i)) * (1.0f / kBillowSize);
    const auto heaps = [&](int cells) { return -square(cell_distance(position, cells, 1, 10)); };
    return heaps(4) + 0.6f * heaps(8) + 0.35f * heaps(16);
  }));
  std::vector<Pair<int>> cells(billows.size() + 1);  // two are read at a time
  for (int i = 0; i < std::ssize(billows); ++i) {
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3<int> at = cell_of(i) + Vec3{corner & 1, corner >> 1 & 1, corner >> 2};
      const float value =
          billows[(at.z % kBillowSize * kBillowSize + at.y % kBillowSize) * kBillowSize + at.x % kBillowSize];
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
    const Vec2f first = normal_pair(mix_in(1, i));
    const Vec2f second = normal_pair(mix_in(2, i));
    return Channels<float>{first.x, first.y, second.x, second.y, clamp(normal_pair(mix_in(3, i)).x, -2.0f, 2.0f)};
  });
  return map;
}

const std::vector<Pair<int>>& billow_volume() {
  static const std::vector<Pair<int>> volume = make_billow_volume();
  return volume;
}

}  // namespace spindrift
