#include "kernels/math/functions.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "support/properties.h"

namespace spindrift {
namespace {

RC_GTEST_PROP(Functions, SineAndCosineOfTurnsMatchTheLibrary, ()) {
  const float turns = any_between(-4, 4);
  RC_ASSERT(std::abs(sincos_turns(turns).sin - std::sin(2 * kHalfTurn * turns)) < 1e-6);
  RC_ASSERT(std::abs(sincos_turns(turns).cos - std::cos(2 * kHalfTurn * turns)) < 1e-6);
}

RC_GTEST_PROP(Functions, ScaledErfcIsWithinItsStatedError, ()) {
  const double x = any_between(0, 20);
  RC_ASSERT(std::abs(scaled_erfc(static_cast<float>(x)) / (std::exp(x * x) * std::erfc(x)) - 1) < 0.004);
}

RC_GTEST_PROP(Functions, RoughLogarithmIsWithinItsStatedError, ()) {
  const float octaves = any_between(-40, 40);
  RC_ASSERT(std::abs(rough_log2(std::exp2(octaves)) - octaves) < 0.044);
}

RC_GTEST_PROP(Functions, MeanPositivePartMatchesItsClosedForm, ()) {
  const double z = any_between(-6, 6);
  const double exact = z * 0.5 * std::erfc(-z / std::sqrt(2)) + std::exp(-z * z / 2) / std::sqrt(2 * kHalfTurn);
  RC_ASSERT(std::abs(mean_positive_part(static_cast<float>(3 * z), 3.0f) - 3 * exact) < 3 * 0.002);
}

RC_GTEST_PROP(Functions, CothArctangentAndTheNormalDistributionMatchTheLibrary, ()) {
  const double x = any_between(-5, 5);
  const double y = any_between(0.001, 3);
  RC_ASSERT(std::abs(coth(static_cast<float>(y)) * std::tanh(y) - 1) < 3e-6);
  RC_ASSERT(std::abs(atan2_turns<float>(x, y - 1.5) - std::atan2(x, y - 1.5) / (2 * kHalfTurn)) < 2e-6);
  RC_ASSERT(std::abs(normal_cdf(static_cast<float>(x)) - 0.5 * std::erfc(-x / std::sqrt(2))) < 2e-4);
}

}  // namespace
}  // namespace spindrift
