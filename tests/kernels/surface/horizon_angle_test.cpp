#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "host/base/angles.h"
#include "host/io/exr.h"
#include "kernels/shading/fresnel.h"
#include "support/programs.h"
#include "support/scenes.h"
#include "support/still_water.h"

namespace spindrift {
namespace {

TEST_F(WaterLight, AWallThrowsItsShadowAndItsImageWhereGeometrySays) {
  std::vector<float> heights(std::size_t{200} * 200, -150);
  std::fill_n(heights.begin() + 9000, 1000, 40);  // z from -110 to -100
  write_exr("wall.exr", {200, 200}, {{"Y", heights.data(), 1}});
  const Keys wall{"seabed={file='wall.exr',size=[400,400],color=[0,0,0]}", "wind.speed=0", "waves.local.height=0",
                  "output.width=20", "output.height=400"};
  // From 10 m up and 101 m away, the top's image is atan(50 / 101) below the horizon.
  const Light side(still(wall + Keys{"camera={position=[0,10,0],pitch=-26.3,vertical_fov=20}"}));
  int row = 399;
  while (row > 0 &&
         side.at(10, row).z > 0.5f * fresnel(static_cast<float>(std::sin(radians(26.3 + (row - 200) / 20.0)))))
    --row;
  EXPECT_NEAR(row, 200, 50);

  const Light above(small_scene(
      "open-sea", wall + Keys{"water.type=turbid", "sun.elevation=45",
                              "camera={position=[0,500,-60],pitch=-90,projection='orthographic',extent=4}"}));
  row = 399;
  while (row > 0 && above.at(10, row).y > 0.6f * above.at(10, 399).y) --row;
  EXPECT_NEAR(-60 + (row - 200) * 0.2, -61, 5);
}

}  // namespace
}  // namespace spindrift
