#include "kernels/sky/atmosphere.h"

#include <gtest/gtest.h>

#include <cmath>

#include "host/base/angles.h"
#include "kernels/math/functions.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

TEST(Atmosphere, ASlantColumnMatchesANumericalIntegral) {
  for (const double elevation : {90.0, 30.0, 5.0, 1.0, 0.0}) {
    const double sine = std::sin(radians(elevation));
    constexpr double kStep = 20;  // m
    double column = 0;
    for (int step = 0; step < 100'000; ++step) {
      const double along = (step + 0.5) * kStep;
      const double height =
          std::sqrt(square<double>(kEarthRadius) + along * (along + 2 * kEarthRadius * sine)) - kEarthRadius;
      column += std::exp(-height / kRayleighScaleHeight) * kStep;
    }
    EXPECT_NEAR(slant_column(0.0f, static_cast<float>(sine), kRayleighScaleHeight) / column, 1, 0.01) << elevation;
  }
}

}  // namespace
}  // namespace spindrift
