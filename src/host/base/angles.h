// Degrees and bearings. A bearing runs clockwise from north; +x is east, +y up and -z north.
#pragma once

#include <cmath>
#include <numbers>

#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr double kTurn = 2 * std::numbers::pi;

inline double radians(double degrees) { return degrees * (kTurn / 360); }
inline double degrees(double radians) { return radians * (360 / kTurn); }

// In (x, z).
inline Vec2d toward_bearing(double bearing_degrees) {
  return {std::sin(radians(bearing_degrees)), -std::cos(radians(bearing_degrees))};
}

// From 0 to 360.
inline double bearing_along(const Vec2d& direction) {
  return std::fmod(degrees(std::atan2(direction.x, -direction.y)) + 360, 360);
}

inline Vec3d toward(double bearing_degrees, double elevation_degrees) {
  const Vec2d flat = toward_bearing(bearing_degrees) * std::cos(radians(elevation_degrees));
  return {flat.x, std::sin(radians(elevation_degrees)), flat.y};
}

}  // namespace spindrift
