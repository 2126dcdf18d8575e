// Light passes, mattes and holdouts.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "host/io/image.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/plates.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr std::array kLightLayers{"reflection.", "glitter.", "body.", "whitewater.", "objects.", "haze."};
constexpr const char* kAllLight = "reflection,glitter,body,whitewater,objects,haze,matte";

TEST_F(Plates, LightPassesAddUpToThePictureAndLeaveItAsItWas) {
  const std::vector<std::pair<std::string, Keys>> cases{
      {"speedboat", {"render={samples=3,shutter=0.5}", "camera.f_stop=0.5", "output.colorspace=acescg"}},
      {"surf", {"camera={projection='fisheye',fov=90}"}},
      {"moonlight", {"rain.rate=5"}},
      {"open-sea", {"camera.position=[0,-3,0]", "objects.a.position=[0,0,-9]"}}};
  for (const auto& [scene, keys] : cases) {
    SCOPED_TRACE(scene);
    const ExrFile alone = plate(scene, keys);
    const ExrFile file = plate(scene, keys, kAllLight);
    EXPECT_TRUE(file.channels.at("G") == alone.channels.at("G"));
    for (const std::string channel : {"R", "G", "B"}) {
      double worst = 0, least = 0;
      file.for_each_pixel([&](int x, int y) {
        double sum = 0;
        for (const char* layer : kLightLayers) {
          sum += file.at(layer + channel, x, y);
          least = std::min(least, file.at(layer + channel, x, y) / file.at(channel, x, y));
        }
        worst = std::max(worst, std::abs(sum / file.at(channel, x, y) - 1));
      });
      EXPECT_LT(worst, 1e-3);
      EXPECT_GT(least, -1e-3);
    }
  }
}

TEST_F(Plates, OnStillWaterTheReflectionIsFresnelsAndTheHazeKoschmieders) {
  write_even_sky(1);
  const ExrFile file = plate("open-sea",
                             {"sky={type='hdri',file='sky.exr',visibility=5000}", "wind.speed=0", "unset=['waves']",
                              "camera={position=[0,20,0],pitch=-90,fov=10}"},
                             kAllLight);
  const double haze = file.at("haze.G", 80, 45);
  EXPECT_NEAR(haze, 1 - std::exp(-3.912 * 20 / 5000), 0.0005);
  EXPECT_NEAR(file.at("reflection.G", 80, 45) / (1 - haze), 0.0204, 0.001);
  EXPECT_GT(file.at("body.B", 80, 45), 3 * file.at("body.R", 80, 45));
  for (const char* channel : {"glitter.G", "whitewater.G", "objects.G"}) EXPECT_EQ(file.sum(channel), 0) << channel;
}

TEST_F(Plates, EachLightPassFollowsItsOwnCause) {
  const Keys keys{"wind.speed=16", "sky={clouds=0,high_clouds=0}", "camera={position=[0,20,0],pitch=-10,heading=0}",
                  "sun={elevation=25,azimuth=0}"};
  const ExrFile usual = plate("open-sea", keys, kAllLight);
  const ExrFile black =
      plate("open-sea", keys + Keys{"water={absorption=[9,9,9],scattering=[0,0,0]}", "foam.amount=0", "spray.amount=0"},
            kAllLight);
  EXPECT_LT(black.sum("body.G"), 0.02 * usual.sum("body.G"));
  EXPECT_EQ(black.sum("whitewater.G"), 0);
  EXPECT_GT(usual.sum("whitewater.G"), 0.005 * usual.sum("G"));
  EXPECT_NEAR(black.sum("reflection.G") / usual.sum("reflection.G"), 1, 0.1);
  EXPECT_LT(plate("open-sea", keys + Keys{"sun.azimuth=180"}, kAllLight).sum("glitter.G"),
            0.01 * usual.sum("glitter.G"));
  EXPECT_NEAR(usual.at("haze.G", 9, 0) / usual.at("G", 9, 0), 1, 1e-3);
  const ExrFile night = plate(
      "open-sea", keys + Keys{"sun.elevation=-40", "lights.a={position=[0,20,-90],intensity=1e5}"}, "glitter,body");
  EXPECT_GT(night.sum("glitter.R"), 10 * night.sum("body.R"));
  const ExrFile land = plate("beach", {"camera={position=[0,30,60],pitch=-89}"}, kAllLight);
  EXPECT_NEAR(land.sum("objects.G") / land.sum("G"), 1, 0.02);
  EXPECT_NEAR(land.sum("matte.ground"), 160 * 90, 1);
}

