#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/scene/scene.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"
#include "support/shores.h"

namespace spindrift {
namespace {

TEST_F(Shore, SurfIsWhiteRunsUpTheSandAndMovesAtItsProbedVelocity) {
  ProbedSea sea(shore(kBeach, regular(2, 0)));
  int wet = 0;
  Vec2d foam{};
  for (int i = 0; i < 40; ++i) {
    const std::vector<WaterSample> water = sea.at(0.25 * i, {{0, 4}, {0, 30}, {0, -300}});
    wet += water[0].is_dry ? 0 : 1;
    EXPECT_TRUE(water[1].is_dry);
    foam.y += water[2].foam / 40;
    for (const Vec2d& along : scattered_points(20, 500)) foam.x += sea.at(0.25 * i, {{along.x, -50}})[0].foam / 800;
    const auto particle = [&](double later) { return sea.at(0.25 * i + later, {{0, -90}}, Prober::Points::kRest)[0]; };
    const Vec3f miss = (particle(0.05).displacement - particle(-0.05).displacement) * 10.0f - particle(0).velocity;
    EXPECT_LT(dot(miss, miss), square(0.03));
  }
  EXPECT_THAT(wet, AllOf(testing::Gt(5), testing::Lt(30)));
  EXPECT_GT(foam.x, 0.25);
  EXPECT_LT(foam.y, 0.001);
  EXPECT_THAT(run({"probe", "beach", "-f", "1", "--at", "0,50"}).out, testing::EndsWith(",0,50,,,,,,,,\n"));
}

TEST_F(Shore, WhereTheBottomIsDeepTheSeaIsAsWithNone) {
  const Keys swell{"waves.long.type=gerstner", "waves.swell.type=swell"};
  const SceneDescription open = small_scene("open-sea", swell);
  const std::vector<Vec2d> points = scattered_points(200, 500);
  const std::vector<WaterSample> expected = ProbedSea(open).at(7, points);
  for (const char* bed : {"seabed.depth=50000", "seabed.beach={shore=[0,30000]}", "seabed.island={center=[0,30000]}"}) {
    const SceneDescription scene = small_scene("open-sea", swell + Keys{bed});
    const std::vector<WaterSample> got = ProbedSea(scene).at(7, points);
    for (std::size_t i = 0; i < points.size(); ++i)
      ASSERT_NEAR(got[i].displacement.y, expected[i].displacement.y, 1e-5) << bed;
    EXPECT_GT(measure_difference(draw(scene), draw(open)).psnr, 70) << bed;
  }
}

TEST_F(Shore, ALoopHoldsOnABeach) {
  const SceneDescription scene = small_scene("beach", {"time.loop=24"});
  EXPECT_TRUE(draw(scene, ViewMode::kBeauty, 5) == draw(scene, ViewMode::kBeauty, 5 + 24 * 30));
}

}  // namespace
}  // namespace spindrift
