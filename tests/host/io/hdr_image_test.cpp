#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "host/io/exr.h"
#include "host/io/files.h"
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
  write_exr("square.exr", {8, 8}, {{"R", square_values.data(), 1}});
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

}  // namespace
}  // namespace spindrift
