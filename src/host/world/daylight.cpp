#include "host/world/daylight.h"

#include <algorithm>
#include <cmath>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/world/air.h"
#include "host/world/prepared_sky.h"
#include "host/world/sky_lights.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/atmosphere.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/panorama.h"
#include "kernels/sky/sky_map.h"

namespace spindrift {
namespace {

// Taste: light scattered by many droplets has lost some red.
constexpr Vec3f kDropletTint{0.93f, 1.0f, 1.02f};
constexpr float kLowSkySine = 0.12f;  // of the elevation that represents the low sky; taste

float sin_degrees(double degrees) { return static_cast<float>(std::sin(radians(degrees))); }

float bearing_turns(int bearing) { return (to_float(bearing) + 0.5f) / Daylight::kBearings; }

// `radiance` takes the sine of an elevation, and turns from the sun's bearing. Rings are of equal solid angle.
template <class Radiance>
void integrate_sky(Daylight& light, int rings, const Radiance& radiance) {
  for (int bearing = 0; bearing < Daylight::kBearings; ++bearing) {
    for (int ring = 0; ring < rings; ++ring) {
      const float sine = (to_float(ring) + 0.5f) / to_float(rings);
      const Vec3f value = radiance(sine, bearing_turns(bearing));
      light.sky_irradiance = light.sky_irradiance + value * (sine * 2 * kPi / to_float(rings * Daylight::kBearings));
      if (4 * ring < rings) light.low_sky[bearing] += luminance(value) * 4 / to_float(rings);
      if (ring == 0) light.mean_horizon = light.mean_horizon + value * (1.0f / Daylight::kBearings);
    }
  }
}

Vec3f radiance_toward(const SkyModel& model, float sine, float turns) {
  const float level = sqrt(max((1 - square(sine)) * (1 - square(model.sun_sine)), 0.0f));
  return model.radiance(sine, sine * model.sun_sine + sincos_turns(turns).cos * level);
}

// Blends the sky toward one radiance overhead, and another near the horizon.
void blend_sky(Daylight& light, const Vec3f& overhead, const Vec3f& radiance, float overhead_weight, float low_weight) {
  light.sky_irradiance = mix(light.sky_irradiance, overhead * kPi, overhead_weight);
  light.mean_horizon = mix(light.mean_horizon, radiance, low_weight);
  for (float& level : light.low_sky) level = mix(level, luminance(radiance), low_weight);
}

void add_clouds(Daylight& light, const PreparedSky& sky, const SkyLights& lights, float base) {
  // Taste: the lighting of the cloud layer.
  constexpr int kSunlightHeight = 400;    // m above the base
  constexpr float kForwardShare = 0.22f;  // of the sunlight that a cumulus takes, which it passes on down the shadow
  // Fitted: to the skies that are drawn.
  constexpr float kDeckTransmittance = 0.43f, kLowDeckShare = 0.88f;
  constexpr float kCumulusSkyGain = 0.7f;
  constexpr float kCumulusSunGain = 0.025f, kPerSunSine = 0.05f;  // 1/sr
  constexpr float kHighSunGain = 0.026f;                          // 1/sr
  constexpr float kLowCoverGain = 1.5f;                           // near the horizon, clouds hide each other's gaps
  const auto cover = static_cast<float>(sky.settings.clouds);
  const float sun_sine = sin_degrees(light.sun_elevation);
  CloudLight& clouds = light.clouds;
  clouds.sun = sunlight_at({sky.air->haze_extinction, nullptr}, base + kSunlightHeight, sun_sine) * lights.irradiance;
  clouds.skylight = light.sky_irradiance * (1 / kPi);
  clouds.daylight = (clouds.skylight + clouds.sun * (max(sun_sine, 0.0f) / kPi)) * kDropletTint;
  clouds.overcast = overcast_of(cover);
  const Vec3f deck = clouds.daylight * kDeckTransmittance;
  clouds.deck = deck * kLowDeckShare;
  clouds.air_extinction = extinction_below(*sky.air, base).y;
  // Taste: the sun's rays fade before the moon takes over, and the moon's wait until it outshines the twilight.
  clouds.beams = lights.twilight ? smoothstep(-8.0f, -14.0f, static_cast<float>(lights.twilight->x))
                                 : smoothstep(kNightfall, -3.0f, static_cast<float>(lights.elevation));
  light.sunlit_fraction = 1 - cover;
  light.sky_irradiance =
      light.sky_irradiance + clouds.sun * (kPi * kHighSunGain * static_cast<float>(sky.settings.high_clouds));
  const Vec3f cumulus =
      clouds.skylight * kCumulusSkyGain + clouds.sun * (kCumulusSunGain + kPerSunSine * max(sun_sine, 0.0f));
  blend_sky(light, cumulus, cumulus, cover, min(kLowCoverGain * cover, 1.0f));
  blend_sky(light, deck, clouds.deck * overcast_gradient(kLowSkySine), clouds.overcast, clouds.overcast);
  light.cloud_glow = light.sun_irradiance * (kForwardShare * max(sun_sine, 0.0f) * (1 - clouds.overcast));
}

void add_fog(Daylight& light, float optical_depth) {
  // Taste: the diffuse transmittance of a scattering slab, in the form of the two-stream approximation.
  constexpr float kGlowGain = 0.8f;
  constexpr float kBackscatter = 0.11f;  // per unit of optical depth
  constexpr float kHighSkySine = 0.6f;   // of the elevation that represents the whole sky's irradiance
  light.fog = {optical_depth,
               light.irradiance() * kDropletTint * (kGlowGain / (kPi * (1 + kBackscatter * optical_depth)))};
  const float sun_transmittance = light.fog.transmittance(sin_degrees(light.sun_elevation));
  light.sun_irradiance = light.sun_irradiance * sun_transmittance;
  light.cloud_glow = light.cloud_glow * sun_transmittance;
  blend_sky(light, light.fog.radiance, light.fog.radiance, 1 - light.fog.transmittance(kHighSkySine),
            1 - light.fog.transmittance(kLowSkySine));
}

}  // namespace

float overcast_of(double cover) {
  constexpr float kOnset = 0.5f, kFull = 0.98f;  // taste
  return smoothstep(kOnset, kFull, static_cast<float>(cover));
}

SkyModel sky_model(const PreparedSky& sky, const Quad<float>* multi_scatter, const SkyLights& lights, const Fog& fog) {
  return {sky.settings.type == SkyType::kGradient,
          {convert<float>(sky.settings.zenith), convert<float>(sky.settings.horizon)},
          {sky.air->haze_extinction, multi_scatter},
          fog,
          sin_degrees(lights.elevation),
          lights.irradiance,
          lights.airglow};
}

float cloud_base(const CameraSettings& camera) {
  constexpr double kMinBase = 800.0;     // m; taste
  constexpr int kCameraClearance = 600;  // m; taste
  return static_cast<float>(std::clamp(camera.position.axes[1].max_value() + kCameraClearance, kMinBase, 2e7));
}

Daylight integrate_daylight(const PreparedSky& sky, const SkyLights& lights, float clouds_base) {
  Daylight light{lights.elevation, {}, 1, {}, {}, {}, {}, {}, {}};
  if (const auto& hdri = sky.hdri) {
    const Panorama sunless = hdri->panorama(hdri->sunless.size(), hdri->sunless.texels.data());
    light.sun_irradiance = hdri->sun_irradiance;
    integrate_sky(light, 64, [&](float sine, float turns) {
      return sunless.radiance(convert<float>(toward(hdri->sun_azimuth + 360 * turns, degrees(std::asin(sine)))), 0);
    });
  } else {
    const SkyModel model = sky_model(sky, sky.air->multi_scatter.data(), lights, {});
    // Taste: the gradient sky's sun, which has no physical unit.
    constexpr Vec3f kGradientSun{0.27f, 0.26f, 0.22f};
    constexpr float kSunsetSine = -0.02f;
    light.sun_irradiance = model.is_gradient
                               ? kGradientSun * smoothstep(kSunsetSine, 0.0f, model.sun_sine)
                               : sunlight_at(model.atmosphere, kSkyEyeHeight, model.sun_sine) * lights.irradiance;
    const Vec2d sun = lights.twilight.value_or(Vec2d{});
    const SkyModel twilight = sky_model(sky, sky.air->multi_scatter.data(), {sun.x}, {});
    integrate_sky(light, 8, [&](float sine, float turns) {
      const Vec3f own = radiance_toward(model, sine, turns);
      return lights.twilight ? own + radiance_toward(twilight, sine, turns - static_cast<float>(sun.y / 360)) : own;
    });
  }
  if (sky.settings.has_clouds()) add_clouds(light, sky, lights, clouds_base);
  if (sky.air->fog_extinction > 0) add_fog(light, sky.air->fog_extinction * kFogHeight);
  return light;
}

Vec3f Daylight::irradiance() const {
  return sky_irradiance + cloud_glow * (1 - sunlit_fraction) +
         sun_irradiance * (sunlit_fraction * max(sin_degrees(sun_elevation), 0.0f));
}

float Daylight::exposure(const Vec3f& ahead, const Vec2f& sun_bearing, float lamplight) const {
  // The meter weights a broad lobe about the view, so that exposure changes gently as the camera turns.
  constexpr int kLobeSharpness = 6;  // taste
  const Vec2f from_sun{dot(sun_bearing, horizontal(ahead)), cross(sun_bearing, horizontal(ahead))};
  float sum = 0;
  float total_weight = 0;
  for (int bearing = 0; bearing < kBearings; ++bearing) {
    const SinCos<float> angle = sincos_turns(bearing_turns(bearing));
    const float weight = exp(kLobeSharpness * dot(from_sun, Vec2f{angle.cos, angle.sin}));
    sum += weight * low_sky[bearing];
    total_weight += weight;
  }
  constexpr float kSkyLevel = 0.5f;        // of the sky in view, before the tone curve; taste
  constexpr float kDuskLuminance = 2e-5f;  // below which the image is left to darken; taste
  constexpr float kNadirLevel = 0.35f;     // taste: water seen from above is far darker than any sky
  constexpr float kIncidentFloor = 0.33f;  // albedo of the darkest subject that is metered; taste
  const float pitch_factor = mix(1.0f, kNadirLevel, square(min(ahead.y, 0.0f)));
  const float metered =
      pitch_factor * max(sum / total_weight, kIncidentFloor * luminance(irradiance()) / kPi) + lamplight;
  // Taste: night stays at this share of the day's level, and darkens slowly below the luminance of a full moon's sky.
  constexpr float kNightLevel = 0.2f, kMoonlitLuminance = 1e-7f, kDarkening = 0.33f, kBlack = 1e-12f;
  const float at_night = kNightLevel * std::pow((metered + kBlack) / (metered + kMoonlitLuminance), kDarkening);
  return max(kSkyLevel / (metered + kDuskLuminance), kSkyLevel * at_night / (metered + kBlack));
}

}  // namespace spindrift
