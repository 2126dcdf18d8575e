#include "host/frame/error_metrics.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "host/frame/checkpoint.h"

namespace spindrift {
namespace {

TEST(BackendComparison, ANanNeverPasses) {
  const std::vector<float> clean(16, 1);
  std::vector<float> spoiled = clean;
  spoiled[2] = NAN;
  const auto passes = [](const Results<float>& results) { return colour_errors(results).judge_light().passes; };
  EXPECT_TRUE(passes({clean, clean}));
  EXPECT_FALSE(passes({clean, spoiled}));
  EXPECT_FALSE(passes({spoiled, spoiled}));
}

}  // namespace
}  // namespace spindrift
