#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "host/scene/scene.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Samples, OneIsAsBrightAsSixtyFourAtEveryDistance) {
  for (const char* sun : {"sun.azimuth=0", "sun.azimuth=120"}) {
    const Keys keys{"output.width=960",
                    "output.height=300",
                    "camera.position=[0,40,0]",
                    "camera.fov=30",
                    "camera.pitch=-4.4",
                    "wind.speed=12",
                    sun};
    SceneDescription scene = scene_with("open-sea", keys);
    const Light one(scene);
    scene.render.samples = 64;
    const Light many(scene);
    for (const auto [first, end] : {Vec2{20, 40}, Vec2{40, 80}, Vec2{80, 160}, Vec2{160, 300}}) {
      const double ratio = luminance(one.mean(first, end)) / luminance(many.mean(first, end));
      fmt::print("{}, rows {} to {}: {:.3f}\n", sun, first, end, ratio);
      EXPECT_NEAR(ratio, 1, 0.03);
    }
  }
}

TEST(Samples, TheShutterBlursAPanByItsShareOfTheFrame) {
  // The sun's disc crosses 40 pixels a frame. At half of its peak, a smear longer than the disc has its own length.
  const auto disc_width = [](const char* shutter) {
    const Light light(small_scene("open-sea", {"camera.pitch=15", "camera.fov=8.05", "render.samples=32", shutter,
                                               "camera.heading=[{frame=0,value=-2.07},{frame=2,value=2.07}]"}));
    float peak = 0;
    for (int x = 0; x < 161; ++x) peak = std::max(peak, light.at(x, 45).y);
    int count = 0;
    for (int x = 0; x < 161; ++x) count += light.at(x, 45).y > peak / 2 ? 1 : 0;
    return count;
  };
  EXPECT_NEAR(disc_width("render.shutter=0"), 10.7, 1.5);
  EXPECT_NEAR(disc_width("render.shutter=0.5"), 20, 1.5);
}

}  // namespace
}  // namespace spindrift
