#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "host/sea/cascade.h"
#include "host/sea/keyed_sea.h"
#include "host/sea/sea.h"
#include "host/simulation/prober.h"
#include "kernels/math/vector.h"
#include "support/masks.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Mask, ScalesEveryWaveByPlace) {
  const std::vector<Vec2d> points{{50, -25}, {150, -25}, {50, 25}, {50, -60}};
  const auto masked = ProbedSea(scene_with("shot/scene.toml")).at(1, points, Prober::Points::kRest);
  // The mean of the second-order term goes with the square of the waves' height.
  double rise = 0;
  const Sea sea = make_sea(scene_with("shot/scene.toml"));
  for (const Cascade& cascade : sea.cascades) rise += cascade.mean_rise;
  const auto whole =
      ProbedSea(scene_with("shot/scene.toml", {"unset=['sea.mask']"})).at(1, points, Prober::Points::kRest);
  for (int i = 0; i < 4; ++i) {
    const float level = std::array{0.0f, 128 / 255.0f, 1.0f, 1.0f}[i];
    EXPECT_NEAR(masked[i].displacement.y, level * (whole[i].displacement.y - (1 - level) * rise), 1e-5);
    EXPECT_NEAR(masked[i].velocity.x, level * whole[i].velocity.x, 1e-5);
  }
  EXPECT_LT(gap_to_drawn_surface({100, 0}, {"sea.mask={file='shot/lee.png',center=[100,0],size=[200,100]}"}), 0.01);
}

TEST_F(Mask, NormalsIncludeItsOwnSlope) {
  ProbedSea sea(scene_with("shot/scene.toml", {"sea.choppiness=0", "waves.b.steepness=0"}));
  for (const Vec2d& point : {Vec2d{101, -20}, Vec2d{40, 1}, Vec2d{-4, -30}, Vec2d{30, -52}}) {
    const auto water =
        sea.at(2, {point, point - Vec2d{0.2, 0}, point + Vec2d{0.2, 0}, point - Vec2d{0, 0.2}, point + Vec2d{0, 0.2}});
    EXPECT_NEAR(water[0].normal.x / water[0].normal.y, (water[1].displacement.y - water[2].displacement.y) / 0.4, 0.01);
    EXPECT_NEAR(water[0].normal.z / water[0].normal.y, (water[3].displacement.y - water[4].displacement.y) / 0.4, 0.01);
  }
}

}  // namespace
}  // namespace spindrift
