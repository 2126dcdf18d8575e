#include "host/objects/floating.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "host/base/angles.h"
#include "host/scene/track.h"
#include "host/simulation/surface_query.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Floating, ASmallFloatFollowsTheProbeInAnEightMetreSea) {
  const World world(scene_with("open-sea", {"waves.local={height=8,period=12}", "wind.speed=18",
                                            "objects.float={mesh='sphere',scale=0.1,position=[5e5,0,-70]}"}));
  ProbedSea sea(world.scene);
  SurfaceQuery surface(world);
  Vec3d most{};
  for (int frame = 1; frame < 900; frame += 30) {
    const Instant instant = world.scene.instant(frame);
    const Vec3d origin = surface.poses(instant)[0].origin;
    const WaterSample water = sea.at(instant.time, {horizontal(origin)})[0];
    most = {std::max(most.x, std::abs(origin.y - water.displacement.y)), std::max(most.y, std::abs(origin.y)),
            std::max(most.z, std::abs(origin.z + 70))};
  }
  fmt::print("at most {:.4f} m from the probe\n", most.x);
  EXPECT_LT(most.x, 0.02);
  EXPECT_GT(most.y, 2);
  EXPECT_GT(most.z, 2);
}

TEST(Floating, AShipIgnoresChopThatTossesADinghy) {
  const World world(
      small_scene("open-sea", {"waves.local={height=0.25,period=2}", "sea.resolution=128",
                               "objects.a={mesh='box',scale=[0.4,0.2,1]}", "objects.b={mesh='box',scale=[16,8,100]}"}));
  SurfaceQuery surface(world);
  std::array<Vec2d, 2> squares{};  // of heave, and of tilt
  for (int frame = 1; frame < 300; frame += 7) {
    const std::vector<ObjectPose> poses = surface.poses(world.scene.instant(frame));
    for (int i = 0; i < 2; ++i)
      squares[i] = squares[i] + Vec2d{square(poses[i].origin.y), poses[i].rotation.v.length2()};
  }
  const Vec2d ratio{std::sqrt(squares[1].x / squares[0].x), std::sqrt(squares[1].y / squares[0].y)};
  fmt::print("heave {:.4f} and tilt {:.5f} of the dinghy's\n", ratio.x, ratio.y);
  EXPECT_LT(ratio.x, 0.1);
  EXPECT_LT(ratio.y, 0.1);
}

TEST(Floating, AHullTiltsWithALongWaveAtItsDraftAndItsBowFollowsThePath) {
  const World world(small_scene(
      "open-sea",
      {"waves.local={type='gerstner',amplitude=1,wavelength=100,steepness=0,from=270}",
       "objects.a={mesh='box',draft=0.2,wake=false,position=[{time=1,value=[3,0,0]},{time=2,value=[6,0,0]}]}"}));
  const ObjectPose pose = SurfaceQuery(world).poses({1, 0})[0];
  const Imath::V3d bow = pose.rotation.rotateVector({0, 0, -1});
  EXPECT_NEAR(bow.x, 1, 0.01);
  EXPECT_NEAR(pose.origin.y, 0.3, 0.01);
  // The wave's slope, and the trim of a boat past its hull speed.
  EXPECT_NEAR(degrees(std::asin(bow.y)), degrees(std::atan(kTurn / 100)) + 1.5, 0.1);
  EXPECT_NEAR(SurfaceQuery(world).poses({1, -10})[0].origin.x, -30, 0.1);
}

}  // namespace
}  // namespace spindrift
