#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "host/base/angles.h"
#include "host/io/image.h"
#include "host/io/png.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"
#include "support/still_water.h"

namespace spindrift {
namespace {

TEST_F(WaterLight, TheSkyFromBelowFollowsBeerAndLambert) {
  for (const double depth : {1, 5, 12}) {
    const Light light(still({fmt::format("camera.position=[0,{},0]", -depth), "camera.pitch=90"}));
    expect_transmitted(light.at(80, 45) * (1 / (square(1.333f) * (1 - square(0.333f / 2.333f)))), depth);
  }
}

// Tilting the camera changes only the way back up, which is along the refracted ray.
TEST_F(WaterLight, TheBottomFromAboveFollowsItAlongTheRefractedRay) {
  Image white(1, 1);
  white.pixels = {255, 255, 255};
  write_png("white.png", white.view(), Encoding::kSrgb);
  write_png("black.png", Image(1, 1).view(), Encoding::kSrgb);
  const auto from_bed = [](double pitch) {
    const auto seen = [&](const std::string& texture) {
      return Light(still({"seabed.depth=6", "seabed.texture=" + texture, fmt::format("camera.pitch={}", -pitch),
                          "camera.fov=2"}))
          .at(80, 45);
    };
    const Vec3f mirrored = seen("black.png");
    return (seen("white.png") - mirrored) * (1 / (1 - mirrored.y));
  };
  for (const double pitch : {50, 25}) {
    const double slant = 1 / std::sqrt(1 - square(std::cos(radians(pitch)) / 1.333));
    expect_transmitted(over(from_bed(pitch), from_bed(90)), 6 * (slant - 1));
  }
}

TEST_F(WaterLight, SnellsWindowIsACone48Point6DegreesFromTheVertical) {
  const Light light(still({"camera.position=[0,-2,0]", "camera.pitch=90", "camera.fov=110", "output.width=2001",
                           "output.height=9", "render.triangle_size=64"}));
  int edge = 1000;
  while (edge < 2000 && light.at(edge, 4).z > 0.01f) ++edge;
  const double angle = degrees(std::atan((edge - 1000.5) / 1000.5 * std::tan(radians(55))));
  fmt::print("{:.2f} degrees\n", angle);
  EXPECT_NEAR(angle, 48.6, 0.5);
}

}  // namespace
}  // namespace spindrift
