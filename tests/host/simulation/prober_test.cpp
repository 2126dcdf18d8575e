#include "host/simulation/prober.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <vector>

#include "kernels/math/vector.h"
#include "support/masks.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Probe, AgreesWithTheDrawnSurfaceOfAnEightMetreSea) {
  const Keys sea{"waves.local={height=8,period=12}", "waves.long={type='gerstner',wavelength=70}"};
  for (const Vec2d& centre : {Vec2d{0, 0}, Vec2d{1023, -77}, Vec2d{-9e6, 9.9e6}})
    EXPECT_LT(gap_to_drawn_surface(centre, sea), 0.01);
}

TEST(Probe, VelocityIsThatOfTheWaterItself) {
  ProbedSea sea(scene_with("open-sea", {"sea.depth=15", "time.loop=40", "waves.fan.type=gerstner-fan"}));
  const std::vector<Vec2d> rest = scattered_points(500, 300);
  const auto before = sea.at(7 - 0.01, rest, Prober::Points::kRest);
  const auto now = sea.at(7, rest, Prober::Points::kRest);
  const auto after = sea.at(7 + 0.01, rest, Prober::Points::kRest);
  for (std::size_t i = 0; i < rest.size(); ++i) {
    const Vec3f miss = (after[i].displacement - before[i].displacement) * 50.0f - now[i].velocity;
    ASSERT_LT(std::sqrt(dot(miss, miss)), 0.03);  // m/s, of about 2: the maps' steps, divided by 0.02 s
  }
}

}  // namespace
}  // namespace spindrift
