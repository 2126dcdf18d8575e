#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "kernels/math/vector.h"
#include "support/programs.h"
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

TEST(Clouds, HighOnesCoverAboutWhatIsAsked) {
  const auto overhead = [](double cover, int seed) {
    return Light(small_scene("open-sea", {fmt::format("sky={{high_clouds={},seed={}}}", cover, seed), "wind.speed=0",
                                          "camera={pitch=90,fov=100}", "sun.elevation=25"}));
  };
  const Light clear = overhead(0, 1);
  for (const double cover : {0.2, 0.5, 0.9}) {
    double cloudy = 0;
    for (int seed = 0; seed < 30; ++seed) {
      const Light light = overhead(cover, seed);
      for (int i = 0; i < 161 * 91; ++i) cloudy += light.planes[i] > 1.2 * clear.planes[i] ? 1.0 / (30 * 161 * 91) : 0;
    }
    EXPECT_NEAR(cloudy, cover, 0.15);
  }
}

TEST(Clouds, TheirSeedIsTheSeasUnlessTheSkyHasItsOwn) {
  const auto sky = [](const Keys& keys) {
    return Light(small_scene("open-sea", Keys{"sky={clouds=0.4,high_clouds=0.4}", "camera.pitch=30"} + keys)).planes;
  };
  EXPECT_EQ(sky({"sea.seed=7"}), sky({"sea.seed=3", "sky.seed=7"}));
  EXPECT_NE(sky({"sea.seed=7"}), sky({"sea.seed=7", "sky.seed=3"}));
}

TEST(Clouds, InTheirShadowWhiteStaysNearlyWhiteAndAFifthAsBright) {
  Vec3f darkest = grey(1e9f);
  Vec3f brightest{};
  for (int seed = 0; seed < 24; ++seed) {
    const Vec3f white =
        Light(small_scene("open-sea",
                          {fmt::format("sky={{clouds=0.2,seed={}}}", seed), "wind.speed=0", "sun.elevation=55",
                           "output={width=4,height=4}", "camera={position=[0,9,0],pitch=-90,fov=10}",
                           "objects.card={mesh='box',position=[0,0,0],scale=4,color=[1,1,1]}"}))
            .mean(0, 4);
    if (white.y < darkest.y) darkest = white;
    if (white.y > brightest.y) brightest = white;
  }
  EXPECT_GT(darkest.y, 0.2 * brightest.y);
  EXPECT_LT(darkest.y, 0.5 * brightest.y);
  EXPECT_GT(darkest.x, 0.6 * darkest.z);
}

TEST(Clouds, ALargePictureThatSkipsRowsMatchesOneThatDoesNot) {
  const auto strip = [](int width) {
    return Light(
        small_scene("open-sea", {"sky.clouds=0.4", "wind.speed=0", fmt::format("output={{width={},height=60}}", width),
                                 "camera={pitch=8,vertical_fov=1.7}"}));
  };
  const Light skipping = strip(1600);
  const Light whole = strip(1596);
  const auto error = [&](int first_row, int rows_off) {
    double sum = 0;
    for (int y = first_row; y < 59; y += 2) {
      for (int x = 0; x < 1596; ++x)
        sum += std::abs(skipping.at(x + 2, y + rows_off).y / whole.at(x, y).y - 1) / (1596 * 30);
    }
    return sum;
  };
  EXPECT_LT(error(0, 0), 1e-3);
  EXPECT_GT(error(1, 0), 1e-3);
  EXPECT_LT(error(1, 0), 0.7 * std::min(error(1, -1), error(1, 1)));
}

}  // namespace
}  // namespace spindrift
