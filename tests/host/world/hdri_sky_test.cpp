#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "host/base/angles.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"
#include "support/hdr_skies.h"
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

TEST_F(HdrSkies, APhotographedSunStandsWhereItsMakersSay) {
  if (std::getenv("SPINDRIFT_TEST_DATA") == nullptr) GTEST_SKIP() << "SPINDRIFT_TEST_DATA is not set";
  const World world(small_scene(
      "open-sea", {"sky.type=hdri",
                   fmt::format("sky.file='{}/sky/rustig_koppie_puresky_1k.hdr'", std::getenv("SPINDRIFT_TEST_DATA"))}));
  EXPECT_NEAR(world.sky.hdri->sun_elevation, 28, 1);
}

}  // namespace
}  // namespace spindrift
