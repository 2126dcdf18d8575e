// Where the sun stands at a date and a place.
#pragma once

namespace spindrift {

struct SunPosition {
  double elevation, azimuth;  // degrees
};

// Geometric, with no refraction. The latitude is in degrees north, and the longitude in degrees east.
SunPosition solar_position(double unix_time, double latitude, double longitude);

}  // namespace spindrift
