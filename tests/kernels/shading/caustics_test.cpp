#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <vector>

#include "host/base/angles.h"
#include "host/simulation/water_sampler.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/programs.h"
#include "support/scenes.h"
#include "support/still_water.h"

namespace spindrift {
namespace {

TEST_F(WaterLight, CausticsKeepTheMeanLightAndMoveWithTheWaves) {
  for (const double depth : {1.0, 2.2, 4.0, 10.0}) {
    const auto bed = [&](const char* caustics, int frame) {
      return Light(
          scene_with("open-sea",
                     {"output.width=300", "output.height=300", "wind.speed=5", "waves.local.fetch=2000",
                      "sun.elevation=55", "water={absorption=[0.01,0.01,0.01],scattering=[0,0,0]}",
                      fmt::format("seabed={{depth={},caustics={}}}", depth, caustics),
                      fmt::format("camera={{position=[0,{},0],pitch=-90,fov=140}}", -0.3 * depth), "time.speed=900"}),
          frame);
    };
    double ratio = 0;
    for (int frame = 1; frame <= 12; ++frame)
      ratio += bed("true", frame).mean(0, 300).y / bed("false", frame).mean(0, 300).y / 12;
    fmt::print("{} m: {:.3f} of the light without\n", depth, ratio);
    EXPECT_NEAR(ratio, 1, 0.05);
    const Light first = bed("true", 1);
    const Light second = bed("true", 2);
    double change = 0;
    for (int i = 0; i < 300; ++i) change += std::abs(first.at(i, i).y - second.at(i, i).y) / 300;
    EXPECT_GT(change, 0.2 * first.mean(0, 300).y);
  }
}

// To first order, light gathers beneath a crest by (1 - 1/n) depth times the curvature.
TEST_F(WaterLight, CausticsAreBrightBeneathCrests) {
  const Keys keys{"sea={tiles=[8],choppiness=0,repeat=true}",
                  "waves.local={type='swell',height=0.03,period=1}",
                  "wind.speed=0",
                  "sun.elevation=90",
                  "seabed.depth=2.2",
                  "water={absorption=[0,0,0],scattering=[0,0,0]}",
                  "camera={position=[0,-0.3,0],pitch=-90,fov=120}",
                  "output.width=160",
                  "output.height=160"};
  const Light lit(scene_with("open-sea", keys));
  const Light plain(scene_with("open-sea", keys + Keys{"seabed.caustics=false"}));
  ProbedSea sea(scene_with("open-sea", keys));
  Vec3d sums{};
  for (const Vec2d& pixel : scattered_points(300, 160)) {
    const Vec2<int> at = convert<int>(pixel);
    const double gain = lit.at(at.x, at.y).y / plain.at(at.x, at.y).y - 1;
    const Vec2d place = (convert<double>(at) - Vec2d{79.5, 79.5}) * (1.9 * std::tan(radians(60)) / 80);
    const std::vector<WaterSample> water =
        sea.at(0, {place, place + Vec2d{0.1, 0}, place - Vec2d{0.1, 0}, place + Vec2d{0, 0.1}, place - Vec2d{0, 0.1}});
    double curvature = 0;
    for (const WaterSample& beside : water) curvature += (water[0].displacement.y - beside.displacement.y) / 0.01;
    sums = sums + Vec3d{gain * curvature, square(gain), square(curvature)};
  }
  EXPECT_GT(sums.x / std::sqrt(sums.y * sums.z), 0.7);
}

}  // namespace
}  // namespace spindrift
