#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>

#include "kernels/raster/triangle.h"
#include "support/command_line.h"
#include "support/objects.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Objects, FromBelowTheyAreMirroredInTheSurfaceAndSeenThroughIt) {
  const Keys water{"water={absorption=[0.01,0.01,0.01],scattering=[0.01,0.01,0.01]}", "sun.azimuth=180"};
  const Keys level = water + Keys{"camera={position=[0,-3,0],pitch=0,fov=90}"};
  const Keys box{"objects.a={mesh='box',floats=false,scale=[6,2,0.01],position=[-5,-3,-20]}"};
  const PixelBox<int> image = changed(Light(on_glass(level + box)), Light(on_glass(level)), 0, 125);
  EXPECT_THAT((std::array{image.left, image.right + 1, image.top, image.bottom + 1}), ElementsAre(120, 180, 80, 100));

  // A ray 30 degrees from the vertical goes on at 41.8, so from 3 m down it is 1.73 + 4.47 m out at a height of 5 m.
  const Keys up = water + Keys{"camera={position=[0,-3,0],pitch=60,fov=40}"};
  const PixelBox<int> plate = changed(
      Light(on_glass(up +
                     Keys{"objects.a={mesh='box',floats=false,color=[0,0,0],scale=[1,0.01,0.6],position=[0,5,-6.2]}"})),
      Light(on_glass(up)), 0, 300);
  EXPECT_NEAR(0.5 * (plate.top + plate.bottom + 1), 150, 2);
}

TEST_F(Objects, FromBelowTheyShadeTheSeabed) {
  const Keys bed{"camera={position=[0,-1,0],pitch=-90,fov=90}", "seabed.depth=4", "seabed.color=[0.5,0.5,0.5]",
                 "sun.elevation=90", "water.type=tropical"};
  const Light shaded(on_glass(bed + Keys{"objects.a={mesh='box',floats=false,position=[1,3,0]}"}));
  const Light bare(on_glass(bed));
  EXPECT_LT(shaded.at(267, 150).y, 0.5f * bare.at(267, 150).y);
  EXPECT_NEAR(shaded.at(133, 150).y / bare.at(133, 150).y, 1, 1e-3);
}

}  // namespace
}  // namespace spindrift
