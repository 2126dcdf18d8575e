// How a repeating pattern lies on the world, and how it drifts.
#pragma once

#include <optional>

#include "kernels/math/noise.h"

namespace spindrift {

// With u along `bearing`. `periods` are in metres.
PatternFrame pattern_frame(const Vec2d& anchor, double bearing, const Vec2d& periods);

// `start` is the offset at time 0, and `rate` its change in a second. `time` is within any loop.
Drift drift_of(const Vec2d& start, const Vec2d& rate, double time, std::optional<double> loop);

}  // namespace spindrift
