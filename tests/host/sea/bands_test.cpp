#include "host/sea/bands.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <vector>

#include "host/base/angles.h"
#include "host/sea/sea.h"
#include "host/simulation/water_sampler.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(SeaBands, EachWaveNumberBelongsToExactlyOneCascade) {
  for (const int resolution : {32, 128, 2048}) {
    const std::vector<Band> bands = plan_bands(scene_with("open-sea", {fmt::format("sea.resolution={}", resolution)}));
    ASSERT_EQ(bands.size(), 4U);
    for (std::size_t i = 0; i < bands.size(); ++i) {
      EXPECT_EQ(bands[i].lowest, i == 0 ? 0 : bands[i - 1].highest);
      EXPECT_GT(bands[i].highest, bands[i].lowest);
      EXPECT_LT(bands[i].highest, kTurn / 2 * resolution / bands[i].tile);
    }
  }
}

// As docs/sea.md says.
TEST(Cascades, AChangeOfWindKeepsTheWavesUnlessItAddsATile) {
  const std::vector<Vec2d> points = scattered_points(400, 3000);
  const auto correlation = [&](double wind, double other_wind, const Keys& keys) {
    std::vector<std::vector<WaterSample>> seas;
    for (const double speed : {wind, other_wind}) {
      Keys all = keys;
      all.insert(all.end(), {"sea.resolution=128", "foam.amount=0", fmt::format("wind.speed={}", speed)});
      seas.push_back(ProbedSea(scene_with("open-sea", all)).at(0, points));
    }
    Vec3d sums{};
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double a = seas[0][i].displacement.y;
      const double b = seas[1][i].displacement.y;
      sums = sums + Vec3d{a * b, a * a, b * b};
    }
    return sums.x / std::sqrt(sums.y * sums.z);
  };
  const auto tile_count = [](double wind) {
    return plan_bands(scene_with("open-sea", {fmt::format("wind.speed={}", wind)})).size();
  };
  double wind = 10;
  while (tile_count(wind + 0.1) == tile_count(wind)) wind += 0.1;
  EXPECT_GT(correlation(wind - 0.1, wind, {}), 0.99);
  EXPECT_LT(correlation(wind, wind + 0.1, {}), 0.97);
  EXPECT_GT(correlation(wind, wind + 0.1, {"sea.tiles=[5573,1013,187.3,33.1,5.7]"}), 0.99);
}

}  // namespace
}  // namespace spindrift