// A box 20 pixels square crosses 10 pixels while the shutter is open.
const Keys kFlyingBox{"camera={projection='orthographic',extent=16,position=[0,30,0],pitch=-90,heading=0}",
                      "spray.amount=0",
                      "sky.visibility=1e6",
                      "objects.ship={mesh='box',scale=2,heading=0,floats=false,wake=false}",
                      "objects.ship.position=[{frame=14,value=[-2,29,0]},{frame=16,value=[2,29,0]}]",
                      "objects.other={mesh='sphere',floats=false,position=[5,9,0]}",
                      "render={samples=32,shutter=0.5}"};

TEST_F(Plates, MattesHoldEachThingsCoverUnderMotionBlur) {
  const ExrFile file = plate("open-sea", kFlyingBox, "matte");
  EXPECT_NEAR(file.sum("matte.ship"), 400, 2);
  EXPECT_NEAR(file.sum("matte.other"), 78.5, 2);
  for (int x = 66; x < 75; ++x) EXPECT_NEAR(file.at("matte.ship", x, 45), (x + 0.5 - 65) / 10, 0.04) << x;
  file.for_each_pixel([&](int x, int y) {
    ASSERT_NEAR(file.at("matte.sea", x, y) + file.at("matte.ship", x, y) + file.at("matte.other", x, y), 1, 1e-5);
  });
  EXPECT_TRUE(file.channels.at("matte_ship.Y") == file.channels.at("matte.ship"));
  const ExrFile surf = plate("surf", {"render.transparent=true"}, "matte");
  EXPECT_GT(surf.sum("matte.spray"), 100);
  EXPECT_NEAR((surf.sum("matte.sea") + surf.sum("matte.spray") + surf.sum("matte.ground")) / surf.sum("A"), 1, 1e-3);
}

TEST_F(Plates, AShipLaidIntoItsHoldoutLeavesNoFringe) {
  const Keys keys{"render={samples=8,shutter=1}", "sky={visibility=1e6,clouds=0}",
                  "camera={follow='surface',position=[0,2,0],pitch=0,heading=0}",
                  "objects.ship={mesh='boat',position=[{time=0,value=[-5,0,-14]},{time=1,value=[5,0,-14]}]}"};
  const ExrFile whole = plate("open-sea", keys, "objects,matte");
  const ExrFile hole = plate("open-sea", keys + Keys{"objects.ship.holdout=true"}, "matte");
  // The ship lacks the haze before it, which is too little to see but is no small share of a black window.
  const double mean = whole.sum("G") / (160 * 90);
  int blurred = 0;
  whole.for_each_pixel([&](int x, int y) {
    const double cover = whole.at("matte.ship", x, y);
    blurred += cover > 0.1 && cover < 0.9 ? 1 : 0;
    ASSERT_NEAR(hole.at("A", x, y) + cover, 1, 1e-3) << x << ", " << y;
    ASSERT_NEAR(hole.at("G", x, y) + whole.at("objects.G", x, y), whole.at("G", x, y),
                0.002 * std::max(mean, whole.at("G", x, y)))
        << x << ", " << y;
  });
  EXPECT_GT(blurred, 150);
}

TEST_F(Plates, AHoldoutOutOfViewChangesNoColour) {
  const auto picture = [](const char* key) {
    return draw(small_scene("glitter", {"objects.a.position=[0,0,900]", key}));
  };
  const Image opaque = picture("objects.a.holdout=false");
  const Image with_alpha = picture("objects.a.holdout=true");
  ASSERT_EQ(with_alpha.channels, 4);
  for (std::size_t i = 0; i < opaque.pixels.size() / 3; ++i)
    ASSERT_LE(std::abs(with_alpha.pixels[4 * i + 1] - opaque.pixels[3 * i + 1]), 1) << i;
}

TEST_F(Plates, AovsThatASceneCannotGiveAreRefused) {
  const auto log_of = [](const char* key, const char* aov) {
    return run_small("render", "open-sea", {"--set", key, "--aov", aov}).log;
  };
  EXPECT_THAT(log_of("objects.spray={}", "matte"), HasSubstr("matte.spray"));
  EXPECT_THAT(log_of("render.shading=classic", "body"), HasSubstr("render.shading"));
  EXPECT_THAT(files_in("."), IsEmpty());
}

}  // namespace
}  // namespace spindrift
