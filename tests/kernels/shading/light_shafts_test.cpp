#include "kernels/shading/light_shafts.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "host/base/angles.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/caustics.h"
#include "kernels/shading/water_optics.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr float kTile = 40;  // m

double brightness_at(const Vec2d& entry) {
  return 0.2 * std::sin(kTurn * 3 * entry.x / kTile) + 0.15 * std::cos(kTurn * (5 * entry.y + entry.x) / kTile);
}

std::vector<TexelPair> map_of_brightness() {
  std::vector<float> plane(std::size_t{kNoiseMapSize} * kNoiseMapSize);
  for (int i = 0; i < kNoiseMapSize * kNoiseMapSize; ++i) {
    const Vec2<int> texel{i % kNoiseMapSize, i / kNoiseMapSize};
    plane[i] = static_cast<float>(brightness_at(convert<double>(texel) * (double{kTile} / kNoiseMapSize)));
  }
  std::vector<TexelPair> pairs(byte_map_pairs(kNoiseMapSize));
  open_cpu_device()->run(FillByteMap{{plane.data()}, caustics_format(), noise_map(pairs.data()), 0});
  for (int level = 1; level < 4; ++level)
    open_cpu_device()->run(ReduceByteMaps{noise_map(pairs.data()), 1, true, level});
  return pairs;
}

TEST(LightShafts, MatchAMarchThatTracesEachSampleBackToTheSurface) {
  std::vector<TexelPair> map = map_of_brightness();
  WaveField waves{};
  waves.placements[0].tiles_per_metre = 1 / kTile;
  waves.placements[0].tile_size_log2 = std::log2(kTile);
  Caustics caustics{{}, 1};
  caustics.layers[kShaftLayer].map = map.data();
  WaterOptics optics{};
  optics.extinction = grey(0.2f);
  optics.sun_ray = normalized(Vec3f{0.3f, -1, -0.5f});
  const Vec3f eye{2, -3, 7};
  std::vector<Quad<float>> table(std::size_t{kShaftRows} * kShaftPlanes);
  open_cpu_device()->run(
      TabulateShafts{caustics, waves, optics.sun_entry_point(horizontal(eye), -eye.y), table.data(), 0});

  const auto entry_of = [&](const Vec3d& point) {
    return horizontal(point - convert<double>(optics.sun_ray) * (point.y / optics.sun_ray.y));
  };
  Dice dice(1);
  double contrast = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3d direction = normalized(Vec3d{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)});
    const double length = dice.between(2, 20);
    const Vec2d across = entry_of(direction);
    double sum = 0;
    for (int cylinder = 0; cylinder < kShaftCylinders; ++cylinder) {
      const double distance = kFirstShaftRadius * std::pow(kShaftGrowth, cylinder) / std::hypot(across.x, across.y);
      const Vec3d point = convert<double>(eye) + direction * distance;
      const double formed = std::clamp(-point.y / 0.5, 0.0, 1.0);
      sum += brightness_at(entry_of(point)) * 0.22 * std::clamp(2 * (length - distance), 0.0, distance) * formed *
             formed * (3 - 2 * formed) * std::exp(0.17 * point.y - 0.2 * distance);
    }
    const double expected = 1 + 1.8 * 0.2 * sum / (1 - std::exp(-0.2 * length));
    ASSERT_NEAR(light_shafts(table.data(), optics, eye.y, convert<float>(direction), static_cast<float>(length)),
                expected, 0.003)
        << trial;
    contrast = std::max(contrast, std::abs(expected - 1));
  }
  EXPECT_GT(contrast, 0.1);

  std::vector<Quad<float>> in_sheaves(table.size());
  open_cpu_device()->run(
      TabulateShafts{caustics, waves, optics.sun_entry_point(horizontal(eye), -eye.y), in_sheaves.data()});
  EXPECT_GT(std::abs(in_sheaves[100].x - table[100].x), 0.01);
}

}  // namespace
}  // namespace spindrift
