#include "kernels/spray/spray_light.h"

#include <gtest/gtest.h>

#include <cmath>

namespace spindrift {
namespace {

TEST(SprayHaze, ItsOpticalDepthIsTheIntegralAlongTheRay) {
  const SprayHaze haze{0.004f, 12};
  for (const float sine : {-0.05f, 0.0f, 0.001f, 0.3f}) {
    double sum = 0;
    for (int metre = 0; metre < 300; ++metre) sum += 0.004 * std::exp(-(17 + sine * (metre + 0.5)) / 12);
    EXPECT_NEAR(haze.optical_depth(17.0f, sine, 300.0f) / sum, 1, 0.01) << sine;
  }
}

}  // namespace
}  // namespace spindrift
