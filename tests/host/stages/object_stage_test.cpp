#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "host/io/image.h"
#include "kernels/film/view_mode.h"
#include "kernels/raster/triangle.h"
#include "support/command_line.h"
#include "support/objects.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Objects, ABoxAndItsImageAreWhereAMirrorPutsThemEvenIfItIsOutOfView) {
  const Keys box{"objects.a={mesh='box',floats=false,color=[0,0,0],scale=[6,2,0.01],position=[-5,3,-20]}",
                 "sun.azimuth=180", "water.scattering=[0,0,0]"};
  const Light with(on_glass(box));
  const Light without(on_glass({box[1], box[2]}));
  const PixelBox<int> direct = changed(with, without, 0, 175);
  const PixelBox<int> image = changed(with, without, 175, 300);
  fmt::print("image {} to {} by {} to {}\n", image.left, image.right + 1, image.top, image.bottom + 1);
  EXPECT_THAT((std::array{direct.left, direct.right + 1, direct.top, direct.bottom + 1}),
              ElementsAre(120, 180, 140, 160));
  EXPECT_THAT((std::array{image.left, image.right + 1, image.top, image.bottom + 1}), ElementsAre(120, 180, 200, 220));
  const Keys below{"camera.shift=[0,-0.45]"};
  EXPECT_EQ(changed(Light(on_glass(box + below)), Light(on_glass(Keys{box[1], box[2]} + below)), 0, 300).top, 20);
}

TEST_F(Objects, ShadeTheWaterAndOneAnotherAndShowThroughTheSurface) {
  const Keys above{"camera={position=[0,50,0],pitch=-90,projection='orthographic',extent=40}", "water.type=tropical"};
  const Keys roof{"objects.roof={mesh='box',floats=false,scale=[4,0.1,8],position=[10,10,0]}"};
  const Keys floor{"objects.floor={mesh='box',floats=false,scale=[12,0.1,2],position=[0,1,3]}"};
  const Light bare(on_glass(above));
  const Light shaded(on_glass(above + roof + floor));
  EXPECT_LT(shaded.at(200, 130).y, 0.7f * bare.at(200, 130).y);
  EXPECT_NEAR(shaded.at(200, 100).y / bare.at(200, 100).y, 1, 1e-3);
  // 9 m below the roof, its shadow lies 9 m west.
  for (const int x : {192, 228}) EXPECT_LT(shaded.at(x, 180).y, 0.5f * shaded.at(170, 180).y);
  for (const int x : {187, 233}) EXPECT_NEAR(shaded.at(x, 180).y / shaded.at(170, 180).y, 1, 0.1);

  // Refraction lifts a plate: a ray 45 degrees down goes on at 32 from the vertical.
  const Keys look{"camera={position=[0,10,0],pitch=-45,fov=20}",
                  "water={absorption=[0.01,0.01,0.01],scattering=[0,0,0]}"};
  const PixelBox<int> plate = changed(
      Light(on_glass(look + Keys{"objects.a={mesh='box',floats=false,scale=[1,0.01,1],position=[0,-4,-12.503]}"})),
      Light(on_glass(look)), 0, 300);
  EXPECT_NEAR(0.5 * (plate.top + plate.bottom + 1), 150, 2);
}

TEST_F(Objects, NoWaterShowsInsideAnOpenHullAndFoamLiesAroundIt) {
  const Keys keys{"objects.a={mesh='boat',position=[0,0,0],draft=1}",
                  "camera={position=[0,50,0],pitch=-90,projection='orthographic',extent=20}"};
  const Image ids = draw(on_glass(keys), ViewMode::kId);
  for (int i = 0; i < 30 * 50; ++i) ASSERT_NE(pixel_at(ids, 185 + i % 30, 162 + i / 30).y, 255) << i;
  EXPECT_EQ(pixel_at(ids, 170, 180).y, 255);
  const Keys chop{"waves.local={height=0.4,period=9}"};
  const PixelBox<int> foam =
      changed(Light(on_glass(keys + chop + Keys{"foam.amount=1"})), Light(on_glass(keys + chop)), 0, 300);
  EXPECT_NEAR(foam.right - foam.left, 58, 10);
}

}  // namespace
}  // namespace spindrift
