// What the earth's curvature does to a view over the sea. All lengths are in metres.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/surface/view.h"

namespace spindrift {

// How far mean sea level falls below the level plane under the eye.
inline double earth_drop(double squared_distance) { return squared_distance / (2 * kEarthRadius); }

inline double horizon_distance(double height) { return std::sqrt(2 * kEarthRadius * std::max(height, 0.0)); }

// The tangent of the horizon's angle below the level.
inline double horizon_dip(double height) { return horizon_distance(height) / kEarthRadius; }

}  // namespace spindrift
