#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <string_view>

#include "host/base/angles.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/hdr_skies.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(HdrSkies, InAWhiteFurnaceTheSeaMakesNoEnergyAndLosesNoMoreThanItsModel) {
  // Lee, Carder and Arnone's reflectance is fitted to real waters. It returns 55% of the light even if none is
  // absorbed.
  constexpr double kBelowSurface = 0.089 + 0.125;
  constexpr double kAlbedo = std::numbers::pi * 0.52 * kBelowSurface / (1 - 1.7 * kBelowSurface);
  constexpr double kInDeepestTrough = 1 - 0.13 * 2.5;  // docs/shading.md
  for (const char* camera : {"camera.pitch=-3", "camera.pitch=-80"}) {
    for (const char* wind : {"wind.speed=0", "wind.speed=9", "wind.speed=24"}) {
      const Light light(small_scene("open-sea", sky_with(2, 2,
                                                         {camera, wind, "camera.position=[0,20,0]",
                                                          "water.absorption=[0,0,0]", "water.scattering=[9,9,9]"})));
      const auto [least, most] = std::ranges::minmax(std::span(light.planes).first(3 * 161 * 91));
      fmt::print("{}, {}: {:.3f} to {:.3f} of the sky\n", camera, wind, least / 2, most / 2);
      EXPECT_LE(most, 2.002) << camera << wind;
      EXPECT_GE(least, 2 * kAlbedo * (std::string_view(wind) == "wind.speed=0" ? 1 : kInDeepestTrough))
          << camera << wind;
    }
  }
  // Flat black water returns Fresnel's share, and the sky comes out as it went in.
  const Keys black{"wind.speed=0", "water.scattering=[0,0,0]", "camera.pitch=-90", "sky.visibility=1e6"};
  EXPECT_NEAR(Light(small_scene("open-sea", sky_with(2, 2, black))).at(80, 45).x / 2, square(0.333 / 2.333), 2e-4);
  EXPECT_NEAR(Light(small_scene("open-sea", sky_with(2, 2))).at(80, 0).x, 2, 1e-4);
}

TEST(FarGlitter, HoldsSteadyAsTheCameraMovesByFractionsOfAPixel) {
  const double scale = 320 / std::tan(radians(25));
  for (const Vec3d& motion : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {  // tilt, pan and rise
    double before = 0;
    for (int step = 0; step < 6; ++step) {
      const Vec3d moved = motion * (step / (6 * scale));
      const double height = 6 + 200 * moved.z;
      const Light light(scene_with(
          "open-sea", {"output={width=640,height=48}", "wind.speed=7", "sun.elevation=5", "render.transparent=true",
                       fmt::format("camera={{position=[0,{},0],pitch={},heading={}}}", height, degrees(moved.x) - 1,
                                   degrees(moved.y))}));
      // The sea from 200 m out to 2 km, in a window with soft edges. The horizon has a test of its own.
      double sum = 0;
      for (int y = 0; y < 48; ++y) {
        const double below = (radians(1) - moved.x + (y - 23.5) / scale) * 200 / height;
        sum += light.mean(y, y + 1).y * smoothstep(0.05f, 0.3f, static_cast<float>(below)) *
               smoothstep(1.15f, 0.85f, static_cast<float>(below));
      }
      if (step > 0) {
        EXPECT_NEAR(sum / before, 1, 0.02) << motion.x << motion.y << motion.z << ", step " << step;
      }
      before = sum;
    }
  }
}

}  // namespace
}  // namespace spindrift
