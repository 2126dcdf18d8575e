#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/forwarding_device.h"
#include "support/linear_rows.h"
#include "support/scenes.h"
#include "support/spray_scenes.h"

namespace spindrift {
namespace {

SceneDescription without_spray(SceneDescription scene) {
  scene.spray.amount = 0;
  return scene;
}

// What spray adds to each pixel.
std::vector<float> spray_light(const SceneDescription& scene, int frame = 1) {
  const Light with(scene, frame);
  const Light without(without_spray(scene), frame);
  std::vector<float> added;
  for (int y = 0; y < with.height; ++y) {
    for (int x = 0; x < with.width; ++x) added.push_back(with.at(x, y).y - without.at(x, y).y);
  }
  return added;
}

double mean_of(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double alpha_sum(const Image& picture) {
  double sum = 0;
  for (std::size_t i = 3; i < picture.pixels.size(); i += 4) sum += picture.pixels[i] / 255.0;
  return sum;
}

TEST(Spray, ItsLightIsTheSameAt720pAnd4kAndAt24And60FramesASecond) {
  for (const SprayKind kind : kSprayKinds) {
    const auto light = [&](const char* output) {
      return mean_of(spray_light(spray_scene(kind, {output, "render={shutter=0.5,triangle_size=64}"})));
    };
    const double usual = light("output={width=1280,height=720,fps=24}");
    const double larger = light("output={width=3840,height=2160,fps=24}") / usual;
    const double faster = light("output={width=1280,height=720,fps=60}") / usual;
    fmt::print("{:.5f}: times {:.3f} at 4K, and {:.3f} at 60 a second\n", usual, larger, faster);
    EXPECT_GT(usual, 0);
    EXPECT_NEAR(larger, 1, 0.1);
    EXPECT_NEAR(faster, 1, 0.1);
  }
}

TEST(Spray, LoopsWithTheSea) {
  for (const SprayKind kind : {SprayKind::kStorm, SprayKind::kSurf}) {
    const SceneDescription scene = spray_scene(kind, {"time.loop=9.1", "time.start=0"});
    EXPECT_GT(mean_of(spray_light(scene, 3)) + mean_of(spray_light(scene, 130)), 0);
    for (const int frame : {3, 130})
      EXPECT_TRUE(draw(scene, ViewMode::kBeauty, frame) == draw(scene, ViewMode::kBeauty, frame + 273)) << frame;
    // The clock wraps between these two.
    const auto at = [&](const char* start) { return draw(spray_scene(kind, {"time.loop=9.1", start})); };
    EXPECT_GT(measure_difference(at("time.start=9.09999"), at("time.start=9.10001")).psnr, 55);
  }
}

// At 100 frames a second, 25 frames span a step of the lattice.
TEST(Spray, NeitherPopsNorPulses) {
  for (const SprayKind kind : kSprayKinds) {
    const World world(spray_scene(kind, {"output={width=320,height=180,fps=100}"}));
    const World bare(without_spray(world.scene), &world);
    PassRenderer with(world, open_cpu_device());
    PassRenderer without(bare, open_cpu_device());
    std::vector<double> changes;
    std::vector<int> before;
    for (int frame = 1; frame <= 54; ++frame) {
      const Image sprayed = draw(with, whole_frame(world.scene, frame));
      const Image plain = draw(without, whole_frame(world.scene, frame));
      std::vector<int> added(plain.pixels.size());
      std::ranges::transform(sprayed.pixels, plain.pixels, added.begin(), std::minus<>());
      if (frame > 1)
        changes.push_back(std::transform_reduce(added.begin(), added.end(), before.begin(), 0.0, std::plus<>(),
                                                [](int a, int b) { return std::abs(a - b); }));
      before = added;
    }
    double worst = 0;
    for (std::size_t i = 1; i + 1 < changes.size(); ++i)
      worst = std::max(worst, 2 * changes[i] / (changes[i - 1] + changes[i + 1]));
    fmt::print("the largest change is {:.3f} of its neighbours'\n", worst);
    EXPECT_GT(std::ranges::min(changes), 0);
    EXPECT_LT(worst, 1.25);
  }
}

TEST(Spray, RegionsLeaveNoSeamWhereMistIsDrawnCoarsely) {
  const World world(spray_scene(SprayKind::kSurf, {"output={width=1281,height=301}", "render={samples=2,shutter=1}"}));
  PassRenderer renderer(world, open_cpu_device());
  Pass pass = bands_of(world.scene, 1, kEveryPass).front();
  const std::vector<float> whole = linear_rows(renderer, pass);
  pass.region_size = {650, 134};
  EXPECT_TRUE(linear_rows(renderer, pass) == whole);
}

TEST(Spray, IsInAlphaButNotInTheDataPasses) {
  const SceneDescription scene =
      spray_scene(SprayKind::kSurf, {"render.transparent=true", "time.start=18.3", "camera.position=[0,1.5,-3]"});
  EXPECT_GT(alpha_sum(draw(scene)), alpha_sum(draw(without_spray(scene))) + 100);
  const auto data = [](const SceneDescription& of) {
    const World world(of);
    PassRenderer renderer(world, open_cpu_device());
    const Pass pass = bands_of(of, 1, {.is_linear = true, .passes = kDataPasses}).front();
    std::vector<float> rows = linear_rows(renderer, pass);
    const int row_length = pass.rect.width * pass.layout.pixel_bytes() / 4;
    for (int y = 0; y < pass.rect.height; ++y)
      std::fill_n(row_of(rows.data(), y, row_length), 4 * pass.rect.width, 0.0f);
    return rows;
  };
  EXPECT_TRUE(data(scene) == data(without_spray(scene)));
}

TEST(Spray, IsHiddenByWhatStandsBeforeIt) {
  const auto brightest = [](const char* place) {
    return std::ranges::max(spray_light(
        spray_scene(SprayKind::kSurf,
                    {fmt::format("objects.wall={{mesh='box',floats=false,scale=[90,30,0.2],position={}}}", place)})));
  };
  EXPECT_EQ(brightest("[0,0,-7]"), 0);
  EXPECT_GT(brightest("[0,0,-70]"), 0);
}

TEST(Spray, GlowsAgainstTheSun) {
  const auto light = [](int azimuth) {
    return Light(spray_scene(SprayKind::kStorm,
                             {"wind.speed=27", "camera={position=[0,30,0],pitch=3,fov=4}",
                              fmt::format("sun={{elevation=15,azimuth={}}}", azimuth), "render.transparent=true"}))
        .mean(0, 40)
        .y;
  };
  EXPECT_GT(light(0), 3 * light(90));
}

TEST(Spray, WhitensTheAirFromForceTen) {
  const auto opacity = [](int wind) {
    const Image sky =
        draw(spray_scene(SprayKind::kStorm, {fmt::format("wind.speed={}", wind), "waves.local.height=3",
                                             "camera={position=[0,14,0],pitch=3,fov=2}", "render.transparent=true"}));
    return sky.pixels[3] / 255.0;
  };
  EXPECT_EQ(opacity(20), 0);
  EXPECT_GT(opacity(26), 0.005);
  EXPECT_GT(opacity(35), 4 * opacity(26));
}

// Against the sky, from just above still water.
double hull_spray_cover(const std::string& path, int frame = 1, const std::string& keys = "") {
  const SceneDescription scene =
      spray_scene(SprayKind::kHull, {"wind.speed=0", "waves.local.enabled=false", "render.transparent=true",
                                     "camera={position=[0,0.5,25],look_at=[4,0.5,0],focal_length=50}",
                                     "objects.boat={position=" + path + keys + "}"});
  return alpha_sum(draw(scene, ViewMode::kBeauty, frame)) -
         alpha_sum(draw(without_spray(scene), ViewMode::kBeauty, frame));
}

TEST(Spray, AHullThrowsMoreWithSpeedAndNoneAtRest) {
  const auto cover = [](int speed) {
    return hull_spray_cover(fmt::format("[{{time=0,value=[0,0,0]}},{{time=1,value=[{},0,0]}}]", -speed));
  };
  EXPECT_EQ(cover(0), 0);
  EXPECT_GT(cover(8), 1);
  EXPECT_GT(cover(16), 3 * cover(8));
}

TEST(Spray, FliesOnAfterItsHullHasLeftTheWater) {
  const auto cover = [](int frame) {
    return hull_spray_cover("[{time=0,value=[0,0,0]},{time=60,value=[-924,6,0]}]", frame,
                            ",mesh='box',scale=[2.5,0.1,7],floats=false");
  };
  EXPECT_GT(cover(17), 0.5 * cover(14));
  EXPECT_GT(cover(14), 10);
}

TEST(Spray, StaysPutWhenTheCamerasAnchorMoves) {
  for (const SprayKind kind : {SprayKind::kStorm, SprayKind::kSurf}) {
    const auto picture = [&](const char* x) {
      return draw(spray_scene(
          kind, {"output={width=320,height=180}", "time.start=18.3", fmt::format("camera.position=[{},6,-3]", x)}));
    };
    EXPECT_GT(measure_difference(picture("0.49999"), picture("0.50001")).psnr, 55);
  }
}

TEST(Spray, IsTheSameBehindAnOrthographicCameraAsBeforeIt) {
  const auto added = [](int back) {
    return mean_of(spray_light(spray_scene(
        SprayKind::kHull,
        {"sky.visibility=1e6", "unset=['camera.focal_length']",
         fmt::format("camera={{projection='orthographic',extent=30,position=[8,{0},{1}],look_at=[8,{2},{3}]}}", back,
                     2 * back, back - 1, 2 * back - 2)})));
  };
  EXPECT_NEAR(added(-15) / added(15), 1, 0.02);
}

TEST(Spray, ASeaThatThrowsNoneAllocatesNothingForIt) {
  const auto bytes = [](const SceneDescription& scene) {
    const World world(scene);
    const auto device = std::make_shared<CountingDevice>(open_cpu_device());
    PassRenderer renderer(world, device);
    draw(renderer, whole_frame(scene, 1));
    return device->peak_bytes;
  };
  EXPECT_EQ(bytes(small_scene("buoy", {"wind.speed=5"})), bytes(without_spray(small_scene("buoy", {"wind.speed=5"}))));
  EXPECT_GT(bytes(small_scene("storm")), bytes(without_spray(small_scene("storm"))));
}

TEST(Spray, ACameraInsideAPlumeSeesAFiniteWhiteout) {
  const Light light(spray_scene(SprayKind::kHull,
                                {"spray.amount=10", "camera={position=[8,1.1,0],look_at=[0,0.8,0],focal_length=12}"}));
  EXPECT_TRUE(std::ranges::all_of(light.planes, [](float value) { return std::isfinite(value); }));
  EXPECT_GT(light.mean(50, 91).y, light.mean(0, 10).y);
}

}  // namespace
}  // namespace spindrift
