#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/raster/projection.h"
#include "spindrift/errors.h"
#include "support/devices.h"
#include "support/forwarding_device.h"
#include "support/linear_rows.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

ON_EVERY_DEVICE(Purity);

TEST_P(Purity, AFrameIsTheSameWhateverWasDrawnBeforeIt) {
  const World world(small_scene("sunset", {"sun.elevation=[{frame=1,value=30},{frame=9,value=2}]",
                                           "camera.pitch=[{frame=1,value=-60},{frame=9,value=0}]"}));
  PassRenderer fresh(world, open());
  PassRenderer used(world, open());
  for (const int frame : {9, 1}) draw(used, whole_frame(world.scene, frame));
  EXPECT_TRUE(draw(fresh, whole_frame(world.scene, 7)) == draw(used, whole_frame(world.scene, 7)));
}

TEST_P(Purity, KeyedWeatherIsTheSameInAnyOrderAndInRegions) {
  const World world(small_scene(
      "open-sea", {"output={width=80,height=45}", "sea.resolution=32", "foam.lifetime=0.5", "render.triangle_size=16",
                   "camera.position=[0,9,0]", "wind.speed=[{time=0,value=4},{time=3,value=18}]",
                   "rain.rate=[{time=0,value=0},{time=3,value=9}]",
                   "waves.hero={type='focused',crest=3,breaks=true,position=[0,-40]}", "sun.elevation=-20", "moon={}",
                   "lights.a.position=[3,8,-30]"}));
  PassRenderer fresh(world, open());
  PassRenderer used(world, open());
  for (const int frame : {1, 66}) draw(used, whole_frame(world.scene, frame));
  Pass pass = whole_frame(world.scene, 62);
  const Image expected = draw(fresh, pass);
  pass.region_size = {48, 45};
  EXPECT_TRUE(draw(used, pass) == expected);
}

// Patches are kept for as long as the camera's view is the same.
TEST_P(Purity, AFrameIsTheSameAfterOneWhoseCameraDiffersInOneWayOrNone) {
  for (const char* key :
       {"camera.fov=[{frame=1,value=20},{frame=2,value=50}]", "camera.heading=[{frame=1,value=0},{frame=2,value=90}]",
        "camera.position=[{frame=1,value=[0,30,0]},{frame=2,value=[5,30,0]}]", "camera.fov=50"}) {
    const World world(small_scene(
        "aerial", {"output.width=64", "output.height=36", "camera.position=[0,30,0]", "sky.type=gradient", key}));
    PassRenderer fresh(world, open());
    PassRenderer used(world, open());
    draw(used, whole_frame(world.scene, 1));
    EXPECT_TRUE(draw(fresh, whole_frame(world.scene, 2)) == draw(used, whole_frame(world.scene, 2))) << key;
  }
}

TEST_P(Purity, RegionsLeaveNoSeam) {
  for (const char* key :
       {"sky.clouds=0.5", "render={transparent=true,samples=2,shutter=1}", "camera.position=[0,-2,0]"}) {
    const World world(
        small_scene("open-sea", {"render.bloom=0.1", "render.triangle_size=32", "foam.lifetime=0.5", key}));
    PassRenderer renderer(world, open());
    Pass pass = bands_of(world.scene, 1, kEveryPass).front();
    const std::vector<float> whole = linear_rows(renderer, pass);
    pass.region_size = {90, 38};
    EXPECT_TRUE(linear_rows(renderer, pass) == whole) << key;
  }
}

TEST_P(Purity, RegionsLeaveNoSeamInALens) {
  for (const char* key : {"camera.projection=equirectangular", "camera.distortion=[-0.3,0.1,0,0]"}) {
    const World world(small_scene("open-sea", {"output={width=64,height=32}", "render={bloom=0.1,triangle_size=32}",
                                               "sea.resolution=32", "wind.speed=4", key}));
    PassRenderer renderer(world, open());
    Pass pass = bands_of(world.scene, 1, kEveryPass).front();
    const std::vector<float> whole = linear_rows(renderer, pass);
    pass.region_size = {38, 32};
    EXPECT_TRUE(linear_rows(renderer, pass) == whole) << key;
  }
}

void expect_part_matches_whole(PassRenderer& renderer, Pass pass, const PixelRect& rect) {
  const Image whole = draw(renderer, pass);
  pass.rect = rect;
  const Image part = draw(renderer, pass);
  for (int y = 0; y < part.height; ++y) {
    for (int x = 0; x < part.width; ++x)
      ASSERT_TRUE(pixel_at(part, x, y) == pixel_at(whole, x + rect.x, y + rect.y)) << x << ", " << y;
  }
}

