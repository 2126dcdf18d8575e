#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "support/foam_cover.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

double monahan(double wind) { return 3.84e-6 * std::pow(wind, 3.41); }

// Straight down, over several frames far apart in time and place.
double cover_seen_from(double height, int frames, Keys keys) {
  keys.insert(keys.end(),
              {"camera.pitch=-90", "output.width=320", "output.height=240", "time.speed=1000",
               fmt::format("camera.position=[{{frame=1,value=[0,{0},0]}},{{frame=999,value=[1e6,{0},3e5]}}]", height)});
  const World world(scene_with("open-sea", keys));
  PassRenderer renderer(world, open_cpu_device());
  double cover = 0;
  for (int frame = 1; frame <= frames; ++frame)
    cover += mean_level(draw(renderer, whole_frame(world.scene, frame, ViewMode::kFoam)), 0, 240) / frames;
  return cover;
}

double probed_cover(ProbedSea& sea, double time) {
  double cover = 0;
  for (const WaterSample& sample : sea.at(time, scattered_points(100'000, 20'000))) cover += sample.foam / 100'000;
  return cover;
}

TEST(Foam, CoverFollowsMonahansLawFromAnyDistance) {
  for (const double wind : {8, 12, 16, 20}) {
    const Keys keys{fmt::format("wind.speed={}", wind)};
    ProbedSea sea(scene_with("open-sea", keys));
    double probed = 0;
    for (int i = 0; i < 10; ++i) probed += probed_cover(sea, 100.0 * i) / (10 * monahan(wind));
    // The rarer the whitecaps, the more views it takes to count them.
    const double near = cover_seen_from(150, wind < 10 ? 300 : 60, keys) / monahan(wind);
    const double far = cover_seen_from(3000, 4, keys) / monahan(wind);
    fmt::print("{} m/s, over Monahan's: probed {:.2f}, from 150 m {:.2f}, from 3 km {:.2f}\n", wind, probed, near, far);
    for (const double ratio : {probed, near, far}) EXPECT_NEAR(std::log(ratio), 0, std::log(1.5));
    EXPECT_NEAR(far / near, 1, 0.25);
    EXPECT_NEAR(far / probed, 1, 0.25);
  }
}

TEST(Foam, IsNilInLightAirAndScalesWithItsAmountNotItsLifetime) {
  EXPECT_EQ(cover_seen_from(200, 2, {"wind.speed=3"}), 0);
  EXPECT_EQ(cover_seen_from(200, 2, {"wind.speed=20", "foam.amount=0"}), 0);
  for (const char* lifetime : {"foam.lifetime=0.5", "foam.lifetime=20"}) {
    ProbedSea sea(scene_with("open-sea", {"foam.amount=3", lifetime}));
    EXPECT_NEAR(std::log(probed_cover(sea, 0) / (3 * monahan(10))), 0, std::log(1.5)) << lifetime;
  }
}

}  // namespace
}  // namespace spindrift
