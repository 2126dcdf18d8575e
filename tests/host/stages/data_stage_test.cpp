#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "host/io/image.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/exr_file.h"
#include "support/plates.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Plates, DepthAndPositionAgreeWithProbeAndWithTheCameraInTheHeader) {
  const Vec3d eye{500, 12, -300};
  for (const char* more :
       {"camera.shift=[0.1,-0.05]", "render={samples=3,shutter=1}", "camera={projection='orthographic',extent=60}"}) {
    const Keys keys{"camera.position=[500,12,-300]",
                    "camera.heading=40",
                    "camera.pitch=-25",
                    "camera.roll=10",
                    "render.triangle_size=0.5",
                    "sea.resolution=64",
                    "sea.tiles=[300,47]",
                    "sea.choppiness=0.5",
                    more};
    render(keys, {"-o", "a.exr", "--aov", "position,normal,id"});
    const ExrFile file("a.exr");
    ProbedSea sea(scene_with("open-sea", keys));
    for (int i = 0; i < 200; ++i) {
      const int x = i * 37 % 320;
      const int y = 90 + i * 11 % 90;
      const Vec3d place = layer(file, "position", x, y);
      const Vec3d miss = seen_at(file, place) - Vec3d{x + 0.5, y + 0.5, file.at("Z", x, y)};
      ASSERT_LT(dot(miss, miss), square(0.02)) << more;
      const WaterSample water = sea.at(0, {horizontal(place)})[0];
      ASSERT_NEAR(place.y + drop(place, eye), water.displacement.y, 0.01) << more;
      ASSERT_GT(dot(layer(file, "normal", x, y), water.normal), 0.99) << more;
      ASSERT_EQ(file.at("id.Y", x, y), 1);
    }
  }
}

TEST_F(Plates, FarPositionsLieOnTheCurvedEarth) {
  render({"waves.local.height=0", "camera.position=[0,200,0]", "camera.fov=10", "camera.pitch=-2"},
         {"-o", "a.exr", "--aov", "position"});
  const Vec3d place = layer(ExrFile("a.exr"), "position", 160, 45);
  EXPECT_LT(place.y, -20);
  EXPECT_NEAR(place.y, -drop(place, {}), 0.05);
}

TEST_F(Plates, MotionLeadsToWhereTheSameWaterIsInTheNextFrame) {
  const Keys keys{"camera.position=[{frame=1,value=[0,9,0]},{frame=2,value=[0.7,9.1,-0.8]}]",
                  "camera.pitch=-20",
                  "camera.heading=[{frame=1,value=0},{frame=2,value=1}]",
                  "output.fps=4",
                  "sea.resolution=64",
                  "sea.tiles=[300,47]",
                  "render.triangle_size=1"};
  render(keys, {"-f", "1-2", "-o", "a.#.exr", "--aov", "motion,position"});
  const ExrFile now("a.1.exr");
  const ExrFile next("a.2.exr");
  ProbedSea sea(scene_with("open-sea", keys));
  double own_motion = 0;
  double worst = 0;
  for (int i = 0; i < 200; ++i) {
    const int x = i * 37 % 320;
    const int y = 40 + i * 11 % 140;
    const Vec3d place = layer(now, "position", x, y);
    const Vec2d rest = horizontal(place - sea.at(0, {horizontal(place)})[0].displacement);
    const Vec3d to =
        seen_at(next, Vec3d{rest.x, 0, rest.y} + sea.at(0.25, {rest}, Prober::Points::kRest)[0].displacement);
    worst = std::max(worst,
                     std::hypot(x + 0.5 + now.at("motion.X", x, y) - to.x, y + 0.5 + now.at("motion.Y", x, y) - to.y));
    EXPECT_NEAR(now.at("Z", x, y) + now.at("motion.Z", x, y), to.z, 0.05);
    own_motion = std::max(own_motion, std::abs(to.y - seen_at(next, place).y));
  }
  fmt::print("worst miss {:.3f} pixels, where the water alone moves up to {:.1f}\n", worst, own_motion);
  EXPECT_LT(worst, 0.5);
  EXPECT_GT(own_motion, 2);
}

TEST_F(Plates, TheFoamPassIsTheFoamView) {
  const Keys keys{"wind.speed=20", "camera.position=[0,80,0]", "camera.pitch=-40"};
  render(keys, {"-o", "a.exr", "--aov", "foam"});
  render(keys, {"-o", "a.png", "--view", "foam"});
  const ExrFile file("a.exr");
  const Image view = read_image("a.png");
  EXPECT_GT(std::ranges::max(view.pixels), 200);
  for (int i = 0; i < 320 * 180; ++i) ASSERT_NEAR(255 * file.channels.at("foam.Y")[i], view.pixels[3 * i], 0.51);
}

TEST_F(Plates, TheFoamPassHoldsTheFoamRoundAHull) {
  render({"wind.speed=2", "waves.local={type='jonswap',height=0.4,period=5}", "camera.position=[0,30,0]",
          "camera.pitch=-90", "objects.pier={mesh='box',scale=[4,4,4],position=[0,-2,0],floats=false}"},
         {"-o", "a.exr", "--aov", "foam,position"});
  const ExrFile file("a.exr");
  double beside = 0;
  double away = 0;
  for (int i = 0; i < 320 * 180; ++i) {
    const Vec3d place = layer(file, "position", i % 320, i / 320);
    (std::max(std::abs(place.x), std::abs(place.z)) < 4 ? beside : away) += file.channels.at("foam.Y")[i];
  }
  EXPECT_GT(beside, 10);
  EXPECT_LT(away, 0.01 * beside);
}

TEST_F(Plates, APierIsDarkerAsHighAsTheWavesReach) {
  // The band ends at two standard deviations of the height: half the significant height.
  render({"wind.speed=2", "waves.local={type='jonswap',height=2,period=12}", "camera.position=[0,4,12]",
          "camera.look_at=[0,1,0]", "sun={elevation=30,azimuth=180}",
          "objects.pier={mesh='box',scale=[4,4,4],position=[0,0,0],floats=false}"},
         {"-o", "a.exr", "--aov", "position,id"});
  const ExrFile file("a.exr");
  const auto brightness = [&](double height) {
    double sum = 0;
    int count = 0;
    for (int y = 0; y < 180; ++y) {
      for (int x = 150; x < 170; ++x) {
        if (file.at("id.Y", x, y) == 1 || std::abs(layer(file, "position", x, y).y - height) > 0.08) continue;
        sum += file.at("G", x, y);
        ++count;
      }
    }
    return sum / count;
  };
  EXPECT_LT(brightness(0.85), 0.85 * brightness(1.3));
  EXPECT_NEAR(brightness(1.3) / brightness(1.7), 1, 0.05);
}

}  // namespace
}  // namespace spindrift
