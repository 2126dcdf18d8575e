#include "host/io/hdr_image.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "host/io/exr.h"
#include "host/io/files.h"
#include "host/io/primaries.h"
#include "kernels/math/lanes.h"
#include "support/command_line.h"
#include "support/hdr_skies.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(HdrSkies, NanAndNegativeTexelsNeverReachThePicture) {
  for (const float texel : {NAN, -5e6f, INFINITY, -INFINITY}) {
    for (const float value :
         Light(small_scene("open-sea", sky_with(1, texel, {"camera.heading=45", "camera.fov=140"}))).planes)
      ASSERT_TRUE(std::isfinite(value) && value >= 0) << texel;
  }
}

TEST_F(HdrSkies, AMissingCutOrWronglyShapedFileIsNamed) {
  sky_with(1, 2);
  write_file("cut.exr", contents("sky.exr").substr(0, contents("sky.exr").size() - 20));
  const std::vector<float> square_values(64, 1);
  write_exr("square.exr", {8, 8},
            {{"R", square_values.data(), 1}, {"G", square_values.data(), 1}, {"B", square_values.data(), 1}});
  const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 8\n";
  std::string rows;
  for (int row = 0; row < 4; ++row) rows += std::string("\2\2\0\10\210\200\210\200\210\200\210\201", 12);
  write_file("whole.HDR", header + rows);
  write_file("cut.hdr", header + rows.substr(0, 30));
  write_file("text.hdr", "no sky");
  EXPECT_EQ(refusal_of("whole.HDR"), "accepted");
  EXPECT_THAT(refusal_of("square.exr"), HasSubstr("it is 8x8"));
  for (const char* file : {"cut.exr", "cut.hdr", "text.hdr", "absent.hdr", "absent.exr"})
    EXPECT_THAT(refusal_of(file), HasSubstr(file));
  EXPECT_THAT(refusal([] { scene_with("open-sea", sky_with(1, 1, {"sun.azimuth=3"})); }),
              HasSubstr("brings its own sun"));
}

TEST_F(HdrSkies, MayBeALayerOrAnUpperHalfInOtherPrimaries) {
  // Rec. 709's (0.2, 0.5, 1) in ACEScg, by the published matrix.
  const std::vector<Quad<float>> texels(64, {0.33977f, 0.48574f, 0.92872f, 9});
  const auto layer = [&](const std::string& prefix, int first) {
    const float* red = &texels[0].x + first;
    return std::vector<ExrChannel>{{prefix + "R", red, 4}, {prefix + "G", red + 1, 4}, {prefix + "B", red + 2, 4}};
  };
  std::vector<ExrChannel> channels = layer("View.Combined.", 0);
  for (const ExrChannel& channel : layer("View.Env.", 1)) channels.push_back(channel);
  write_exr("layers.exr", {16, 4, "", ExrCamera{{}, {}, 24}, {}, ColourSpace::kAcesCg}, channels);
  const HdrImage sky = read_sky_image("layers.exr");
  ASSERT_EQ(sky.height, 4);
  EXPECT_NEAR(sky.texels.back().x, 0.2, 1e-3);
  EXPECT_NEAR(sky.texels.back().y, 0.5, 1e-3);
  EXPECT_NEAR(sky.texels.back().z, 1, 1e-3);
  EXPECT_GT(read_sky_image("layers.exr", "View.Env").texels[0].z, 9);
  EXPECT_THAT(refusal([] { read_sky_image("layers.exr", "Env"); }), HasSubstr(R"("View.Combined", "View.Env")"));

  // Pure green in Rec. 2020 is 1.133 of Rec. 709's, with less than none of the others.
  const auto green_with = [](const std::string& primaries) {
    std::string file = "#?RADIANCE\nPRIMARIES= " + primaries + "\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n";
    for (int i = 0; i < 8; ++i) file += std::string("\0\200\0\201", 4);
    write_file("green.hdr", file);
    return read_sky_image("green.hdr").texels[0].y;
  };
  EXPECT_NEAR(green_with("0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329"), 1.133, 1e-3);
  EXPECT_EQ(green_with("0 0 0 0 0 0 0 0"), 1);
}

}  // namespace
}  // namespace spindrift
