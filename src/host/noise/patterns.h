// The world-space mapping of a tiling pattern, and its drift over time.
#pragma once

#include <optional>

#include "kernels/math/vector.h"
#include "kernels/texture/noise.h"

namespace spindrift {

// With u along `bearing`. `periods` are in metres.
PatternFrame pattern_frame(const Vec2d& anchor, double bearing, const Vec2d& periods);

// `start` is the offset at time 0, and `rate` its change in a second. `time` is within any loop.
Drift pattern_drift(const Vec2d& start, const Vec2d& rate, double time, std::optional<double> loop);

}  // namespace spindrift
