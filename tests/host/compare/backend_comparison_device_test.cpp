#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "host/compare/backend_comparison.h"
#include "host/compare/picture_difference.h"
#include "host/frame/pass.h"
#include "host/io/files.h"
#include "host/io/hdr_image.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/presets.h"
#include "host/scene/scene.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/devices.h"
#include "support/gltf.h"
#include "support/linear_rows.h"
#include "support/programs.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

void expect_parity(const TestDevice& device, const SceneDescription& scene, int frame) {
  const World world(scene);
  for (const StageVerdict& stage :
       compare_backends(world, whole_frame(scene, frame), device.open_reference(), device.open()).stages) {
    EXPECT_TRUE(stage.passes) << fmt::format("{}: largest {:.3g}, RMS {:.3g} ({}); allowed: {}", stage.name,
                                             stage.largest, stage.rms, stage.unit, stage.tolerance);
  }
}

ON_EVERY_DEVICE(Parity);

TEST_P(Parity, HoldsForEveryBuiltInScene) {
  for (const Preset& preset : presets()) {
    SCOPED_TRACE(preset.name);
    expect_parity(GetParam(), small_scene(std::string(preset.name)), preset.name == "rogue-wave" ? 110 : 17);
  }
}

TEST_P(Parity, HoldsForSeededRandomScenes) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    const Keys keys = random_scene(seed);
    SCOPED_TRACE(fmt::format("--set '{}'", fmt::join(keys, "' --set '")));
    expect_parity(GetParam(), small_scene("open-sea", keys), static_cast<int>(seed * seed));
  }
}

TEST_P(Parity, HoldsForMaterialsAndForHullsFromBelowAndWithin) {
  const TemporaryFolder folder;
  const std::string mesh = folder.path() / "a.glb";
  elaborate_board().save(mesh);
  for (const char* camera : {"camera={position=[1,2,0],look_at='a'}", "camera={position=[1,-2,-2],look_at='a'}",
                             "camera={mount='b',position=[0,0.4,2.5],pitch=20}"}) {
    SCOPED_TRACE(camera);
    expect_parity(GetParam(),
                  small_scene("open-sea", {"waves.local.height=0.3", camera,
                                           fmt::format("objects.a={{mesh='{}',position=[0,0,-6]}}", mesh),
                                           "objects.b={mesh='boat',draft=1.05,position=[5,0,-9]}"}),
                  3);
  }
}

TEST_P(Parity, HoldsForKeyedSurfInRainByLamplight) {
  expect_parity(GetParam(),
                small_scene("beach", {"waves.swell.height=[{time=0,value=0.5},{time=2,value=1.5}]", "rain.rate=15",
                                      "sun.elevation=-30", "lights.a={position=[0,9,-20],color=[1,0.6,0.3]}",
                                      "foam.lifetime=0.5"}),
                25);
}

TEST_P(Parity, HoldsForEveryView) {
  const World world(small_scene("open-sea", {"camera.pitch=-14"}));
  PassRenderer trusted(world, GetParam().open_reference());
  PassRenderer tested(world, open());
  for (std::size_t mode = 1; mode < kViewModeNames.size(); ++mode) {
    const Pass pass = whole_frame(world.scene, 3, static_cast<ViewMode>(mode));
    EXPECT_GE(measure_difference(draw(trusted, pass), draw(tested, pass)).share_within_two, 0.995)
        << kViewModeNames[mode];
  }
}

TEST_P(Parity, HoldsForEveryChannelOfAPlate) {
  const Keys objects{"output={width=96,height=48}", "objects.a={position=[2,0,-9],holdout=true}",
                     "objects.b.position=[-3,0,-12]"};
  for (const Keys& keys : {Keys{"render.transparent=true", "output.colorspace=acescg"},
                           objects + Keys{"camera.distortion=[-0.3,0.1,0.01,0]", "render.overscan=0.05"},
                           objects + Keys{"camera={projection='fisheye',fov=100}"},
                           objects + Keys{"camera.projection=equirectangular", "spray.amount=0", "render.bloom=0.1"}}) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(keys, " ")));
    const World world(small_scene("open-sea", keys + Keys{"wind.speed=18", "foam.lifetime=0.5",
                                                          "camera.heading=[{frame=0,value=0},{frame=9,value=9}]"}));
    PassRenderer trusted(world, GetParam().open_reference());
    PassRenderer tested(world, open());
    const Pass pass = bands_of(world.scene, 3, kEveryPass).front();
    const std::vector<float> a = linear_rows(trusted, pass);
    const std::vector<float> b = linear_rows(tested, pass);
    std::vector<int> misses(pass.layout.pixel_bytes() / sizeof(float));
    for (std::size_t i = 0; i < a.size(); ++i)
      misses[i / pass.rect.width % misses.size()] +=
          a[i] == b[i] || std::abs(a[i] - b[i]) < 0.002f * (1 + std::abs(a[i])) ? 0 : 1;
    for (const int count : misses) EXPECT_LT(count, 0.005 * pass.rect.width * pass.rect.height);
  }
}

TEST_P(Parity, HoldsForAMaskedSeaAndItsProbes) {
  SceneDescription scene = small_scene("crossing", {"sea.depth=20", "waves.fan.type=gerstner-fan"});
  scene.sea.mask = {std::make_shared<GreyImage>(GreyImage{2, 2, {0, 1, 0.5f, 0.2f}}), {0, -150}, {120, 200}};
  expect_parity(GetParam(), scene, 1);
  ProbedSea trusted(scene);
  Prober tested(trusted.world, open());
  tested.go_to(3);
  const std::vector<Vec2d> points = scattered_points(333, 300, {-150, -300});
  const std::vector<WaterSample> expected = trusted.at(3, points);
  const std::vector<WaterSample> found = tested.sample(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_NEAR(found[i].displacement.y, expected[i].displacement.y, 1e-3);
    ASSERT_NEAR(found[i].normal.x, expected[i].normal.x, 5e-3);
    ASSERT_NEAR(found[i].velocity.z, expected[i].velocity.z, 1e-3);
  }
}

TEST_P(Parity, HoldsUnderAPhotographedSky) {
  SceneDescription scene = small_scene("open-sea");
  Dice dice(1);
  HdrImage picture{200, 50, std::vector<Quad<float>>(10'000)};
  for (Quad<float>& texel : picture.texels)
    texel = as_quad(convert<float>(Vec3d{dice.between(0.5, 1), dice.between(0.5, 1), 1}));
  picture.texels[40 * 200 + 90] = {3e3, 2e3, 1e3, 0};
  scene.sky = {SkyType::kHdri, 20e3, 0, 0, {}, {}, std::make_shared<HdrImage>(picture), 25};
  expect_parity(GetParam(), scene, 1);
}

}  // namespace
}  // namespace spindrift
