#include "host/world/sky_lights.h"

#include <cmath>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/world/solar_position.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Measured: Allen 1973. The rough ground's own shadows make a half moon a tenth as bright as a full one.
double moon_irradiance(double phase) {
  constexpr double kFull = 2.1e-6;
  constexpr float kSliver = 0.02f;  // of the disc, below which the law fails
  const double angle = degrees(std::acos(2 * phase - 1));
  const double magnitudes = 0.026 * angle + 4e-9 * square(square(angle));
  return kFull * std::pow(10, -0.4 * magnitudes) * smoothstep(0.0f, kSliver, static_cast<float>(phase));
}

DistantLight distant_light(const SceneDescription& scene, const SunPosition& sun, const Instant& instant) {
  constexpr Vec3f kNightTint{0.74f, 1.03f, 1.45f};  // of luminance 1; taste: to the rods of the eye, night is blue
  constexpr float kAirglow = 2.5e-4f / kSolarIlluminance;  // measured: a moonless sky has about that many cd/m^2
  DistantLight light{{sun.elevation}, sun.azimuth};
  if (scene.sky.type != SkyType::kPhysical || sun.elevation >= kNightfall) return light;
  const float night = smoothstep(kNightfall, kFullNight, static_cast<float>(sun.elevation));
  light.lights.airglow = kNightTint * (night * kAirglow);
  if (!scene.moon) return light;
  const double azimuth = scene.moon->azimuth.at(instant);
  return {
      {scene.moon->elevation.at(instant), kNightTint * (night * static_cast<float>(moon_irradiance(scene.moon->phase))),
       light.lights.airglow, Vec2d{sun.elevation, sun.azimuth - azimuth}},
      azimuth};
}

}  // namespace spindrift
