#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "host/io/image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// An even sky of this colour, with no tone curve.
Image card(const std::string& colour, const std::string& film, int frame = 1) {
  return draw(
      small_scene("open-sea", {"sky={type='gradient',zenith=" + colour + ",horizon=" + colour + "}", "wind.speed=0",
                               "camera={pitch=60,heading=180}", "render.tonemap=none", "film={" + film + "}"}),
      ViewMode::kBeauty, frame);
}

Vec3d linear_at(const Image& picture, int x = 80, int y = 45) {
  const auto decoded = [](int level) { return srgb_to_linear(to_float(level) / 255); };
  const Vec3<int> pixel = pixel_at(picture, x, y);
  return {decoded(pixel.x), decoded(pixel.y), decoded(pixel.z)};
}

TEST(Film, ContrastMultipliesTheStopsFromMiddleGrey) {
  const Vec3d graded = linear_at(card("[0.09,0.18,0.36]", "contrast=2"));
  EXPECT_NEAR(graded.x, 0.045, 0.003);
  EXPECT_NEAR(graded.y, 0.18, 0.005);
  EXPECT_NEAR(graded.z, 0.72, 0.015);
}

TEST(Film, WithNoSaturationAColourIsItsLuminance) {
  const Vec3d graded = linear_at(card("[0.6,0.2,0.1]", "saturation=0"));
  for (const double level : {graded.x, graded.y, graded.z}) EXPECT_NEAR(level, 0.2778, 0.006);
}

TEST(Film, WhiteBalanceShowsALampOfItsTemperatureAsGrey) {
  // CIE illuminant A, a black body at 2856 K, in linear Rec. 709.
  const Vec3d graded = linear_at(card("[0.554,0.248,0.070]", "white_balance=2856"));
  EXPECT_NEAR(graded.x / graded.y, 1, 0.12);
  EXPECT_NEAR(graded.z / graded.y, 1, 0.12);
}

TEST(Film, AVignetteTakesItsShareFromTheCornersAlone) {
  const Image picture = card("[0.5,0.5,0.5]", "vignette=0.6");
  EXPECT_NEAR(linear_at(picture).y, 0.5, 0.01);
  EXPECT_NEAR(linear_at(picture, 0, 0).y, 0.2, 0.01);
}

TEST(Film, GrainKeepsTheMeanAndIsNewInEachFrame) {
  const Image plain = card("[0.214,0.214,0.214]", "");
  const Image first = card("[0.214,0.214,0.214]", "grain=0.5");
  const Image second = card("[0.214,0.214,0.214]", "grain=0.5", 2);
  Vec3d sums{};
  for (int i = 0; i < 161 * 91; ++i) {
    const auto noise = [&](const Image& picture) {
      return (picture.pixels[3 * i + 1] - plain.pixels[3 * i + 1]) / 255.0;
    };
    sums = sums + Vec3d{noise(first), square(noise(first)), noise(first) * noise(second)} * (1.0 / (161 * 91));
  }
  EXPECT_NEAR(sums.x, 0, 0.002);
  EXPECT_NEAR(std::sqrt(sums.y), 0.04, 0.004);
  EXPECT_NEAR(sums.z / sums.y, 0, 0.05);
}

}  // namespace
}  // namespace spindrift
