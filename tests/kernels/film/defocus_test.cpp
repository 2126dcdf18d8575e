#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <string>

#include "host/base/angles.h"
#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// In pixels, for a 100 mm lens on a sensor 36 mm and 600 pixels wide.
double thin_lens_radius(double f_stop, double focus, double distance) {
  constexpr double kFocalLength = 0.1;
  const double diameter =
      kFocalLength / f_stop * std::abs(1 - focus / distance) * kFocalLength / (focus - kFocalLength);
  return diameter / 2 * 600 / 0.036;
}

// From the spread of a wall's upright edge, whose variance is a quarter of the square of the radius.
double blur_of_wall(double f_stop, const std::string& focus, double distance, int samples) {
  const Light light(small_scene(
      "open-sea",
      {"output={width=600,height=24}", "wind.speed=0", fmt::format("render={{transparent=true,samples={}}}", samples),
       fmt::format("camera={{position=[0,900,0],pitch=10,focal_length=100,f_stop={},focus={}}}", f_stop, focus),
       fmt::format("objects.wall={{mesh='box',floats=false,scale=[9,9,0.001],position=[4.5,900,{}]}}",
                   -distance / std::cos(radians(10)))}));
  Vec3d moments{};
  const float* alpha = &light.planes[(std::size_t{kAlphaPlane} * light.height + 12) * light.width];
  for (int x = 1; x < light.width; ++x)
    moments = moments + Vec3d{1, x - 300.0, square(x - 300.0)} * (alpha[x] - alpha[x - 1]);
  EXPECT_NEAR(moments.x, 1, 1e-3);
  EXPECT_NEAR(moments.y, 0, 1.5);
  return 2 * std::sqrt(moments.z - square(moments.y));
}

TEST(DepthOfField, TheCircleOfConfusionIsAThinLenss) {
  for (const int samples : {1, 64}) {
    for (const auto [f_stop, focus, distance] :
         {Vec3d{11, 4, 2}, Vec3d{4, 6, 3}, Vec3d{2.8, 6, 2}, Vec3d{1.4, 5, 1.6}}) {
      const double ratio =
          blur_of_wall(f_stop, fmt::format("{}", focus), distance, samples) / thin_lens_radius(f_stop, focus, distance);
      fmt::print("{} samples, {:.1f} pixels: {:.3f}\n", samples, thin_lens_radius(f_stop, focus, distance), ratio);
      EXPECT_NEAR(ratio, 1, 0.1);
    }
  }
}

TEST(DepthOfField, AnObjectThatIsNamedIsSharp) { EXPECT_LT(blur_of_wall(1.4, "'wall'", 2, 64), 3); }

TEST(DepthOfField, AFarPointOpensIntoAnEvenRoundDiscWithAllItsLight) {
  const Keys sun{"output={width=600,height=120}", "wind.speed=0", "sun.elevation=40",
                 "camera={pitch=40,focal_length=100}"};
  const Light sharp(small_scene("open-sea", sun));
  for (const int samples : {1, 48}) {
    const Light blurred(small_scene(
        "open-sea", sun + Keys{"camera={f_stop=1.4,focus=1.8}", fmt::format("render.samples={}", samples)}));
    const double radius = thin_lens_radius(1.4, 1.8, INFINITY);
    const auto ring = [&](double radii, double degrees) {
      const Vec2d offset = toward_bearing(degrees) * (radii * radius);
      return blurred.at(static_cast<int>(300 + offset.x), static_cast<int>(60 + offset.y)).y;
    };
    const double flux = blurred.mean(0, 120).y * 600 * 120;
    const double level = flux / (kPi * square(radius));
    for (const double degrees : {0, 45, 110, 225, 300}) {
      for (const double radii : {0.0, 0.3, 0.55}) EXPECT_NEAR(ring(radii, degrees) / level, 1, 0.15) << samples;
      EXPECT_NEAR(ring(1, degrees) / level, 0.5, 0.25) << samples;
      EXPECT_LT(ring(1.5, degrees) / level, 0.02) << samples;
    }
    if (samples == 1) {
      EXPECT_NEAR(blurred.mean(0, 120).y / sharp.mean(0, 120).y, 1, 0.03);
    }
  }
}

TEST(DepthOfField, ThePartOfALensThatDipsUnderWaterSeesWater) {
  const auto light = [](int samples) {
    return Light(small_scene("calm", {"output={width=64,height=36}", fmt::format("render.samples={}", samples),
                                      "camera={position=[0,0.15,0],follow='surface',pitch=-20}",
                                      "camera={focal_length=600,f_stop=1,focus=5}"}))
        .mean(24, 36)
        .y;
  };
  EXPECT_NEAR(light(32) / light(1), 1, 0.5);
}

TEST(DepthOfField, ASubjectBehindTheCameraLeavesTheDistanceSharp) {
  const Keys behind{"objects.a={position=[0,0,30],floats=false}", "camera={pitch=25,focal_length=100}",
                    "sun.elevation=25"};
  const Light sharp(small_scene("open-sea", behind));
  EXPECT_NEAR(
      Light(small_scene("open-sea", behind + Keys{"camera={f_stop=1,focus='a'}"})).at(80, 45).y / sharp.at(80, 45).y, 1,
      0.02);
}

}  // namespace
}  // namespace spindrift
