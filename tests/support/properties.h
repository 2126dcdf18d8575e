// Seeded inputs for property tests.
#pragma once

#include <rapidcheck.h>

#include <cmath>
#include <numbers>

namespace spindrift {

inline constexpr double kHalfTurn = std::numbers::pi;

inline float any_between(double least, double most) {
  return static_cast<float>(least + (most - least) * 1e-6 * *rc::gen::resize(100, rc::gen::inRange(0, 1'000'001)));
}

}  // namespace spindrift
