#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "host/base/angles.h"
#include "host/io/image.h"
#include "kernels/surface/view.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Skyline, AtOneSampleAFlatSeaCoversEachColumnUpToTheTrueHorizon) {
  const double scale = 80.5 / std::tan(radians(5));
  for (const double roll : {0.0, 0.4, -3.0}) {
    for (int step = 0; step < 6; ++step) {
      const double pitch = 0.0103 * step;  // degrees, in sixths of a pixel
      const Image picture =
          draw(small_scene("open-sea", {"wind.speed=0", "render.transparent=true",
                                        fmt::format("camera={{fov=10,pitch={},roll={}}}", pitch, roll)}));
      for (int x = 5; x < 156; x += 3) {
        double covered = 0;
        for (int y = 0; y < 91; ++y) covered += picture.pixels[4 * (y * 161 + x) + 3] / 255.0;
        const double drop = scale * (radians(pitch) + std::sqrt(2 * 6 / kEarthRadius)) / std::cos(radians(roll));
        ASSERT_NEAR(covered, 45.5 - drop + (x - 80) * std::tan(radians(roll)), 0.05)
            << roll << ", " << pitch << ", " << x;
      }
    }
  }
}

}  // namespace
}  // namespace spindrift
