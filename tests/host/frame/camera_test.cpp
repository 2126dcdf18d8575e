#include "host/frame/camera.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "host/base/angles.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/objects.h"
#include "support/plates.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Plates, AShiftSlidesThePictureRightAndDown) {
  const Image plain = draw(small_scene("classic", {"output.width=160"}), ViewMode::kNormal);
  const Image shifted = draw(
      small_scene("classic", {"output.width=160", "camera.shift=[{frame=0,value=[0,0]},{frame=2,value=[0.5,0.125]}]"}),
      ViewMode::kNormal);
  for (int i = 0; i < 120 * 81; ++i) {
    const Vec3<int> difference = pixel_at(shifted, i % 120 + 40, i / 120 + 10) - pixel_at(plain, i % 120, i / 120);
    ASSERT_LE(dot(difference, difference), 3);
  }
}

TEST_F(Objects, ACameraFollowsOneByItsName) {
  const World world(small_scene("boat"));
  PassRenderer renderer(world, open_cpu_device());
  const Pass late = whole_frame(world.scene, 200);
  const PassReport report = report_of(renderer, late);
  const Vec3d miss = report.viewpoint.eye - report.poses[0].origin - world.scene.camera.position.at(late.instant);
  EXPECT_LT(dot(miss, miss), 1e-12);
  EXPECT_THAT(refusal([] { scene_with("boat", {"camera.follow=lunch"}); }), HasSubstr("the nearest is \"launch\""));
}

TEST(Pictures, TheHorizonDipsAsTheEarthCurves) {
  const Image ids = draw(small_scene("open-sea", {"wind.speed=0", "camera.position=[0,5000,0]", "camera.pitch=0",
                                                  "camera.vertical_fov=10", "output.height=1000"}),
                         ViewMode::kId);
  int first_sea_row = 0;
  while (pixel_at(ids, 80, first_sea_row).x == 0) ++first_sea_row;
  const double dip = std::acos(6371.0 / 6376.0);
  EXPECT_NEAR(first_sea_row, 500 + 500 * std::tan(dip) / std::tan(radians(5)), 1);
}

TEST(Pictures, PositiveRollRaisesTheSeaOnTheRight) {
  const Image ids = draw(small_scene("open-sea", {"camera.pitch=0", "camera.roll=20"}), ViewMode::kId);
  EXPECT_EQ(pixel_at(ids, 150, 35).x, 255);
  EXPECT_EQ(pixel_at(ids, 10, 55).x, 0);
}

TEST(Pictures, TheSunStandsAtItsBearingAndElevation) {
  const Image picture =
      draw(small_scene("open-sea", {"camera.heading=80", "camera.pitch=0", "sun.azimuth=95", "sun.elevation=10",
                                    "render.exposure=-9", "output.width=640", "output.height=360"}));
  Vec3d moments{};
  for (int i = 0; i < 640 * 360; ++i) {
    const Vec2 pixel{i % 640, i / 640};
    if (pixel_at(picture, pixel.x, pixel.y).x > 200) moments = moments + Vec3d{pixel.x + 0.5, pixel.y + 0.5, 1};
  }
  const double focal = 320 / std::tan(radians(25));
  EXPECT_NEAR(moments.x / moments.z, 320 + focal * std::tan(radians(15)), 0.5);
  EXPECT_NEAR(moments.y / moments.z, 180 - focal * std::tan(radians(10)) / std::cos(radians(15)), 0.5);
}

}  // namespace
}  // namespace spindrift
