#include "host/world/daylight.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "host/base/angles.h"
#include "host/io/image.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/math/lanes.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Daylight, NoonHasABlueSkyAndSunsetARedSun) {
  const World world(small_scene("open-sea"));
  const Daylight noon = integrate_daylight(world.sky, {60}, 0);
  const Daylight sunset = integrate_daylight(world.sky, {1}, 0);
  EXPECT_GT(noon.sky_irradiance.z, 1.5 * noon.sky_irradiance.x);
  EXPECT_GT(sunset.sun_irradiance.x, 10 * sunset.sun_irradiance.z);
  // Clear air sends most of the sun's light down, and makes none.
  EXPECT_GT(noon.irradiance().y, 0.85 * std::sin(radians(60)));
  EXPECT_LT(noon.irradiance().y, std::sin(radians(60)));
}

TEST(Metering, FollowsTheViewOrOnlyTheSceneOrNothing) {
  // The level of a picture's middle over its radiance.
  const auto exposure = [](const std::string& metering, int heading, int elevation) {
    const SceneDescription scene = small_scene(
        "open-sea",
        {"wind.speed=0", fmt::format("render={{metering='{}',tonemap='none',exposure=-1}}", metering),
         fmt::format("camera={{pitch=20,heading={}}}", heading), fmt::format("sun.elevation={}", elevation)});
    return srgb_to_linear(to_float(pixel_at(draw(scene), 80, 45).y) / 255) / Light(scene).at(80, 45).y;
  };
  EXPECT_GT(exposure("view", 180, 8), 2 * exposure("view", 20, 8));
  EXPECT_NEAR(exposure("scene", 180, 8) / exposure("scene", 20, 8), 1, 0.04);
  EXPECT_GT(exposure("scene", 180, 3), 1.5 * exposure("scene", 180, 60));
  EXPECT_NEAR(exposure("off", 180, 3) / exposure("off", 20, 60), 1, 0.06);
}

}  // namespace
}  // namespace spindrift
