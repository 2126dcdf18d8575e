// The light of the sun and the sky at an instant.
#pragma once

#include <optional>

#include "host/world/daylight.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/high_clouds.h"
#include "kernels/sky/panorama.h"
#include "kernels/sky/sky_map.h"

namespace spindrift {

struct Lighting {
  Sky sky;
  Daylight daylight;
  Clouds clouds;
  HighClouds high_clouds;
  std::optional<Panorama> hdri;  // as the camera sees it, with its sun
  float sun_variance;            // of its direction along one axis, in square radians
  float metered_exposure;        // the factor on radiance that suits this light, before the scene's own stops
};

}  // namespace spindrift
