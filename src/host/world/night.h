// The moon and the stars, as the camera sees them.
#pragma once

#include "host/scene/track.h"
#include "host/world/world.h"
#include "kernels/sky/night_sky.h"
#include "kernels/sky/sky_map.h"

namespace spindrift {

NightSky night_sky(const World& world, const Instant& instant, const Fog& fog);

}  // namespace spindrift
