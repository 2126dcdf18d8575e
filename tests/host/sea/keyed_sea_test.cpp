#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/sea/spectrum.h"
#include "host/simulation/surface_query.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

const Keys kBuildingWind{"wind.speed=[{time=0,value=3},{time=10,value=12},{time=20,value=25}]",
                         "wind.from=[{time=0,value=10},{time=10,value=100},{time=20,value=190}]"};

// The most by which one change exceeds the one before or after it.
double worst_jump(const std::vector<double>& changes) {
  double worst = 0;
  for (std::size_t i = 1; i < changes.size(); ++i)
    worst = std::max({worst, changes[i] / changes[i - 1], changes[i - 1] / changes[i]});
  return worst;
}

struct SeaFigures {
  double height = 0, foam = 0;
};

SeaFigures figures_of(ProbedSea& sea, double time) {
  const std::vector<WaterSample> samples = sea.at(time, scattered_points(40'000, 9000));
  const auto count = static_cast<double>(samples.size());
  SeaFigures figures;
  for (const WaterSample& sample : samples)
    figures = {figures.height + 16 * square(sample.displacement.y) / count, figures.foam + sample.foam / count};
  return {std::sqrt(figures.height), figures.foam};
}

TEST(KeyedSeas, GrowAndTurnWithNoJumpInHeightOrPicture) {
  ProbedSea sea(
      small_scene("open-sea", kBuildingWind + Keys{"camera.position=[0,16,0]", "sun.azimuth=70", "sea.resolution=32"}));
  PassRenderer renderer(sea.world, open_cpu_device());
  const std::vector<Vec2d> points = scattered_points(3000, 3000);
  std::vector<WaterSample> water;
  Image picture;
  std::vector<double> of_height;
  std::vector<double> of_picture;
  for (int frame = -2; frame <= 605; ++frame) {
    const std::vector<WaterSample> last_water =
        std::exchange(water, sea.at(sea.world.scene.instant(frame).time, points));
    const Image last_picture = std::exchange(picture, draw(renderer, whole_frame(sea.world.scene, frame)));
    if (last_water.empty()) continue;
    of_height.emplace_back();
    of_picture.emplace_back();
    for (std::size_t i = 0; i < water.size(); ++i)
      of_height.back() += std::abs(water[i].displacement.y - last_water[i].displacement.y);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i)
      of_picture.back() += std::abs(picture.pixels[i] - last_picture.pixels[i]);
  }
  fmt::print("height {:.3f}, picture {:.3f}\n", worst_jump(of_height), worst_jump(of_picture));
  EXPECT_LT(worst_jump(of_height), 1.15);
  EXPECT_LT(worst_jump(of_picture), 1.15);
}

TEST(KeyedSeas, HaveTheHeightAndFoamOfTheSteadySeaAtKeyframesAndBetween) {
  const Keys resolution{"sea.resolution=128"};
  ProbedSea keyed(scene_with("open-sea", resolution + kBuildingWind));
  for (const double time : {0.0, 6.35, 10.0, 15.65, 20.0}) {
    const SceneDescription::Wind wind = keyed.world.scene.at(time).wind;
    ProbedSea steady(
        scene_with("open-sea", resolution + Keys{fmt::format("wind={{speed={},from={}}}", wind.speed, wind.from)}));
    const SeaFigures found = figures_of(keyed, time);
    const SeaFigures expected = figures_of(steady, time);
    fmt::print("{:.1f} m/s: {:.3f} m of {:.3f}, foam {:.4f} of {:.4f}\n", wind.speed, found.height, expected.height,
               found.foam, expected.foam);
    EXPECT_NEAR(found.height, expected.height, 0.05 * expected.height);
    EXPECT_NEAR(found.foam, expected.foam, 0.25 * expected.foam);
  }
}

TEST(KeyedSeas, FollowAKeyedHeightPeriodAndFoam) {
  ProbedSea sea(small_scene(
      "open-sea",
      {"waves.local={height=[{time=0,value=0},{time=10,value=4}],period=[{time=0,value=5},{time=10,value=10}]}",
       "wind.speed=15", "sea.resolution=128", "foam.amount=[{time=10,value=1},{time=11,value=3}]"}));
  EXPECT_EQ(figures_of(sea, -1).height, 0);
  EXPECT_NEAR(figures_of(sea, 4.3).height, 1.72, 0.06);
  EXPECT_NEAR(figures_of(sea, 40).foam / figures_of(sea, 10).foam, 3, 0.4);
}

TEST(KeyedSeas, KeepTheHeightOfANarrowSwellAsItTurns) {
  ProbedSea sea(small_scene("open-sea", {"wind.from=[{time=0,value=350},{time=10,value=14}]", "sea.resolution=128",
                                         "waves.local={type='swell',height=2,period=6,spread=4}"}));
  for (const double time : {2.5, 3.3, 5.0, 7.5}) EXPECT_NEAR(figures_of(sea, time).height, 2, 0.1) << time;
  EXPECT_NEAR(sea.world.scene.at(10).wind.from, 14, 1e-9);
}

TEST(KeyedSeas, OfAGivenHeightKeepTheirLengthAsTheWindDies) {
  const SceneDescription scene =
      small_scene("open-sea", {"wind.speed=[{time=0,value=4},{time=10,value=0}]", "waves.local={height=2}"});
  for (const double time : {5, 9, 10}) EXPECT_EQ(peak_wavelength(scene.at(time)), peak_wavelength(scene.at(0))) << time;
}

TEST(KeyedSeas, WhileTheyHoldGiveTheConstantsPicture) {
  const Keys tiles{"sea.tiles=[5573,1013,187.3,33.1,5.7]", "sky.clouds=0.3"};
  const Image steady = draw(small_scene("open-sea", tiles + Keys{"wind.speed=16"}));
  EXPECT_TRUE(draw(small_scene("open-sea", tiles + Keys{"wind.speed=[{time=0,value=16},{time=9,value=16}]"})) ==
              steady);
  const Image held = draw(small_scene("open-sea", tiles + Keys{"wind.speed=[{time=5,value=16},{time=9,value=20}]"}));
  EXPECT_GT(measure_difference(held, steady).share_within_two, 0.995);
}

TEST(KeyedSeas, BearAStepFromCalmToAHurricane) {
  const SceneDescription scene = small_scene(
      "boat", {"unset=['waves']", "wind.speed=[{time=1,value=0},{time=1.000001,value=60}]", "sea.resolution=32"});
  for (const int frame : {31, 32, 60}) {
    for (const float light : Light(scene, frame).planes) ASSERT_TRUE(std::isfinite(light)) << frame;
  }
  ProbedSea sea(scene);
  EXPECT_EQ(figures_of(sea, 0.9).height, 0);
  EXPECT_GT(figures_of(sea, 1.1).height, 10);
}

TEST(KeyedSeas, CarryADynamicFloatAsTheyAreDrawn) {
  ProbedSea sea(small_scene("open-sea", kBuildingWind + Keys{"sea={choppiness=0,resolution=512}",
                                                             "objects.a={mesh='sphere',scale=0.02,position=[5,0,-7],"
                                                             "motion='dynamic',periods=[0.05,0.05,0.05],draft=0.01}"}));
  SurfaceQuery surface(sea.world);
  for (const int frame : {200, 355, 515}) {
    const Instant instant = sea.world.scene.instant(frame);
    EXPECT_NEAR(surface.poses(instant)[0].origin.y, sea.at(instant.time, {{5, -7}})[0].displacement.y,
                0.03 + 0.004 * instant.time);
  }
}

TEST(KeyedSeas, BringTheirOwnSurf) {
  const Keys beach{"wind.speed=2", "seabed.beach={shore=[0,0],facing=0,slope=0.03}", "sea.resolution=128"};
  // The significant height along a line 6 m deep, and the foam in the surf zone.
  const auto surf_of = [](ProbedSea& sea, double time) {
    std::vector<Vec2d> points;
    for (int i = 0; i < 3000; ++i) points.insert(points.end(), {{7.3 * i, -200}, {7.3 * i, -10.0 - i % 100}});
    const std::vector<WaterSample> samples = sea.at(time, points);
    SeaFigures figures;
    for (std::size_t i = 0; i < samples.size(); i += 2)
      figures = {figures.height + 16 * square(samples[i].displacement.y) / 3000,
                 figures.foam + samples[i + 1].foam / 3000};
    return SeaFigures{std::sqrt(figures.height), figures.foam};
  };
  ProbedSea keyed(
      scene_with("open-sea", beach + Keys{"waves.local={type='swell',spread=20,height=[{time=0,value=0.4},{time=60,"
                                          "value=2}],period=[{time=0,value=7},{time=60,value=12}]}"}));
  for (const double time : {0.0, 30.0, 60.0}) {
    ProbedSea steady(
        scene_with("open-sea", beach + Keys{fmt::format("waves.local={{type='swell',spread=20,height={},period={}}}",
                                                        0.4 + 1.6 * time / 60, 7 + time / 12)}));
    const SeaFigures found = surf_of(keyed, time);
    const SeaFigures expected = surf_of(steady, time);
    fmt::print("{:.3f} m of {:.3f}, foam {:.4f} of {:.4f}\n", found.height, expected.height, found.foam, expected.foam);
    EXPECT_NEAR(found.height, expected.height, 0.1 * expected.height);
    EXPECT_NEAR(found.foam, expected.foam, 0.3 * expected.foam);
  }
}

}  // namespace
}  // namespace spindrift
