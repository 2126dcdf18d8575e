#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/sea/sea_state.h"
#include "host/simulation/water_sampler.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// A Gaussian about 0.12 Hz, times cos^2 about a bearing. Its height is 2 m.
SceneDescription sea_of_table(int mean_from, int first_direction, int last_direction) {
  std::string rows;
  for (int step = 0; step < 25; ++step) {
    const double hertz = 0.06 + 0.005 * step;
    for (int from = first_direction; from <= last_direction; from += 10) {
      const double cosine = std::fmax(std::cos(radians(from - mean_from)), 0);
      rows += fmt::format("[{},{},{}],", hertz, from,
                          0.25 * std::exp(-0.5 * std::pow((hertz - 0.12) / 0.015, 2)) / (0.015 * std::sqrt(kTurn)) *
                              cosine * cosine / 90);
    }
  }
  return scene_with("open-sea", {"unset=['waves']", "wind.speed=0", "sea.resolution=128",
                                 "waves.a={type='table',spectrum=[" + rows + "]}"});
}

TEST(TableSpectra, GiveTheirHeightAndDirectionToTheWater) {
  for (const SceneDescription& scene : {sea_of_table(340, 0, 350), sea_of_table(340, -100, 60)}) {
    const WaveState state = sea_state(scene).total;
    EXPECT_NEAR(state.significant_height, 2, 0.005);
    EXPECT_NEAR(*state.mean_from, 340, 0.2);
    EXPECT_NEAR(*state.peak_period, 1 / 0.12, 0.01);
    EXPECT_NEAR(probed_height(scene), 2, 0.04);
    // Water runs forward under a crest.
    Vec2d flux{};
    for (const WaterSample& water : ProbedSea(scene).at(3, scattered_points(20'000, 20'000)))
      flux = flux + convert<double>(horizontal(water.velocity) * water.displacement.y);
    EXPECT_NEAR(bearing_along(flux * -1.0), 340, 3);
  }
}

}  // namespace
}  // namespace spindrift
