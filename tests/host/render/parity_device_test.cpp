// Each device against the CPU, stage by stage. A test's name ends in the device that it ran on.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/compare/backend_comparison.h"
#include "host/scene/presets.h"
#include "support/devices.h"
#include "support/random_scene.h"

namespace spindrift {
namespace {

// The fastest instruction set is held to the slowest, and all else to the fastest.
std::unique_ptr<Device> reference_for(const TestDevice& device) {
  const auto sets = usable_instruction_sets();
  return open_cpu_device(device.instructions == sets.front() ? *sets.back() : *sets.front());
}

void expect_parity(const TestDevice& device, const Scene& scene, int frame) {
  const World world(scene);
  for (const StageVerdict& stage :
       compare_backends(world, whole_frame(scene, frame), reference_for(device), device.open()).stages) {
    EXPECT_TRUE(stage.passes) << fmt::format("{}: largest {:.3g}, RMS {:.3g} ({}); allowed: {}", stage.name,
                                             stage.largest, stage.rms, stage.unit, stage.tolerance);
  }
}

ON_EVERY_DEVICE(Parity);

TEST_P(Parity, HoldsForEveryBuiltInScene) {
  for (const Preset& preset : presets()) {
    SCOPED_TRACE(preset.name);
    expect_parity(GetParam(), small_scene(std::string(preset.name)), 17);
  }
}

TEST_P(Parity, HoldsForSeededRandomScenes) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    const Keys keys = random_scene(seed);
    SCOPED_TRACE(fmt::format("--set '{}'", fmt::join(keys, "' --set '")));
    expect_parity(GetParam(), small_scene("open-sea", keys), static_cast<int>(seed * seed));
  }
}

TEST_P(Parity, HoldsForEveryView) {
  const World world(small_scene("open-sea", {"camera.pitch=-14"}));
  Renderer trusted(world, reference_for(GetParam()));
  Renderer tested(world, open());
  for (std::size_t mode = 1; mode < kViewModeNames.size(); ++mode) {
    const Pass pass = whole_frame(world.scene, 3, static_cast<ViewMode>(mode));
    EXPECT_GE(measure_difference(draw(trusted, pass), draw(tested, pass)).share_within_two, 0.995)
        << kViewModeNames[mode];
  }
}

std::vector<float> linear_rows(Renderer& renderer, const Pass& pass) {
  std::vector<float> rows(pass.bytes() / sizeof(float));
  renderer.render(pass, reinterpret_cast<std::uint8_t*>(rows.data()));
  return rows;
}

constexpr Rendition kEveryPass{.is_linear = true, .passes = (1 << kDataPassCount) - 1};

TEST_P(Parity, HoldsForEveryChannelOfAPlate) {
  const World world(small_scene("open-sea", {"wind.speed=18", "render.transparent=true",
                                             "camera.heading=[{frame=0,value=0},{frame=9,value=9}]"}));
  Renderer trusted(world, reference_for(GetParam()));
  Renderer tested(world, open());
  const Pass pass = bands_of(world.scene, 3, kEveryPass).front();
  const std::vector<float> a = linear_rows(trusted, pass);
  const std::vector<float> b = linear_rows(tested, pass);
  std::vector<int> misses(pass.layout.pixel_bytes() / sizeof(float));
  for (std::size_t i = 0; i < a.size(); ++i)
    misses[i / 161 % misses.size()] += a[i] == b[i] || std::abs(a[i] - b[i]) < 0.002f * (1 + std::abs(a[i])) ? 0 : 1;
  for (const int count : misses) EXPECT_LT(count, 0.005 * 161 * 91);
}

TEST_P(Parity, HoldsForAMaskedSeaAndItsProbes) {
  Scene scene = small_scene("crossing", {"sea.depth=20", "waves.fan.type=gerstner-fan"});
  scene.sea.mask = {{2, 2, {0, 1, 0.5f, 0.2f}}, {0, -150}, {120, 200}};
  expect_parity(GetParam(), scene, 1);
  ProbedSea trusted(scene);
  Prober tested(trusted.sea, open());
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
  Scene scene = small_scene("open-sea");
  Dice dice(1);
  HdrPicture picture{200, 50, std::vector<Quad<float>>(10'000)};
  for (Quad<float>& texel : picture.texels)
    texel = as_quad(convert<float>(Vec3d{dice.between(0.5, 1), dice.between(0.5, 1), 1}));
  picture.texels[40 * 200 + 90] = {3e3, 2e3, 1e3, 0};
  scene.sky = {SkyType::kHdri, 20e3, 0, {}, {}, std::make_shared<HdrPicture>(picture), 25};
  expect_parity(GetParam(), scene, 1);
}

ON_EVERY_DEVICE(Purity);

TEST_P(Purity, AFrameIsTheSameWhateverWasDrawnBeforeIt) {
  const World world(small_scene("sunset", {"sun.elevation=[{frame=1,value=30},{frame=9,value=2}]",
                                           "camera.pitch=[{frame=1,value=-60},{frame=9,value=0}]"}));
  Renderer fresh(world, open());
  Renderer used(world, open());
  for (const int frame : {9, 1}) draw(used, whole_frame(world.scene, frame));
  EXPECT_TRUE(draw(fresh, whole_frame(world.scene, 7)) == draw(used, whole_frame(world.scene, 7)));
}

// Patches are kept for as long as the camera's view is the same.
TEST_P(Purity, AFrameIsTheSameAfterOneWhoseCameraDiffersInOneWayOrNone) {
  for (const char* key :
       {"camera.fov=[{frame=1,value=20},{frame=2,value=50}]", "camera.heading=[{frame=1,value=0},{frame=2,value=90}]",
        "camera.position=[{frame=1,value=[0,30,0]},{frame=2,value=[5,30,0]}]", "camera.fov=50"}) {
    const World world(small_scene(
        "aerial", {"output.width=64", "output.height=36", "camera.position=[0,30,0]", "sky.type=gradient", key}));
    Renderer fresh(world, open());
    Renderer used(world, open());
    draw(used, whole_frame(world.scene, 1));
    EXPECT_TRUE(draw(fresh, whole_frame(world.scene, 2)) == draw(used, whole_frame(world.scene, 2))) << key;
  }
}

TEST_P(Purity, PiecesLeaveNoSeamInLightGlowAlphaOrData) {
  for (const char* key : {"sky.clouds=0.5", "render={transparent=true,samples=2,shutter=1}"}) {
    const World world(
        small_scene("open-sea", {"render.bloom=0.1", "render.triangle_size=32", "foam.lifetime=0.5", key}));
    Renderer renderer(world, open());
    Pass pass = bands_of(world.scene, 1, kEveryPass).front();
    const std::vector<float> whole = linear_rows(renderer, pass);
    pass.piece = {90, 38};
    EXPECT_TRUE(linear_rows(renderer, pass) == whole) << key;
  }
}

TEST_P(Purity, APartOfThePictureHasThePixelsOfTheWhole) {
  const World world(small_scene("open-sea"));
  Renderer renderer(world, open());
  Pass pass = whole_frame(world.scene, 1);
  const Picture whole = draw(renderer, pass);
  pass.rect = {19, 23, 131, 41};
  const Picture part = draw(renderer, pass);
  for (int y = 0; y < part.height; ++y) {
    for (int x = 0; x < part.width; ++x) {
      const Vec3<int> difference = pixel_at(part, x, y) - pixel_at(whole, x + 19, y + 23);
      ASSERT_EQ(dot(difference, difference), 0) << x << ", " << y;
    }
  }
}

}  // namespace
}  // namespace spindrift
