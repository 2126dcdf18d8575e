#include "host/scene/weather_tracks.h"

#include <gtest/gtest.h>

#include <numbers>

#include "host/scene/track.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

TEST(WindTracks, CarryThingsByTheIntegralOfTheWind) {
  const WindTrack ramp({Track::Clock::kTime, {{2, 4}, {12, 24}}}, Track(90));
  // From the east: 8 m before the ramp, 140 m in it, and 72 m after.
  EXPECT_NEAR(15 * ramp.mean_velocity(0, 15).x, -220, 1e-9);
  EXPECT_NEAR(ramp.mean_velocity(-3, 0).x, -4, 1e-9);
  EXPECT_NEAR(ramp.mean_velocity(7, 7).x, -14, 1e-9);

  // Half a circle, from north through east, is as long as its diameter.
  const Vec2d turning = WindTrack(Track(10), {Track::Clock::kTime, {{0, 0}, {6, 180}}}).mean_velocity(0, 6);
  EXPECT_NEAR(turning.x, -20 / std::numbers::pi, 1e-4);
  EXPECT_NEAR(turning.y, 0, 1e-4);
}

}  // namespace
}  // namespace spindrift
