#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <vector>

#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/display.h"
#include "kernels/math/lanes.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/plates.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Plates, ExrHoldsAnHdrSkysOwnValuesTimesTheExposureEvenPastAHalfsRange) {
  for (const float level : {3.0f, 1e6f, 1e-7f}) {
    write_even_sky(level);
    render({"sky={type='hdri',file='sky.exr'}", "render.exposure=-1", "foam.amount=0"}, {"-o", "a.EXR"});
    const ExrFile file("a.EXR");
    EXPECT_THAT(file.channels, ElementsAre(testing::Key("A"), testing::Key("B"), testing::Key("G"), testing::Key("R"),
                                           testing::Key("Z")));
    EXPECT_NEAR(file.at("G", 100, 5) / level, 0.5, 1e-3);
    EXPECT_EQ(file.at("A", 100, 5), 1);
    EXPECT_EQ(file.at("Z", 100, 5), INFINITY);
    EXPECT_EQ(file.header.channels()["R"].type, level == 3 ? Imf::HALF : Imf::FLOAT);
    EXPECT_EQ(file.header.channels()["Z"].type, Imf::FLOAT);
  }
}

TEST_F(Plates, ExrOfANightKeepsItsDarkValuesBesideABrightLamp) {
  render({"sun.elevation=-40", "camera.pitch=0", "lights.a={position=[0,9,-60],intensity=1e5}"}, {"-o", "a.exr"});
  const ExrFile file("a.exr");
  EXPECT_EQ(file.header.channels()["G"].type, Imf::FLOAT);
  EXPECT_GT(std::ranges::max(file.channels.at("G")), 1.0f / 64);
}

TEST_F(Plates, ATransparentSeaOverItsOwnSkyIsTheOpaquePicture) {
  write_even_sky(0.5f);
  const Keys keys{"sky={type='hdri',file='sky.exr'}", "camera.roll=7", "camera.pitch=0", "render.samples=7",
                  "render.tonemap=none"};
  render(keys, {"-o", "opaque.exr"});
  for (const char* path : {"clear.exr", "clear.png"}) render(keys + Keys{"render.transparent=true"}, {"-o", path});
  const ExrFile opaque("opaque.exr");
  const ExrFile clear("clear.exr");
  const Image png = read_image("clear.png");
  EXPECT_THAT(output_of({"pngcheck", "-vt", "clear.png"}),
              AllOf(HasSubstr("RGB+alpha"), HasSubstr("sRGB"), HasSubstr("Spindrift")));
  std::set<int> alphas;
  for (int y = 0; y < 180; ++y) {
    for (int x = 0; x < 320; ++x) {
      const double alpha = clear.at("A", x, y);
      ASSERT_NEAR(clear.at("G", x, y) + (1 - alpha) * opaque.at("G", 0, 0), opaque.at("G", x, y), 0.004);
      const std::uint8_t* rgba = row_of(png.pixels.data(), y * 320 + x, 4);
      ASSERT_NEAR(rgba[3], 255 * alpha, 0.7);
      // The meter puts an even sky at 0.5.
      const double straight = alpha > 0 ? clear.at("G", x, y) / alpha : 0;
      ASSERT_NEAR(rgba[1], 255 * srgb_encode(min(static_cast<float>(straight), 1.0f)), 1.3);
      alphas.insert(rgba[3]);
    }
  }
  EXPECT_THAT(alphas, ElementsAre(0, 36, 73, 109, 146, 182, 219, 255));
}

TEST_F(Plates, AStillInBandsIsWrittenAsIfItWereWhole) {
  const Keys keys{"output.width=24",         "output.height=8300", "camera.vertical_fov=60",
                  "render.triangle_size=64", "sea.resolution=32",  "render.bloom=0.1"};
  for (const char* path : {"a.png", "a.exr"}) render(keys, {"-s", "24x8300", "-o", path});
  const World world(scene_with("open-sea", keys));
  PassRenderer renderer(world, open_cpu_device());
  EXPECT_GT(bands_of(world.scene, 1, {}).size(), 8U);
  EXPECT_TRUE(read_image("a.png") == draw(renderer, whole_frame(world.scene, 1)));
  const Pass pass = bands_of(world.scene, 1, {.is_linear = true, .may_be_cut = false}).front();
  std::vector<float> rows(pass.bytes() / sizeof(float));
  renderer.render(pass, reinterpret_cast<std::uint8_t*>(rows.data()));
  const ExrFile file("a.exr");
  for (int y = 0; y < 8300; ++y) ASSERT_EQ(file.at("G", 7, y), rows[(4 * y + 1) * 24 + 7]) << y;
}

}  // namespace
}  // namespace spindrift
