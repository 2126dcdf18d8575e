#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <string>
#include <tuple>
#include <vector>

#include "host/base/angles.h"
#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene_objects.h"
#include "host/simulation/prober.h"
#include "host/simulation/surface_query.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

const Keys kFlatWater{"wind.speed=0", "waves.local.height=0"};

std::string runner(double speed) {
  return fmt::format(
      "objects.a={{mesh='box',scale=[3,1,10],position=[{{time=0,value=[0,0,0]}},{{time=1,value=[{},0,0]}}]}}", speed);
}

TEST(Wake, HasKelvinsAngleAndWavelengthFromTheFirstFrameAndLeavesTheWaterAheadStill) {
  const double speed = 0.45 * std::sqrt(9.81 * 10);
  ProbedSea sea(scene_with("open-sea", kFlatWater + Keys{runner(speed)}));
  std::vector<Vec2d> track(700);
  for (int i = 0; i < 700; ++i) track[i] = {-20 - 0.1 * i, 0};
  const std::vector<WaterSample> behind = sea.at(0, track);
  std::vector<double> crossings;
  for (int i = 1; i < 700; ++i) {
    if (behind[i - 1].displacement.y < 0 && behind[i].displacement.y >= 0) crossings.push_back(0.1 * i);
  }
  ASSERT_GE(crossings.size(), 4U);
  const double wavelength = (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1);
  EXPECT_NEAR(wavelength / (kTurn * square(speed) / 9.81), 1, 0.05);

  const auto deviation = [&](double degrees_from_stern) {
    std::vector<Vec2d> ray(200);
    for (int i = 0; i < 200; ++i) ray[i] = toward_bearing(270 + degrees_from_stern) * (30 + 0.25 * i);
    double sum = 0;
    for (const WaterSample& water : sea.prober.sample(ray)) sum += square(water.displacement.y) / 200;
    return std::sqrt(sum);
  };
  Vec2d strongest{};
  for (int step = 0; step < 180; ++step)
    strongest = deviation(0.5 * step) > strongest.y ? Vec2d{0.5 * step, deviation(0.5 * step)} : strongest;
  fmt::print("wavelength {:+.2f}%, arms at {} degrees and {:.3f} m, {:.2f}% of that ahead\n",
             100 * (wavelength * 9.81 / (kTurn * square(speed)) - 1), strongest.x, strongest.y,
             100 * deviation(180) / strongest.y);
  EXPECT_THAT(strongest.x, AllOf(testing::Gt(15), testing::Lt(20)));
  EXPECT_GT(strongest.y, 0.03);
  for (const double angle : {90, 135, 180}) EXPECT_LT(deviation(angle), 0.03 * strongest.y) << angle;
}

TEST(Wake, FollowsABendWithItsFoamAndMovesAtItsProbedVelocity) {
  ProbedSea sea(scene_with("boat", kFlatWater));
  const SceneObject& boat = sea.world.scene.objects[0];
  const Vec2d was = horizontal(boat.rest_pose({1, -4}).position);
  const auto foam_near = [&](const Vec2d& place) {
    double sum = 0;
    for (const WaterSample& water : sea.at(0, scattered_points(400, 3, place - Vec2d{1.5, 1.5})))
      sum += water.foam / 400;
    return sum;
  };
  EXPECT_GT(foam_near(was), 0.05);
  EXPECT_LT(foam_near(toward_bearing(boat.rest_pose({}).heading) * -45.0), 0.005);

  const std::vector<Vec2d> points = scattered_points(300, 40, was - Vec2d{20, 20});
  const auto [before, now, after] = std::tuple(sea.at(-0.03, points), sea.at(0, points), sea.at(0.03, points));
  Vec2d squares{};
  for (int i = 0; i < 300; ++i)
    squares = squares + Vec2d{square((after[i].displacement.y - before[i].displacement.y) / 0.06 - now[i].velocity.y),
                              square(now[i].velocity.y)};
  EXPECT_LT(std::sqrt(squares.x / squares.y), 0.15);
}

// The solution of Cauchy and Poisson, by quadrature.
TEST(Ripple, DispersesAsTheClosedFormSaysAndIsNothingBeforeItsTime) {
  ProbedSea sea(
      scene_with("open-sea", kFlatWater + Keys{"ripples.a={position=[1000,7],time=2,radius=0.5,height=0.2}"}));
  std::vector<Vec2d> points(80);
  for (int i = 0; i < 80; ++i) points[i] = Vec2d{1000, 7} + toward_bearing(30) * (0.2 * i);
  for (const WaterSample& water : sea.at(1.99, points)) EXPECT_EQ(water.displacement.y, 0);
  for (const double age : {0, 2, 6, 10}) {
    const std::vector<WaterSample> water = sea.at(2 + age, points);
    Vec2d squares{};
    for (int i = 0; i < 80; ++i) {
      double expected = 0;
      for (int step = 0; step < 800; ++step) {
        const double k = 0.02 * (step + 0.5);
        const double turned = std::sqrt(9.81 * k) * age;
        expected += 0.2 * 0.125 * square(k / 4) * std::exp(-square(k / 4) - 0.004 * turned) * std::cos(turned) *
                    j0(k * 0.2 * i) * k * 0.02;
      }
      squares = squares + Vec2d{square(water[i].displacement.y - expected), square(expected)};
    }
    fmt::print("after {} s: {:.1f}% RMS\n", age, 100 * std::sqrt(squares.x / squares.y));
    EXPECT_LT(std::sqrt(squares.x / squares.y), 0.08);
  }
}

TEST(Ripple, RocksAFloatAndLoops) {
  const World world(
      small_scene("open-sea", kFlatWater + Keys{"ripples.a={position=[0,0],radius=1,height=0.5}", "time.loop=8",
                                                "objects.a={mesh='sphere',scale=0.1,position=[4,0,0]}"}));
  const double height = ProbedSea(world.scene).at(3, {{4, 0}})[0].displacement.y;
  EXPECT_GT(std::abs(height), 0.01);
  for (const double time : {3, 11, -5}) EXPECT_NEAR(SurfaceQuery(world).poses({1, time})[0].origin.y, height, 0.003);
}

TEST(Wake, ALateFrameAloneIsAsInARun) {
  const World world(small_scene("boat"));
  PassRenderer renderer(world, open_cpu_device());
  for (const int frame : {1, 498, 499}) draw(renderer, whole_frame(world.scene, frame));
  EXPECT_TRUE(draw(renderer, whole_frame(world.scene, 500)) == draw(world.scene, ViewMode::kBeauty, 500));
}

}  // namespace
}  // namespace spindrift
