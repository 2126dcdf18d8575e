#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "support/objects.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Objects, ACornerIsShadedWithNoNoiseAtOneSample) {
  const Light light(
      on_glass({"camera={position=[0,50,0],pitch=-90,projection='orthographic',extent=20}", "sky.clouds=1",
                "objects.floor={mesh='box',floats=false,scale=[18,0.1,18],position=[0,1,0]}",
                "objects.wall={mesh='box',floats=false,color=[0,0,0],scale=[1,30,40],position=[-5.5,16,0]}"}));
  // Half the sky is hidden at the wall's foot, and some light bounces back.
  const float open = light.at(370, 150).y;
  fmt::print("{:.3f} of the light at the foot\n", light.at(103, 150).y / open);
  EXPECT_NEAR(light.at(103, 150).y / open, 0.6, 0.07);
  for (int y = 100; y < 200; ++y) ASSERT_NEAR(light.at(130, y).y / light.at(130, y + 1).y, 1, 0.005) << y;
}

}  // namespace
}  // namespace spindrift
