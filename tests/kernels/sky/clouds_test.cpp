#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Clouds, CoverWhatIsAskedDriftDownwindAndShadowTheSea) {
  const auto overhead = [](double cover, double time, double east) {
    return Light(
        small_scene("open-sea", {fmt::format("sky.clouds={}", cover), fmt::format("time.start={}", time),
                                 "wind.from=270", "wind.speed=10", "foam.amount=0", "camera.pitch=90", "camera.fov=60",
                                 "sun.elevation=40", fmt::format("camera.position=[{},20,0]", east)}));
  };
  for (const double cover : {0.3, 0.7, 1.0}) {
    double cloudy = 0;
    for (int look = 0; look < 30; ++look) {
      const Light light = overhead(cover, 0, 1637.0 * look);
      for (int i = 0; i < 161 * 91; ++i)
        cloudy += light.at(i % 161, i / 161).x > 0.5 * light.at(i % 161, i / 161).z ? 1.0 / (30 * 161 * 91) : 0;
    }
    EXPECT_NEAR(cloudy, cover, 0.15);
  }
  // The wind aloft is 14 m/s.
  EXPECT_NEAR(overhead(0.7, 100, 1400).mean(0, 40).x / overhead(0.7, 0, 0).mean(0, 40).x, 1, 1e-3);
  const Light sea(small_scene("open-sea", {"sky.clouds=0.4", "camera.projection=orthographic", "camera.extent=3e4",
                                           "camera.pitch=-90", "sun.elevation=35", "foam.amount=0"}));
  std::vector<float> blues(sea.planes.begin() + 2 * 161 * 91, sea.planes.begin() + 3 * 161 * 91);
  std::ranges::sort(blues);
  EXPECT_GT(blues[blues.size() * 4 / 5], 1.5 * blues[blues.size() / 5]);
}

}  // namespace
}  // namespace spindrift
