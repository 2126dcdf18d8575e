#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <vector>

#include "host/scene/scene.h"
#include "host/sea/sea_state.h"
#include "host/simulation/prober.h"
#include "host/simulation/surface_query.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// 4.5 m high, with waves 100 m long.
const Keys kSteepSea{"wind.speed=15", "waves.local={height=4.5,period=8}"};

Keys hero(double crest, bool breaks) {
  return {fmt::format("waves.hero={{type='focused',position=[30,-80],time=5,crest={},breaks={}}}", crest, breaks)};
}

std::vector<Vec2d> round_hero(int count, double side) {
  return scattered_points(count, side, Vec2d{30, -80} - Vec2d{side, side} * 0.5);
}

TEST(HeroWaves, PeakAtTheirCrestInAnySeaAndOnAnySeed) {
  struct Case {
    Keys sea;
    double crest, wavelength;
  };
  double worst = 0;
  for (const auto& [keys, crest, wavelength] :
       {Case{kSteepSea, 6, 100}, Case{{"wind.speed=4", "waves.local={type='swell',height=3,period=13}"}, 4, 264},
        Case{{"wind.speed=[{time=0,value=12},{time=9,value=22}]", "waves.b={type='swell',from=80,height=3}",
              "seabed.depth=40"},
             8,
             160}}) {
    for (int seed = 1; seed <= 6; ++seed) {
      ProbedSea sea(scene_with(
          "open-sea", keys + hero(crest, seed % 2 == 0) + Keys{fmt::format("sea={{seed={},resolution=128}}", seed)}));
      double top = 0;
      for (const WaterSample& sample : sea.at(5, round_hero(8000, 0.3 * wavelength)))
        top = std::max<double>(top, sample.displacement.y);
      const double there = sea.at(5, {{30, -80}})[0].displacement.y;
      worst = std::max({worst, std::abs(there / crest - 1), top / crest - 1});
    }
  }
  fmt::print("within {:.1f}%\n", 100 * worst);
  EXPECT_LT(worst, 0.03);
}

TEST(HeroWaves, RiseOutOfTheSeaOnceAndInNoOtherTile) {
  const Keys repeating = kSteepSea + Keys{"sea.repeat=true", "sea.tiles=[800,100,10]"};
  ProbedSea with(small_scene("open-sea", repeating + hero(7, true)));
  ProbedSea without(small_scene("open-sea", repeating));
  const auto difference = [&](double time, const std::vector<Vec2d>& points) {
    const std::vector<WaterSample> a = with.at(time, points, Prober::Points::kRest);
    const std::vector<WaterSample> b = without.at(time, points, Prober::Points::kRest);
    float most = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
      most = std::max(most, std::abs(a[i].displacement.y - b[i].displacement.y));
    return most;
  };
  const std::vector<Vec2d> near = round_hero(4000, 400);
  for (const double periods : {-30, 30}) EXPECT_LT(difference(5 + 8 * periods, near), 0.05 * 4.5);
  EXPECT_GT(difference(5, near), 4);
  EXPECT_LT(difference(5 - 16, near), 0.7 * difference(5, near));
  EXPECT_EQ(difference(5, scattered_points(4000, 400, {630, -280})), 0);
}

TEST(HeroWaves, HaveTheNormalsAndVelocitiesOfTheirShape) {
  // The sea's own waves are far lower, so these are the hero's.
  ProbedSea sea(small_scene(
      "open-sea", Keys{"wind.speed=0", "waves.local={type='swell',spread=30,height=0.02,period=8}"} + hero(6, true)));
  constexpr double kStep = 0.02;
  for (const Vec2d& rest : round_hero(12, 50)) {
    const auto moved = [&](double seconds, double x, double z) {
      const Vec2d from = rest + Vec2d{x, z};
      return Vec3d{from.x, 0, from.y} + sea.at(4.5 + seconds, {from}, Prober::Points::kRest)[0].displacement;
    };
    const WaterSample found = sea.at(4.5, {rest}, Prober::Points::kRest)[0];
    const Vec3d velocity = (moved(kStep, 0, 0) - moved(-kStep, 0, 0)) * (0.5 / kStep) - found.velocity;
    EXPECT_LT(std::sqrt(dot(velocity, velocity)), 0.05);
    const Vec3d normal = cross(moved(0, 0, 0.1) - moved(0, 0, -0.1), moved(0, 0.1, 0) - moved(0, -0.1, 0));
    EXPECT_GT(dot(normal, found.normal) / std::sqrt(dot(normal, normal)), 0.999);
  }
}

TEST(HeroWaves, BreakOnlyIfToldAndLeaveFoamThatFades) {
  const auto cover = [](bool breaks, double time) {
    ProbedSea sea(small_scene("open-sea", Keys{"wind.speed=2", "waves.local={height=4.5,period=8}"} + hero(7, breaks)));
    double sum = 0;
    for (const WaterSample& sample : sea.at(time, round_hero(4000, 100))) sum += sample.foam / 4000;
    return sum;
  };
  EXPECT_EQ(cover(false, 7), 0);
  EXPECT_EQ(cover(true, 3), 0);
  EXPECT_GT(cover(true, 5), 0.005);
  EXPECT_GT(cover(true, 8), 3 * cover(true, 25));
  EXPECT_EQ(cover(true, 45), 0);
}

TEST(HeroWaves, LiftHullsOfEitherMotion) {
  for (const char* motion : {"surface", "dynamic"}) {
    const World world(small_scene(
        "open-sea", Keys{"waves.local={type='swell',height=0.5,period=10}", "sea.choppiness=0"} + hero(5, false) +
                        Keys{fmt::format("objects.a={{mesh='boat',position=[30,0,-80],motion='{}'}}", motion)}));
    EXPECT_NEAR(SurfaceQuery(world).poses(world.scene.instant(151))[0].origin.y, 5, 0.4) << motion;
  }
}

TEST(HeroWaves, PastWhatWaterCanStandGetAWarningOrARefusal) {
  const auto warnings = [](double crest) {
    return sea_state(scene_with("open-sea", kSteepSea + hero(crest, false))).warnings;
  };
  EXPECT_THAT(warnings(9.5), IsEmpty());
  EXPECT_THAT(warnings(10.5), ElementsAre(HasSubstr("waves.hero is steeper than water can stand")));
  const auto refused = [](const Keys& keys) { return refusal([&] { World(small_scene("open-sea", keys)); }); };
  EXPECT_THAT(refused(kSteepSea + hero(9, false) + Keys{"sea.depth=10"}), HasSubstr("can't bear more than 8 m"));
  EXPECT_THAT(refused(kSteepSea + hero(3, false) + Keys{"seabed.beach.slope=0.03"}), HasSubstr("2.4 m deep"));
  EXPECT_THAT(refused(kSteepSea + hero(30, false)), HasSubstr("past the limit of 25 m"));
  EXPECT_THAT(refused(hero(3, false) + Keys{"wind.speed=0"}), HasSubstr("there is none at 5 s"));
}

}  // namespace
}  // namespace spindrift
