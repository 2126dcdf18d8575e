#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/simulation/prober.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/foam_cover.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Foam, AnInstantIsTheSameAtAnyFrameRateAloneOrInARun) {
  const World slow(small_scene("whitecaps", {"output.fps=8"}));
  PassRenderer running(slow, open_cpu_device());
  for (const int frame : {1, 2, 3, 90, 4, 5, 6, 7}) draw(running, whole_frame(slow.scene, frame, ViewMode::kFoam));
  const Image alone = draw(small_scene("whitecaps", {"output.fps=64"}), ViewMode::kFoam, 57);
  EXPECT_TRUE(draw(running, whole_frame(slow.scene, 8, ViewMode::kFoam)) == alone);
  EXPECT_GT(mean_level(alone, 40, 91), 0.002);
}

TEST(Foam, IsBornOnCrestsLingersAndNeverJumps) {
  ProbedSea sea(scene_with("open-sea", {"wind.speed=12"}));
  const std::vector<Vec2d> points = scattered_points(40'000, 3000);
  const auto water = [&](double time) { return sea.at(time, points, Prober::Points::kRest); };
  const auto before = water(9.7);
  const auto just_before = water(10 - 1e-4);  // a lattice time
  const auto now = water(10 + 1e-4);
  const auto later = water(11);
  const auto long_after = water(30);
  double born = 0;
  double height_at_birth = 0;
  Vec3d overlap{};
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_NEAR(now[i].foam, just_before[i].foam, 0.03);
    born += max(now[i].foam - before[i].foam, 0.0f);
    height_at_birth += max(now[i].foam - before[i].foam, 0.0f) * now[i].displacement.y;
    overlap = overlap + Vec3f{now[i].foam, later[i].foam, long_after[i].foam} * now[i].foam;
  }
  EXPECT_GT(height_at_birth / born, 0.7 * sea.world.ocean.sea->height_deviation);
  EXPECT_GT(overlap.y / overlap.x, 0.4);
  EXPECT_LT(overlap.z / overlap.x, 0.2);
}

TEST(Foam, FarFoamAndGlitterHoldStillUnderADriftingCamera) {
  std::vector<double> foam;
  std::vector<double> glitter;
  for (int step = 0; step < 5; ++step) {
    // A pixel is 0.05 degrees.
    const SceneDescription scene =
        scene_with("open-sea",
                   {"wind.speed=14", "output.width=960", "output.height=200", "camera.position=[0,30,0]",
                    fmt::format("camera.pitch={}", -2 - 0.004 * step), fmt::format("camera.heading={}", 0.011 * step)});
    foam.push_back(mean_level(draw(scene, ViewMode::kFoam), 70, 130));
    glitter.push_back(Light(scene).mean(70, 130).y);
  }
  for (const std::vector<double>& values : {foam, glitter}) {
    fmt::print("range: {:.2f}%\n", 100 * (std::ranges::max(values) / std::ranges::min(values) - 1));
    EXPECT_LT(std::ranges::max(values) / std::ranges::min(values), 1.02);
  }
}

}  // namespace
}  // namespace spindrift
