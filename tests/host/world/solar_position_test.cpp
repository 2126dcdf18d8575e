#include "host/world/solar_position.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "host/world/world.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// The expected angles are those of NREL's algorithm (Reda and Andreas 2004), from pvlib 0.16, without refraction.
TEST(SolarPosition, IsThatOfAPublishedAlgorithm) {
  struct Case {
    const char *at, *place;
    SunPosition expected;
  };
  double worst = 0;
  for (const auto& [at, place, expected] :
       {Case{"2026-06-21T18:00:00Z", "[28.9,-78.5]", {78.6996, 243.6398}},
        Case{"2003-10-17T12:30:30-07:00", "[39.742476,-105.1786]", {39.8720, 194.3402}},
        Case{"1969-01-05T06:15:00+11:00", "[-33.86,151.21]", {3.6872, 114.9633}},
        Case{"2049-12-21T23:40:00Z", "[-77.85,166.67]", {34.9192, 20.1656}},
        Case{"1912-04-15T02:20:00-03:00", "[41.73,-49.95]", {-31.7173, 35.4239}},
        Case{"2031-03-20T15:45:00+05:30", "[6.9,79.85]", {8.1993, 268.8762}}}) {
    // The last is reached by two hours of the scene's own time.
    const World world(small_scene("classic", {fmt::format("sun={{at={},place={}}}", at, place)}));
    const SunPosition found = world.sun({1, expected.azimuth > 268 ? 7200.0 : 0.0});
    worst =
        std::max({worst, std::abs(found.elevation - expected.elevation), std::abs(found.azimuth - expected.azimuth)});
  }
  fmt::print("within {:.4f} degrees\n", worst);
  EXPECT_LT(worst, 0.1);
}

}  // namespace
}  // namespace spindrift
