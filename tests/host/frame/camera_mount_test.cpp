#include "host/frame/camera_mount.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "host/base/angles.h"
#include "host/base/rotations.h"
#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/objects.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

Viewpoint viewpoint_at(const World& world, int frame) {
  SurfaceQuery surface(world);
  const Pass pass = whole_frame(world.scene, frame);
  return viewpoint_of(world.scene, pass, mount_camera(world, pass, surface));
}

TEST(CameraMount, TheDeckStaysOnItsPixelsWhileTheHorizonRolls) {
  const World world(small_scene("bridge", {"wind.from=290", "waves.local.height=4",
                                           "objects.coaster.position=[9e4,0,7e3]", "objects.coaster.heading=20"}));
  const auto ship_mask = [&](int frame) {
    const Image ids = draw(world.scene, ViewMode::kId, frame);
    std::vector<bool> mask(ids.pixels.size() / 3);
    for (std::size_t i = 0; i < mask.size(); ++i)
      mask[i] = pixel_at(ids, static_cast<int>(i), 0) == pixel_at(ids, 80, 85);
    return mask;
  };
  const std::vector<bool> first = ship_mask(1);
  EXPECT_GT(std::ranges::count(first, true), 2000);
  Vec2d rolls{};
  for (const int frame : {70, 140, 210, 280}) {
    const std::vector<bool> mask = ship_mask(frame);
    EXPECT_LE(std::inner_product(mask.begin(), mask.end(), first.begin(), 0, std::plus<>(), std::not_equal_to<>()), 3)
        << frame;
    const double roll = degrees(std::asin(viewpoint_at(world, frame).right.y));
    rolls = {std::min(rolls.x, roll), std::max(rolls.y, roll)};
  }
  EXPECT_GT(rolls.y - rolls.x, 5);
}

TEST(CameraMount, ItsFrameIsTheHullsWhicheverWayTheMeshFaces) {
  const World world(small_scene(
      "open-sea", {"objects.a={mesh='box',floats=false,scale=3,bow=90,heading=180,roll=90,position=[0,20,0]}",
                   "camera={mount='a',position=[1,2,-5],pitch=0}"}));
  // Heading south and lying on its starboard side, it has its mast toward the west.
  const Viewpoint view = viewpoint_at(world, 1);
  EXPECT_TRUE(to_imath(view.eye).equalWithAbsError({-2, 19, 5}, 1e-9));
  EXPECT_NEAR(view.ahead.z, 1, 1e-9);
  EXPECT_NEAR(view.right.y, -1, 1e-9);
}

TEST(CameraMount, LooksAtAnObjectFromAnywhere) {
  for (const char* camera : {"position=[3,9,4]", "follow='a',position=[3,9,4]", "mount='a',position=[3,9,4]"}) {
    const World world(small_scene("open-sea", {"objects.a={heading=70,pitch=20}", "objects.b.position=[50,0,9]",
                                               fmt::format("camera={{look_at='b',{}}}", camera)}));
    const Viewpoint view = viewpoint_at(world, 30);
    const Vec3d aim = SurfaceQuery(world).poses(world.scene.instant(30))[1].origin - view.eye;
    EXPECT_NEAR(dot(aim, view.ahead), std::sqrt(dot(aim, aim)), 1e-9) << camera;
  }
  EXPECT_TRUE(scene_with("buoy", {"objects.b={}", "camera.look_at=b"}).camera.watched_object);
  EXPECT_THAT(refusal([] { scene_with("bridge", {"camera.look_at=[{time=0,value='coaster'}]"}); }),
              HasSubstr("not as names"));
  EXPECT_THAT(refusal([] { scene_with("bridge", {"camera.mount=coster"}); }), HasSubstr("\"coaster\""));
  EXPECT_THAT(refusal([] { scene_with("bridge", {"camera.look_at=nobody"}); }),
              HasSubstr("a point or the name of an object"));
}

TEST_F(Objects, ATrackedPoseIsWholeAndAKeyedOneAddsToTheWaters) {
  write_file("a.chan", "1 5 1 -20 10 20 30\n2 6 1 -20 10 20 30\n");
  const World tracked(small_scene("open-sea", {"objects.a={mesh='boat',bow=90,file='a.chan',rotation_order='XYZ'}"}));
  Imath::M44d expected;
  expected.setEulerAngles(Imath::V3d(radians(10), radians(20), radians(30)));
  EXPECT_TRUE(SurfaceQuery(tracked).poses({2, 0})[0].to_world().equalWithAbsError(
      expected * Imath::M44d().setTranslation(Imath::V3d(6, 1, -20)), 1e-9));
  EXPECT_THAT(tracked.scene.diagnostics, IsEmpty());
  EXPECT_THAT(refusal([] { scene_with("open-sea", {"objects.a={file='a.chan',pitch=3}"}); }), HasSubstr("contradicts"));

  const World keyed(small_scene(
      "open-sea", {"waves.local={type='gerstner',amplitude=1,wavelength=100,steepness=0,from=270}",
                   "objects.a={mesh='box',position=[0,0,0],heading=90,pitch=[{time=-1,value=0},{time=1,value=20}]}"}));
  EXPECT_NEAR(degrees(std::asin(rotated(SurfaceQuery(keyed).poses({})[0].rotation, {0, 0, -1}).y)),
              10 + degrees(std::atan(kTurn / 100)), 0.1);
}

TEST_F(Objects, ACameraBelowTheWaterlineIsDryInAHullAndSeesTheSeaThroughItsWindow) {
  write_file("m.mtl", "newmtl glass\nd 0.01\n");
  write_file("tub.obj",
             "mtllib m.mtl\nv -1 -1 -3\nv 1 -1 -3\nv 1 -1 3\nv -1 -1 3\nv -1 1 -3\nv 1 1 -3\nv 1 1 3\nv -1 1 3\n"
             "f 1 2 3 4\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nusemtl glass\nf 1 5 6 2\n");
  const Keys keys{"objects.a={mesh='tub.obj',position=[0,0,0],draft=1,color=[0.5,0.5,0.5]}",
                  "camera={position=[0,-0.4,1],pitch=0,fov=90}"};
  const Light dry(on_glass(keys + Keys{"water.type=turbid"}));
  const Light clear(on_glass(keys + Keys{"water.type=ocean"}));
  const Light above(on_glass({"camera={position=[0,1,1],pitch=0,fov=90}"}));
  const Light under(on_glass({keys[1], "water.type=turbid"}));
  EXPECT_NEAR(dry.at(200, 20).z / above.at(200, 20).z, 1, 0.02);
  EXPECT_NEAR(dry.at(200, 280).z / clear.at(200, 280).z, 1, 0.05);
  EXPECT_NEAR(dry.at(200, 160).y / under.at(200, 160).y, 1, 0.5);
  EXPECT_GT(std::abs(dry.at(200, 160).z / clear.at(200, 160).z - 1), 0.3);
}

}  // namespace
}  // namespace spindrift
