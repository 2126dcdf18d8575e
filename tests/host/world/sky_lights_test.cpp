
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "host/compare/picture_difference.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/foam_cover.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

double level_of(const Keys& keys, int frame = 1) {
  return mean_level(draw(small_scene("open-sea", Keys{"sea.resolution=32"} + keys), ViewMode::kBeauty, frame), 0, 91);
}

TEST(Night, FallsWithNoJumpAndLooksLikeNight) {
  for (const Keys& moon : {Keys{}, Keys{"moon={azimuth=60}"}}) {
    const double day = level_of(moon + Keys{"sun.azimuth=100"});
    double last = level_of(moon + Keys{"sun={elevation=-3,azimuth=100}"});
    for (const double elevation :
         {-4.0, -4.49, -4.51, -5.0, -6.0, -7.0, -8.0, -9.0, -10.0, -11.0, -12.0, -13.5, -15.0, -20.0, -90.0}) {
      const double level = level_of(moon + Keys{fmt::format("sun={{elevation={},azimuth=100}}", elevation)});
      EXPECT_LT(level, last + 0.02) << elevation;
      EXPECT_GT(level, (elevation == -4.51 ? 0.99 : 0.6) * last) << elevation;
      last = level;
    }
    EXPECT_GT(last, 0.08 * day);
    EXPECT_LT(last, 0.5 * day);
  }
}

TEST(Night, PassesFromSunToMoonUnseenUnderClouds) {
  const auto at = [](double elevation) {
    return draw(small_scene("open-sea", {"sky.clouds=0.4", "moon={elevation=20}",
                                         fmt::format("sun={{elevation={},azimuth=20}}", elevation)}));
  };
  EXPECT_GT(measure_difference(at(-4.499), at(-4.501)).share_within_two, 0.99);
}

TEST(Night, HasTheMoonsGlitterWhereTheSunsWouldBe) {
  const Keys view{"camera.pitch=-15", "sky.visibility=1e6"};
  const Light sunlit(small_scene("open-sea", view + Keys{"sun={elevation=25,azimuth=10}"}));
  for (const auto& [phase, share] : {std::pair(1.0, 2.1e-6), std::pair(0.5, 0.19e-6)}) {
    const Light moonlit(small_scene(
        "open-sea", view + Keys{"sun.elevation=-40", fmt::format("moon={{elevation=25,azimuth=10,phase={}}}", phase)}));
    EXPECT_NEAR(moonlit.mean(10, 91).y / sunlit.mean(10, 91).y, share, 0.08 * share);
  }
}

TEST(Night, ShowsAsMuchOfTheMoonAsItsPhaseOnTheSideOfTheSun) {
  for (const double phase : {0.25, 0.5, 1.0}) {
    const Light light(small_scene("open-sea", {"camera={pitch=30,fov=1}", "sun={elevation=-30,azimuth=90}",
                                               fmt::format("moon.phase={}", phase)}));
    float brightest = 0;
    for (int x = 0; x < 161; ++x) brightest = std::max(brightest, light.at(x, 55).y);
    Vec3d lit{};
    for (int i = 0; i < 161 * 91; ++i)
      lit = lit + convert<double>(Vec3{1, i % 161 - 80, i / 161 - 45}) * (light.at(i % 161, i / 161).y / brightest);
    EXPECT_NEAR(lit.x / (kPi * square(0.259 * 161)), phase, 0.025);
    if (phase < 1) {
      EXPECT_GT(std::min(lit.y, lit.z) / lit.x, 3);
    }
  }
}

TEST(Night, HasStarsOfTheSameLightAtAnySizeWhichCloudsHide) {
  const auto starlight = [](int width, double clouds) {
    const Light light(
        small_scene("open-sea", {"camera={pitch=70,fov=30}", "sun.elevation=-40", fmt::format("sky.clouds={}", clouds),
                                 fmt::format("output={{width={0},height={0}}}", width)}));
    std::vector<float> greens(light.planes.begin() + std::ptrdiff_t{width} * width,
                              light.planes.begin() + std::ptrdiff_t{2} * width * width);
    std::ranges::sort(greens);
    double excess = 0;
    for (const float green : greens)
      excess += green > 1.5 * greens[greens.size() / 2] ? green / greens[greens.size() / 2] - 1 : 0;
    return excess / square(width);
  };
  // Stars that the eye can see give about a tenth of the night sky's light.
  EXPECT_GT(starlight(500, 0), 0.03);
  EXPECT_LT(starlight(500, 0), 0.6);
  EXPECT_NEAR(starlight(900, 0) / starlight(500, 0), 1, 0.1);
  EXPECT_LT(starlight(500, 1), 0.1 * starlight(500, 0));
}

TEST(Storms, DarkenThePictureAsTheyGather) {
  const Keys storm{"sky.clouds=[{time=0,value=0.2},{time=1,value=1}]",
                   "wind.speed=[{time=0,value=6},{time=1,value=22}]", "camera.position=[0,20,0]"};
  EXPECT_LT(level_of(storm, 40), 0.8 * level_of({"sky.clouds=1", "wind.speed=22", "camera.position=[0,20,0]"}, 40));
  EXPECT_LT(level_of(storm, 40), 0.8 * level_of(storm, 1));
}

}  // namespace
}  // namespace spindrift
