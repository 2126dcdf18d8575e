#include <ImfFloatAttribute.h>
#include <ImfStandardAttributes.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "host/io/image.h"
#include "host/io/json.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/plates.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Plates, AcesCgIsThePublishedMatrixAwayAndSaysSo) {
  const ExrFile usual = plate("sunset", {});
  const ExrFile aces = plate("sunset", {"output.colorspace=acescg"});
  EXPECT_EQ(Imf::chromaticities(aces.header).green, Imath::V2f(0.165f, 0.83f));
  usual.for_each_pixel([&](int x, int y) {
    const Vec3d colour = usual.rgb(x, y);
    ASSERT_NEAR(dot(colour, Vec3d{0.6131, 0.3395, 0.0474}) / aces.at("R", x, y), 1, 2e-3);
    ASSERT_NEAR(dot(colour, Vec3d{0.0702, 0.9164, 0.0135}) / aces.at("G", x, y), 1, 2e-3);
    ASSERT_NEAR(dot(colour, Vec3d{0.0206, 0.1096, 0.8698}) / aces.at("B", x, y), 1, 2e-3);
  });
}

TEST_F(Plates, TheHeadersGainTurnsTheExrIntoThePng) {
  const ExrFile file =
      plate("overcast", {"render={tonemap='none',exposure=-1}", "unset=['film']"}, "depth", {"-o", "plate.png"});
  const float gain = file.header.typedAttribute<Imf::FloatAttribute>("displayGain").value();
  EXPECT_FLOAT_EQ(Json::parse(contents("plate.json"))["display_gain"], gain);
  const Image picture = read_image("plate.png");
  file.for_each_pixel([&](int x, int y) {
    ASSERT_NEAR(pixel_at(picture, x, y).y, 255 * linear_to_srgb(gain * static_cast<float>(file.at("G", x, y))), 1.1);
  });
}

TEST_F(Plates, NukesMotionHasYUp) {
  // As the camera tips down and turns left, the sky moves up and right.
  const ExrFile file = plate("open-sea",
                             {"camera.pitch=[{frame=15,value=9},{frame=16,value=8}]",
                              "camera.heading=[{frame=15,value=0},{frame=16,value=-2}]", "camera.fov=50"},
                             "motion");
  const double pixels_per_degree = 80 / std::tan(0.43633) * 0.017453;
  EXPECT_NEAR(file.at("forward.u", 80, 45), 2 * pixels_per_degree, 0.15);
  EXPECT_NEAR(file.at("forward.v", 80, 45), pixels_per_degree, 0.15);
}

TEST_F(Plates, AFrozenSeaHasNoMotion) {
  const ExrFile file = plate("open-sea", {"time.speed=0", "camera={position=[0,6,0],heading=0,pitch=-20}"}, "motion");
  file.for_each_pixel([&](int x, int y) { ASSERT_NEAR(file.at("motion.Y", x, y), 0, 1e-4); });
}

TEST_F(Plates, OverscanWidensOnlyTheDataWindow) {
  const Keys keys{"objects.a={mesh='box',scale=3,position=[-9,0,-25]}",
                  "camera={position=[0,6,0],heading=0,pitch=-6,fov=40}", "film={grain=0.5,vignette=0.5}",
                  "unset=['film']"};
  const ExrFile usual = plate("open-sea", keys, "position", {"-o", "usual.png", "--labels", "usual.json"});
  const ExrFile wide =
      plate("open-sea", keys + Keys{"render.overscan=0.1"}, "position", {"-o", "wide.png", "--labels", "wide.json"});
  EXPECT_EQ(wide.header.displayWindow(), usual.header.dataWindow());
  EXPECT_EQ(wide.header.dataWindow(), Imath::Box2i({-16, -10}, {175, 99}));
  EXPECT_EQ(Imf::worldToNDC(wide.header), Imf::worldToNDC(usual.header));
  const Imath::V3d corner(wide.at("position.X", 0, 109), wide.at("position.Y", 0, 109), wide.at("position.Z", 0, 109));
  EXPECT_NEAR((corner * Imf::worldToNDC(wide.header)).x * 160, -15.5, 0.01);
  EXPECT_NEAR((corner * Imf::worldToNDC(wide.header)).y * 90, 99.5, 0.01);

  const Image before = read_image("usual.png");
  const Image after = read_image("wide.png");
  ASSERT_EQ(after.pixels.size(), before.pixels.size());
  int changed = 0;
  usual.for_each_pixel([&](int x, int y) {
    changed += std::abs(wide.at("G", x + 16, y + 10) / usual.at("G", x, y) - 1) > 0.01 ||
                       std::abs(pixel_at(after, x, y).y - pixel_at(before, x, y).y) > 2
                   ? 1
                   : 0;
  });
  EXPECT_LT(changed, 150);  // those whose filters reach past the edge
  const auto label = [](const char* file) { return Json::parse(contents(file))["annotations"].at(0); };
  EXPECT_EQ(label("wide.json")["segmentation"], label("usual.json")["segmentation"]);
  EXPECT_EQ(label("wide.json")["truncated"], true);
}

}  // namespace
}  // namespace spindrift
