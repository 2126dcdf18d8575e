#include "kernels/sky/bright_disc.h"

#include <gtest/gtest.h>

#include <cmath>

#include "kernels/math/functions.h"

namespace spindrift {
namespace {

TEST(BrightDiscs, KeepTheirLightAtAnySizeAndAnywhereInAPixel) {
  for (const float radius : {0.2f, 0.8f, 1.5f, 3.0f, 4.0f, 8.0f, 20.0f}) {
    for (const float shift : {0.0f, 0.3f, 0.5f}) {
      float sum = 0;
      for (int y = -25; y <= 25; ++y) {
        for (int x = -25; x <= 25; ++x) sum += disc_cover(radius - std::hypot(x + shift, y + shift / 2), radius);
      }
      EXPECT_NEAR(sum / (kPi * radius * radius), 1, 0.025) << radius << ", " << shift;
    }
  }
}

}  // namespace
}  // namespace spindrift
