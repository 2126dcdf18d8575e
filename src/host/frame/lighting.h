// The light of the sun and the sky at an instant.
#pragma once

#include <optional>

#include "host/world/daylight.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/high_clouds.h"
#include "kernels/sky/night_sky.h"
#include "kernels/sky/shade_sky.h"
#include "kernels/sky/sky_map.h"

namespace spindrift {

struct Lighting {
  Sky sky;
  Daylight daylight;
  Clouds clouds;
  HighClouds high_clouds;
  Sky twilight;  // see CloudySky
  NightSky night;
  std::optional<PanoramaInFog> hdri;  // as the camera sees it, with its sun
  float sun_variance;                 // of its direction along one axis, in square radians
  float metered_exposure;             // the factor on radiance that suits this light, before the scene's own stops

  [[nodiscard]] CloudySky cloudy_sky() const { return {sky, clouds, high_clouds, daylight.fog, twilight}; }
};

}  // namespace spindrift