TEST_P(Purity, APartOfADefocusedPictureHasThePixelsOfTheWhole) {
  const World world(small_scene("waterline", {"sky.high_clouds=0", "camera.f_stop=0.5", "film.grain=0.5"}));
  PassRenderer renderer(world, open());
  expect_part_matches_whole(renderer, whole_frame(world.scene, 1), {63, 37, 30, 20});
}

TEST_P(Purity, APartOfAPictureOfObjectsHasThePixelsOfTheWhole) {
  const World world(small_scene(
      "boat", {"camera={position=[5,3,6],look_at='launch'}", "spray.amount=0", "objects.launch.motion=dynamic"}));
  PassRenderer renderer(world, open());
  expect_part_matches_whole(renderer, whole_frame(world.scene, 1), {63, 37, 41, 40});
}

TEST_P(Purity, APartOfThePictureHasThePixelsOfTheWhole) {
  const World world(small_scene("open-sea"));
  PassRenderer renderer(world, open());
  expect_part_matches_whole(renderer, whole_frame(world.scene, 1), {19, 23, 131, 41});
}

ON_EVERY_DEVICE(Passes);

SceneDescription tiny_scene(const std::string& name, const Keys& keys = {}) {
  return small_scene(name,
                     Keys{"output.width=64", "output.height=36", "sea.resolution=32", "foam.lifetime=0.5"} + keys);
}

TEST_P(Passes, MayCarryTheirOwnCamera) {
  const World world(tiny_scene("open-sea"));
  const World moved(tiny_scene("open-sea", {"camera={position=[40,9,0],heading=70,fov=30}"}));
  PassRenderer renderer(world, open());
  PassRenderer other(moved, open());
  Pass pass = whole_frame(world.scene, 2);
  const Image plain = draw(renderer, pass);
  const Image expected = draw(other, pass);

  pass.camera = std::make_shared<CameraSettings>(moved.scene.camera);
  EXPECT_TRUE(draw(renderer, pass) == expected);
  EXPECT_FALSE(plain == expected);
}

TEST_P(Passes, MayLeaveTheirPixelsOnTheDevice) {
  const World world(tiny_scene("open-sea"));
  const auto device = std::make_shared<CountingDevice>(open());
  PassRenderer renderer(world, device);
  Pass pass = whole_frame(world.scene, 2);
  const Image expected = draw(renderer, pass);
  draw(renderer, whole_frame(world.scene, 3));

  pass.target = Memory::kDevice;
  device->downloaded_bytes = 0;
  const PassReport report = renderer.render(pass, nullptr);
  EXPECT_LT(device->downloaded_bytes, 100U);

  Image found(64, 36);
  device->download(found.pixels.data(), report.device_pixels, pass.bytes());
  device->wait();
  EXPECT_TRUE(found == expected);
}

TEST_P(Passes, CanBeCancelledAtAnyPointWithNoTraceInTheNext) {
  const World world(tiny_scene("buoy", {"render.triangle_size=32"}));
  PassRenderer fresh(world, open());
  int questions = 0;
  Pass pass = whole_frame(world.scene, 2);
  pass.is_cancelled = [&] { return ++questions < 0; };
  const Image expected = draw(fresh, pass);
  ASSERT_GE(questions, 12);

  PassRenderer renderer(world, open());
  for (int left = 0; left < questions; left += 4) {
    Pass doomed = whole_frame(world.scene, 2 + 30 * (left % 8));
    doomed.is_cancelled = [count = left]() mutable { return count-- == 0; };
    EXPECT_THROW(draw(renderer, doomed), Cancelled);
    EXPECT_TRUE(draw(renderer, whole_frame(world.scene, 2)) == expected) << left;
  }
}

TEST_P(Passes, ANewSunOrExposureAllocatesNothing) {
  const World world(tiny_scene("open-sea"));
  const World relit(tiny_scene("open-sea", {"sun={elevation=40,azimuth=90}", "render.exposure=1"}), &world);
  const auto device = std::make_shared<CountingDevice>(open());
  PassRenderer renderer(world, device);
  const Image before = draw(renderer, whole_frame(world.scene, 1));

  device->allocations = 0;
  renderer.load(relit);
  EXPECT_FALSE(draw(renderer, whole_frame(relit.scene, 1)) == before);
  EXPECT_EQ(device->allocations, 0);
}

}  // namespace
}  // namespace spindrift
