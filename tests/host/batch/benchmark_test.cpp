#include "host/batch/benchmark.h"

#include <gtest/gtest.h>

#include <vector>

namespace spindrift {
namespace {

TEST(Timings, AreTheMedianAndThe95thPercentile) {
  std::vector<double> samples;
  for (int i = 100; i >= 0; --i) samples.push_back(i * i);
  EXPECT_DOUBLE_EQ(summarise(samples).median, 2500);
  EXPECT_DOUBLE_EQ(summarise(samples).p95, 9025);
  EXPECT_DOUBLE_EQ(summarise({1, 2}).median, 1.5);
}

}  // namespace
}  // namespace spindrift
