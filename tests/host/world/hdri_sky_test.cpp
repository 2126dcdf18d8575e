#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "host/base/angles.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/hdr_skies.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(HdrSkies, TheSunIsFoundAndLiftedOutPastTheRangeOfAHalfFloat) {
  const World world(small_scene("open-sea", sky_with(1, 1e6, {"sky.rotation=30"})));
  const double elevation = 90 - 180 * 42.5 / 128;
  EXPECT_NEAR(world.sky.hdri->sun_elevation, elevation, 0.01);
  EXPECT_NEAR(world.sky.hdri->sun_azimuth, 30 + 360 * 32.5 / 256, 0.01);
  EXPECT_NEAR(world.sky.hdri->sun_irradiance.y / (1e6 * square(kTurn / 256) * std::cos(radians(elevation))), 1, 1e-3);
  const Light facing(
      small_scene("open-sea", sky_with(1, 1e6, {"sky.rotation=30", "camera.heading=75.7", "camera.pitch=30.23"})));
  EXPECT_GT(facing.at(80, 45).x, 4e5);
}

// The bilinear filter that resamples a face passes up to 2 sinc²(0.8) of a point as aliasing, which is 11%.
TEST_F(HdrSkies, TheSunKeepsItsLightInAPanoramaCoarserThanItsMap) {
  const auto solid_angle = [](int row, int width) {
    return square(kTurn / width) * std::sin(kTurn * (row + 0.5) / width);
  };
  for (const int width : {64, 100, 160}) {
    for (const int rotation : {0, 1, 2, 13}) {
      Words words{"render", "open-sea", "-f", "1", "-s", fmt::format("{}x{}", width, width / 2), "-o", "all.exr"};
      for (const std::string& key :
           sky_with(0, 1e4,
                    {"camera={projection='equirectangular',pitch=0}", "render.bloom=0", "sea.resolution=32",
                     "sky.visibility=1e6", fmt::format("sky.rotation={}", rotation)}))
        words = words + Words{"--set", key};
      ASSERT_EQ(run(words).status, 0);
      const ExrFile file("all.exr");
      double sum = 0;
      for (int y = 0; y < width / 4 - 1; ++y) {
        for (int x = 0; x < width; ++x) sum += file.at("G", x, y) * solid_angle(y, width);
      }
      EXPECT_NEAR(sum / (1e4 * solid_angle(42, 256)), 1, 0.11) << width << ", " << rotation;
    }
  }
}

TEST_F(HdrSkies, ABlackOneGetsAWarning) {
  EXPECT_THAT(scene_with("open-sea", sky_with(0, 0)).diagnostics, testing::ElementsAre(testing::HasSubstr("is black")));
  EXPECT_TRUE(scene_with("open-sea", sky_with(0, 1)).diagnostics.empty());
}

TEST_F(HdrSkies, APhotographedSunStandsWhereItsMakersSay) {
  if (std::getenv("SPINDRIFT_TEST_DATA") == nullptr) GTEST_SKIP() << "SPINDRIFT_TEST_DATA is not set";
  const World world(small_scene(
      "open-sea", {"sky.type=hdri",
                   fmt::format("sky.file='{}/sky/rustig_koppie_puresky_1k.hdr'", std::getenv("SPINDRIFT_TEST_DATA"))}));
  EXPECT_NEAR(world.sky.hdri->sun_elevation, 28, 1);
}

}  // namespace
}  // namespace spindrift
