#include "kernels/film/display.h"

#include <gtest/gtest.h>

#include <cmath>

#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

TEST(Film, EncodesSrgbAsTheStandardDoes) {
  EXPECT_NEAR(srgb_encode(0.002f), 0.02584, 1e-5);
  EXPECT_NEAR(srgb_encode(0.18f), 0.46136, 1e-5);
  EXPECT_NEAR(srgb_encode(1.0f), 1, 1e-5);
  for (int i = 4; i < 1000; ++i)
    ASSERT_NEAR(srgb_encode(static_cast<float>(i / 1e3)), 1.055 * std::pow(i / 1e3, 1 / 2.4) - 0.055, 1e-5) << i;
}

TEST(Film, DitherKeepsTheMeanOfALevelBetweenTwoBytes) {
  constexpr int kSide = 128;
  double mean = 0;
  for (int i = 0; i < kSide * kSide; ++i)
    mean += (display_bytes(grey(0.18f), ToneCurve::kNone, i % kSide, i / kSide) & 0xFF) / square<double>(kSide);
  EXPECT_NEAR(mean, 0.46136 * 255, 0.02);
}

}  // namespace
}  // namespace spindrift
