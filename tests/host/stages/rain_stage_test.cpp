#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "host/io/image.h"
#include "host/scene/scene.h"
#include "host/world/air.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Rain, ShortensTheVisibilityAsMeasured) {
  // Heavy rain leaves between one and two kilometres.
  const float extinction =
      extinction_below(make_air(scene_with("open-sea", {"rain.rate=25", "sky.visibility=1e6"}).sky), 2).y;
  EXPECT_NEAR(3.912 / extinction, 1400, 100);
}

// The mean step between neighbouring pixels, across the picture or down it.
double roughness_of(const Image& picture, int right, int down) {
  double sum = 0;
  for (int y = 0; y + 1 < picture.height; ++y) {
    for (int x = 0; x + 1 < picture.width; ++x)
      sum += square(pixel_at(picture, x, y).y - pixel_at(picture, x + right, y + down).y);
  }
  return sum / (picture.width * picture.height);
}

TEST(Rain, FallsInStreaksThatTheWindLaysOverEvenWithNoSpray) {
  const Keys high{"output={width=480,height=270}",
                  "camera={position=[0,30,0],pitch=-30}",
                  "waves.local.height=0",
                  "spray.amount=0",
                  "sky.clouds=1",
                  "rain.rate=30",
                  "wind.from=90"};
  const Image calm = draw(small_scene("open-sea", high + Keys{"wind.speed=0"}));
  const Image gale = draw(small_scene("open-sea", high + Keys{"wind.speed=20"}));
  EXPECT_GT(roughness_of(calm, 1, 0), 2 * roughness_of(calm, 0, 1));
  EXPECT_GT(roughness_of(gale, 0, 1), 1.3 * roughness_of(gale, 1, 0));
}

TEST(Rain, RingsTheWaterNearByAndSpreadsItsGlitterFurtherOff) {
  const Keys calm{"wind.speed=0", "waves.local.height=0", "sun.elevation=90", "sky.visibility=1e6"};
  const auto tilted = [&](double rate, double height) {
    const Image normals =
        draw(small_scene("open-sea", calm + Keys{fmt::format("rain.rate={}", rate),
                                                 fmt::format("camera={{position=[0,{},0],pitch=-90}}", height)}),
             ViewMode::kNormal);
    int count = 0;
    for (int i = 0; i < 161 * 91; ++i) count += std::abs(pixel_at(normals, i % 161, i / 161).x - 128) > 3 ? 1 : 0;
    return count;
  };
  EXPECT_EQ(tilted(0, 1), 0);
  EXPECT_GT(tilted(2, 1), 30);
  EXPECT_GT(tilted(40, 1), 2 * tilted(2, 1));
  EXPECT_EQ(tilted(40, 60), 0);

  // Glitter is Gaussian, so this is in proportion to the variance of slope.
  const auto spread = [&](double rate) {
    const Light light(small_scene(
        "open-sea", calm + Keys{fmt::format("rain.rate={}", rate), "camera={position=[0,60,0],pitch=-90}"}));
    return 1 / std::log(light.at(80, 45).y / light.at(100, 45).y);
  };
  EXPECT_GT(spread(40), 5 * spread(0));
}

TEST(Rain, RepeatsWithALoopAndSoDoesAHeroWave) {
  const SceneDescription scene =
      small_scene("open-sea", {"time.loop=20", "rain.rate=30", "camera.position=[0,4,0]",
                               "waves.hero={type='focused',crest=3,breaks=true,position=[0,-40]}"});
  EXPECT_TRUE(draw(scene, ViewMode::kBeauty, 70) == draw(scene, ViewMode::kBeauty, 670));
}

}  // namespace
}  // namespace spindrift
