#include "host/objects/hull_spray.h"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>
#include <string>

#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "kernels/math/functions.h"
#include "kernels/spray/emit_hull_spray.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

SceneObject object_of(const std::string& keys) {
  return scene_with("open-sea", {"objects.a={" + keys + "}"}).objects[0];
}

TEST(WaterlineOutlines, OfASphereIsTheCircleThatTheWaterCuts) {
  const SceneObject ball = object_of("mesh='sphere',scale=10,draft=2");
  const WaterlineOutline outline = waterline_outline(ball, ball.rest_pose({1, 0})).value_or(WaterlineOutline{});
  EXPECT_NEAR(outline.stem, 4, 0.05);
  EXPECT_NEAR(outline.stern, -4, 0.05);
  for (int station = 1; station < kHullStations - 1; ++station)
    EXPECT_NEAR(outline.half_beams[station], std::sqrt(16 - square(4 - station)), 0.06) << station;

  const SceneObject flying = object_of("mesh='sphere',floats=false,position=[0,3,0]");
  EXPECT_FALSE(waterline_outline(flying, flying.rest_pose({1, 0})));
}

TEST(HullSteps, TheEndThatLeadsPartsTheWater) {
  for (const char* heading : {"heading=90", "heading=270"}) {
    const SceneObject box = object_of(
        std::string("mesh='box',scale=[2,2,8],position=[{time=0,value=[0,0,0]},{time=9,value=[45,0,0]}],") + heading);
    const WaterlineOutline outline = waterline_outline(box, box.rest_pose({1, 0})).value_or(WaterlineOutline{});
    const HullStep step = hull_step(box, outline, {61, 2}, {3, 0}).value_or(HullStep{});
    EXPECT_NEAR(step.stem.x, 10 + 4 - 3, 0.05) << heading;
    EXPECT_NEAR(step.velocity.x, 5, 0.01);
    EXPECT_NEAR(step.forward.x, 1, 1e-5);
    EXPECT_NEAR(step.beam, 2, 0.01);
  }
}

}  // namespace
}  // namespace spindrift
