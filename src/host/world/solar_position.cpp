#include "host/world/solar_position.h"

#include <algorithm>
#include <cmath>

#include "host/base/angles.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Meeus 1998, chapters 12, 22 and 25, without nutation. It is good to about 0.01 degrees.
SunPosition solar_position(double unix_time, double latitude, double longitude) {
  constexpr double kJ2000 = 946728000;  // noon on 1 January 2000
  constexpr double kAberration = 0.00569;
  const double days = (unix_time - kJ2000) / 86400;
  const double centuries = days / 36525;
  const double anomaly = radians(357.52911 + centuries * (35999.05029 - 0.0001537 * centuries));
  const double centre = (1.914602 - 0.004817 * centuries) * std::sin(anomaly) + 0.019993 * std::sin(2 * anomaly) +
                        0.000289 * std::sin(3 * anomaly);
  const double ecliptic = radians(280.46646 + centuries * (36000.76983 + 0.0003032 * centuries) + centre - kAberration);
  const double obliquity = radians(23.439291 - 0.0130042 * centuries);
  // Toward the vernal equinox, a quarter of the equator east of that, and the pole.
  const Vec3d sun{std::cos(ecliptic), std::sin(ecliptic) * std::cos(obliquity),
                  std::sin(ecliptic) * std::sin(obliquity)};

  const double sidereal =
      radians(280.46061837 + 360.98564736629 * days + 0.000387933 * centuries * centuries + longitude);
  const double to_meridian = sun.x * std::cos(sidereal) + sun.y * std::sin(sidereal);
  const double east = sun.y * std::cos(sidereal) - sun.x * std::sin(sidereal);
  const double up = to_meridian * std::cos(radians(latitude)) + sun.z * std::sin(radians(latitude));
  const double south = to_meridian * std::sin(radians(latitude)) - sun.z * std::cos(radians(latitude));
  return {degrees(std::asin(std::clamp(up, -1.0, 1.0))), bearing_along({east, south})};
}

}  // namespace spindrift
