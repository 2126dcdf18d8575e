// What lights the sky. Shaders have one distant light, which they call the sun. Once the sun is well down, it is the
// moon.
#pragma once

#include <optional>

#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/world/solar_position.h"
#include "kernels/math/vector.h"

namespace spindrift {

// All but the light's bearing, which the sky's tables do not depend on.
struct SkyLights {
  double elevation = 0;          // degrees
  Vec3f irradiance = {1, 1, 1};  // above the air, as a share of the sun's
  Vec3f airglow = {};            // a radiance
  // If the light is the moon: the sun's elevation, and its bearing from the moon's.
  std::optional<Vec2d> twilight = {};

  bool operator==(const SkyLights&) const = default;
};

// Taste: the sun's elevations, in degrees, at which the moon and the first stars take over, and at which they have.
// By the first, no cloud is in sunlight, and moonlight is still lost in the twilight.
inline constexpr float kNightfall = -4.5f, kFullNight = -6.5f;

struct DistantLight {
  SkyLights lights;
  double azimuth;
};

DistantLight distant_light(const SceneDescription& scene, const SunPosition& sun, const Instant& instant);

// Above the air, as a share of the sun's. `phase` is the share of its disc that is lit.
double moon_irradiance(double phase);

// Radiance is per unit of the sun's irradiance above the air, which is this many lux.
inline constexpr double kSolarIlluminance = 127500;  // measured: Allen 1973

}  // namespace spindrift
