#include "host/world/night.h"

#include <algorithm>

#include "host/base/angles.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/world/sky_lights.h"
#include "host/world/solar_position.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/sky/atmosphere.h"
#include "kernels/sky/night_sky.h"
#include "kernels/sky/sky_map.h"

namespace spindrift {

NightSky night_sky(const World& world, const Instant& instant, const Fog& fog) {
  // Measured: a star of magnitude 0 gives 2.5e-6 lux (Allen 1973), and this is one of magnitude 6.7.
  constexpr float kFaintestStar = 5.3e-9f / kSolarIlluminance;
  const SceneDescription& scene = world.scene;
  if (scene.sky.type != SkyType::kPhysical || scene.render.shading != ShadingModel::kPhysical) return {};
  const SunPosition sun = world.sun(instant);
  const Vec3f& haze = world.sky.air->haze_extinction;
  NightSky sky{{},
               {kFaintestStar * smoothstep(kNightfall, kFullNight, static_cast<float>(sun.elevation)),
                static_cast<int>(hash_key(scene.sky_seed, "stars"))},
               rayleigh_scattering() * kRayleighScaleHeight + haze * kHazeScaleHeight + grey(fog.optical_depth)};
  if (!scene.moon || scene.moon->phase == 0) return sky;
  const double azimuth = scene.moon->azimuth.at(instant);
  const Vec3f direction = convert<float>(toward(azimuth, scene.moon->elevation.at(instant)));
  // A sun that is in line with the moon lights no side of it more than another.
  const Vec3f to_sun = convert<float>(toward(sun.azimuth, sun.elevation) + toward(azimuth + 90, 0) * 1e-3);
  const auto phase = static_cast<float>(scene.moon->phase);
  const Vec3f irradiance = sunlight_at({haze, nullptr}, kSkyEyeHeight, direction.y) *
                           (fog.transmittance(direction.y) * static_cast<float>(moon_irradiance(phase)));
  sky.moon = {direction, normalized(to_sun - direction * dot(to_sun, direction)),
              irradiance * (1 / (kPi * square(kMoonRadius) * std::max(phase, 1e-6f))), phase};
  return sky;
}

}  // namespace spindrift
