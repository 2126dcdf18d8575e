#include "host/io/frame_rate.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(FrameRates, AreExactForNtscAndForSimpleRatiosAndCloseForAnyOther) {
  EXPECT_EQ(exact_frame_rate(23.976), (FrameRate{24000, 1001}));
  EXPECT_EQ(exact_frame_rate(29.97), (FrameRate{30000, 1001}));
  EXPECT_EQ(exact_frame_rate(119.88), (FrameRate{120000, 1001}));
  EXPECT_EQ(exact_frame_rate(24), (FrameRate{24, 1}));
  EXPECT_EQ(exact_frame_rate(12.5), (FrameRate{25, 2}));
  EXPECT_EQ(exact_frame_rate(1.0 / 3), (FrameRate{1, 3}));
  EXPECT_EQ(exact_frame_rate(0.001), (FrameRate{1, 1000}));
  EXPECT_EQ(exact_frame_rate(1e6), (FrameRate{1'000'000, 1}));
  Dice dice(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double fps = dice.log_between(1e-3, 1e6);
    const FrameRate rate = exact_frame_rate(fps);
    ASSERT_NEAR(rate.frames / (fps * rate.seconds), 1, rate.seconds == 1001 ? 2e-4 : 2e-6) << fps;
  }
}

}  // namespace
}  // namespace spindrift
