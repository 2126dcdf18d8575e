#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/stages/raster_stage.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/surface/sea_point.h"
#include "kernels/surface/view.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Pictures, NoSkyShowsThroughTheSeaForRandomCameras) {
  for (unsigned seed = 1; seed <= 150; ++seed) {
    Dice dice(seed);
    const Vec3d eye{dice.between(-1e6, 1e6), dice.log_between(2, 5000), dice.between(-1e6, 1e6)};
    const double fov = dice.log_between(5, 120);
    const Keys keys{
        fmt::format("camera.position=[{},{},{}]", eye.x, eye.y, eye.z),
        fmt::format("camera.fov={}", fov),
        fmt::format("camera.pitch={}", seed % 2 == 0 ? dice.between(-90, 0) : dice.between(-0.3, 0.1) * fov),
        fmt::format("camera.heading={}", dice.between(0, 360)),
        fmt::format("camera.roll={}", dice.between(-180, 180)),
        fmt::format("output.width={}", 2 * dice.whole(20, 200) + 1),
        fmt::format("output.height={}", 2 * dice.whole(20, 120) + 1),
        fmt::format("render.triangle_size={}", dice.log_between(3, 20)),
        fmt::format("wind.speed={}", dice.between(0, eye.y < 8 ? 8 : 18)),
        "sky.type=gradient"};
    const World world(small_scene("open-sea", keys));
    const Pass pass = whole_frame(world.scene, static_cast<int>(seed), ViewMode::kId);
    PassRenderer renderer(world, open_cpu_device());
    const Image ids = draw(renderer, pass);
    const View view = place_camera(world.scene, world.ocean, pass).view;
    // Rays that dip further than this reach a sphere through the deepest troughs, so they must cross the sea.
    const double dip = std::sqrt(2 * (eye.y + world.ocean.sea->highest) / kEarthRadius) + 0.01 / view.projection.scale;
    int holes = 0;
    for (int i = 0; i < ids.width * ids.height; ++i) {
      const Items<float> at{i % ids.width, i / ids.width, 1};
      holes += view.ray_through(view.film_position(at)).y < -dip && pixel_at(ids, at.x, at.y).x == 0 ? 1 : 0;
    }
    EXPECT_EQ(holes, 0) << fmt::format("frame {}: --set '{}'", seed, fmt::join(keys, "' --set '"));
  }
}

// Finite differences of the drawn height, against the analytic normals: a flipped sign in either shows here.
TEST(Pictures, NormalsMatchFiniteDifferencesOfTheDrawnSurface) {
  const Keys overhead{
      "camera.projection=orthographic", "camera.pitch=-90", "camera.extent=64", "output.width=256", "output.height=256",
      "render.triangle_size=1",         "wind.from=40"};
  const Keys spectral{"sea.tiles=[500]", "sea.resolution=1024",
                      "waves.local={type='phillips',cutoff=1.5,amplitude=0.006}"};
  const Keys trochoidal{"waves.local={type='gerstner',amplitude=0.8,wavelength=30,steepness=0.7}",
                        "waves.other={type='gerstner',from=290,amplitude=0.4,wavelength=17,steepness=0.5}"};
  for (Keys keys : {spectral, trochoidal}) {
    keys.insert(keys.begin(), overhead.begin(), overhead.end());
    const World world(small_scene("open-sea", keys));
    PassRenderer renderer(world, open_cpu_device());
    const Pass pass = whole_frame(world.scene, 20, ViewMode::kNormal);
    const Image normals = draw(renderer, pass);
    const VisibleSea sea = renderer.stage<RasterStage>().visible_sea();
    const auto height = [&](int x, int y) { return sea_hit(sea, pixel_ray(sea, Items<float>{x, y, 1})).height; };
    double error = 0;
    double signal = 0;
    for (int y = 1; y < 255; ++y) {
      for (int x = 1; x < 255; ++x) {
        const Vec3f expected =
            normalized(Vec3f{height(x - 1, y) - height(x + 1, y), 0.5f, height(x, y - 1) - height(x, y + 1)});
        const Vec3f miss = convert<float>(pixel_at(normals, x, y)) * (2.0f / 255) - grey(1.0f) - expected;
        error += dot(miss, miss);
        signal += dot(horizontal(expected), horizontal(expected));
      }
    }
    EXPECT_GT(std::sqrt(signal) / 254, 0.08);
    EXPECT_LT(std::sqrt(error / signal), 0.06) << keys.back();  // eight bits alone cost 0.03
  }
}

TEST(Pictures, AStillSeaDoesNotSwimOrPopUnderAMovingCamera) {
  // Each frame, the camera slides by exactly 8 pixels of sea, and the levels of detail slide with it.
  const SceneDescription scene = small_scene(
      "open-sea", {"time.speed=0", "camera.projection=orthographic", "camera.pitch=-90", "camera.extent=40.25",
                   "camera.position=[{frame=0,value=[0,9,0]},{frame=100,value=[200,9,0]}]"});
  const Image before = draw(scene, ViewMode::kHeight, 1);
  const Image after = draw(scene, ViewMode::kHeight, 2);
  for (int y = 0; y < before.height; ++y) {
    for (int x = 8; x < before.width; ++x) ASSERT_NEAR(pixel_at(after, x - 8, y).x, pixel_at(before, x, y).x, 1);
  }
}

TEST(Pictures, NoStepOfADollyIsFarLargerThanTheOthers) {
  const World world(small_scene("open-sea", {"time.speed=0", "camera.pitch=-25",
                                             "camera.position=[{frame=0,value=[0,6,0]},{frame=200,value=[0,10,-4]}]"}));
  PassRenderer renderer(world, open_cpu_device());
  std::vector<double> steps;
  Image last = draw(renderer, whole_frame(world.scene, 0, ViewMode::kNormal));
  for (int frame = 1; frame <= 200; ++frame) {
    Image next = draw(renderer, whole_frame(world.scene, frame, ViewMode::kNormal));
    steps.push_back(measure_difference(last, next).rms);
    last = std::move(next);
  }
  for (std::size_t i = 1; i < steps.size(); ++i) EXPECT_NEAR(steps[i] / steps[i - 1], 1, 0.1) << i;
}

}  // namespace
}  // namespace spindrift
