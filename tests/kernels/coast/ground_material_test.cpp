#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <span>

#include "kernels/film/film.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// The least and the greatest height above the level bed that a camera looking straight down sees.
std::ranges::minmax_result<float> seabed_relief(double growth, double eye_height, double east = 0) {
  const Light light(
      small_scene("open-sea", {"wind.speed=0", fmt::format("seabed={{depth=9,growth={}}}", growth),
                               fmt::format("camera={{position=[{},{},0],pitch=-90,fov=90}}", east, eye_height - 9)}));
  const auto [far, near] =
      std::ranges::minmax(std::span(light.planes).subspan(std::size_t{kInverseDepthPlane} * 161 * 91));
  return {static_cast<float>(eye_height - 1 / far), static_cast<float>(eye_height - 1 / near)};
}

TEST(SeabedRelief, SandHasLowHummocksAndGrowthStandsAboveIt) {
  const auto sand = seabed_relief(0, 2);
  EXPECT_GT(sand.max - sand.min, 0.02);
  EXPECT_LT(std::max(sand.max, -sand.min), 0.12);
  EXPECT_GT(seabed_relief(1, 2).max, 0.25);
}

TEST(SeabedRelief, NeverBuriesACameraThatIsAboveTheLevelBed) {
  for (int place = 0; place < 12; ++place) EXPECT_GT(seabed_relief(1, 0.2, 13.0 * place).min, -0.2) << place;
}

TEST(SeabedRelief, ThatRisesIntoViewFromBelowItLeavesNoHole) {
  const Light light(
      small_scene("open-sea", {"wind.speed=0", "seabed={depth=3.2,growth=0.75}", "output={width=704,height=396}",
                               "camera={position=[6,-2.5,3],pitch=-14,fov=60,heading=40}"}));
  EXPECT_GT(std::ranges::min(std::span(light.planes).last(std::size_t{704} * 60)), 0.3);  // 1/m, in the lowest rows
}

}  // namespace
}  // namespace spindrift
