// Sun and sky illumination, integrated on the host so that no frame waits for it and all back ends get one exposure.
#pragma once

#include <array>

#include "host/scene/scene.h"
#include "host/world/prepared_sky.h"
#include "host/world/sky_lights.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/sky_map.h"

namespace spindrift {

struct Daylight {
  static constexpr int kBearings = 24;  // clockwise from the sun's

  double sun_elevation;
  Vec3f sun_irradiance;   // outside cloud shadows
  float sunlit_fraction;  // of the sea
  Vec3f sky_irradiance;
  Vec3f mean_horizon;
  std::array<float, kBearings> low_sky;  // the luminance of the sky up to about 15 degrees
  Fog fog;
  Vec3f cloud_glow;   // the irradiance that a cloud adds in its own shadow
  CloudLight clouds;  // complete except for the sun's direction

  // The mean irradiance on a horizontal surface at sea level.
  [[nodiscard]] Vec3f irradiance() const;
  // Auto-exposure for a view along `ahead`, as a factor on radiance. `lamplight` is a further luminance in view.
  [[nodiscard]] float exposure(const Vec3f& ahead, const Vec2f& sun_bearing, float lamplight = 0) const;
};

// `multi_scatter` is the table of multiple scattering, in the memory of the device that evaluates the model.
SkyModel sky_model(const PreparedSky& sky, const Quad<float>* multi_scatter, const SkyLights& lights, const Fog& fog);

// In metres. The cloud layer stays above the camera.
float cloud_base(const CameraSettings& camera);

Daylight integrate_daylight(const PreparedSky& sky, const SkyLights& lights, float clouds_base);

// From 0 to 1: how far this cover has merged into one deck.
float overcast_of(double cover);

}  // namespace spindrift
