#include "host/world/daylight.h"

#include <gtest/gtest.h>

#include <cmath>

#include "host/base/angles.h"
#include "host/world/world.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Daylight, NoonHasABlueSkyAndSunsetARedSun) {
  const World world(small_scene("open-sea"));
  const Daylight noon = integrate_daylight(world.sky, 60, 0);
  const Daylight sunset = integrate_daylight(world.sky, 1, 0);
  EXPECT_GT(noon.sky_irradiance.z, 1.5 * noon.sky_irradiance.x);
  EXPECT_GT(sunset.sun_irradiance.x, 10 * sunset.sun_irradiance.z);
  // Clear air sends most of the sun's light down, and makes none.
  EXPECT_GT(noon.irradiance().y, 0.85 * std::sin(radians(60)));
  EXPECT_LT(noon.irradiance().y, std::sin(radians(60)));
}

}  // namespace
}  // namespace spindrift
