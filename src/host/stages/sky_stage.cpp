#include "host/stages/sky_stage.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/frame/camera.h"
#include "host/frame/checkpoint.h"
#include "host/frame/error_metrics.h"
#include "host/frame/frame_state.h"
#include "host/frame/lighting.h"
#include "host/frame/stage.h"
#include "host/io/hdr_image.h"
#include "host/noise/noise_tables.h"
#include "host/scene/scene.h"
#include "host/stages/cloud_layers.h"
#include "host/world/air.h"
#include "host/world/daylight.h"
#include "host/world/hdri_sky.h"
#include "host/world/night.h"
#include "host/world/prepared_sky.h"
#include "host/world/sky_lights.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/atmosphere.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/environment_map.h"
#include "kernels/sky/shade_sky.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/view.h"
#include "kernels/texture/noise.h"

namespace spindrift {
namespace {

// In stops; taste. An eye does not adapt to all that a storm takes of the light.
float gloom(double clouds, double wind, double rain) {
  constexpr float kOfOvercast = 0.35f, kOfGale = 0.65f, kOfRain = 0.6f;
  constexpr float kBreeze = 8, kGale = 22, kHalfRain = 10;  // m/s, and mm/h
  return overcast_of(clouds) * (kOfOvercast + kOfGale * smoothstep(kBreeze, kGale, static_cast<float>(wind))) +
         kOfRain * static_cast<float>(rain / (rain + kHalfRain));
}

// A shot is exposed for its fairest weather, with no rain.
float storm_darkening(const SceneDescription& scene) {
  const double fairest = scene.sky_tracks ? scene.sky_tracks->clouds.min_value() : scene.sky.clouds;
  const double calmest = scene.sea_tracks ? scene.sea_tracks->wind.speed().min_value() : scene.wind.speed;
  return exp2(gloom(fairest, calmest, 0) - gloom(scene.sky.clouds, scene.wind.speed, scene.sky.rain));
}

float metered_exposure(const FrameState& frame, const Daylight& light, const Vec2f& sun_bearing) {
  constexpr float kSunnyDay = 8;  // near what the meter gives under a clear sky; taste
  const SceneDescription& scene = frame.world.scene;
  // A gradient's colours are meant for the screen as they are.
  if (scene.sky.type == SkyType::kGradient) return 1;
  if (scene.render.metering == Metering::kOff) return scene.sky.type == SkyType::kHdri ? 1 : kSunnyDay;
  return light.exposure(scene.render.metering == Metering::kView ? frame.camera.axis : Vec3f{}, sun_bearing,
                        frame.lamplight) *
         storm_darkening(scene);
}

Verdict judge_sky_map(const Results<Quad<float>>& map) { return colour_errors(map).judge_largest("relative", 1e-3); }
Verdict judge_env_map(const Results<Quad<float>>& env_map) { return colour_errors(env_map).judge_light(); }

}  // namespace

MemoryNeed SkyStage::memory_needed(const MemoryQuery& job) {
  const SceneDescription::Sky& sky = job.scene.sky;
  const std::size_t env_map = env_map_offset(kEnvMapLevels) * (sizeof(Quad<float>) + sizeof(EnvBlock));
  if (sky.image) {
    const std::size_t texels = sky.image->texels.size();
    return {env_map + (texels + std::min(texels, std::size_t{kLargestSunless.width} * kLargestSunless.height)) *
                          sizeof(Quad<float>),
            "use a smaller sky.file"};
  }
  const std::size_t tables =
      ((sky.has_moon ? 3 : 2) * square(kSkyMapSize) + 2 * kMultiScatterRows * kMultiScatterColumns) *
      sizeof(Quad<float>);
  const std::size_t clouds = noise_map_bytes() + sizeof(Pair<int>) * (kNoiseVolumeSize * square(kNoiseVolumeSize) + 1);
  return {tables + (sky.type == SkyType::kPhysical ? noise_map_bytes() : 0) + (sky.has_backdrop() ? env_map : 0) +
              (sky.has_clouds() ? clouds : 0),
          "set sky.clouds and sky.high_clouds to 0"};
}

SkyStage::SkyStage(Device& device, Inputs inputs) : device_(device), sky_(std::move(inputs)) {
  if (sky_.hdri || sky_.settings.has_backdrop()) env_map_.resize(env_map_offset(kEnvMapLevels));
  env_blocks_.resize(env_map_.size());
  if (sky_.hdri) {
    sunless_hdri_.assign(sky_.hdri->sunless.texels);
    hdri_.resize(sky_.settings.image->texels.size());
    return;
  }
  map_.resize(std::size_t{kSkyMapSize} * kSkyMapSize);
  map_with_gradients_.resize(map_.size());
  multi_scatter_.reserve(sky_.air->multi_scatter.size());
  if (sky_.settings.has_moon) twilight_map_.resize(map_.size());
  if (sky_.settings.type == SkyType::kPhysical) weather_.assign(weather_map());
  if (sky_.settings.has_clouds()) cloud_map_.assign(cloud_map());
  if (sky_.settings.clouds > 0) noise_volume_.assign(cloud_noise_volume());
}

void SkyStage::relight(const PreparedSky& present, const LightKey& key) {
  const std::optional<LightKey> before = std::exchange(held_, key);
  daylight_ = integrate_daylight(present, key.lights, key.cloud_base);
  if (const auto& hdri = sky_.hdri) {
    device_.run(BakeEnvMap<PanoramaInFog>{{hdri->panorama(hdri->sunless.size(), sunless_hdri_.data()), daylight_.fog},
                                          env_map_.data()});
    reduce_env_map();
    pack_env_map();
    return;
  }
  if (!before || before->air != key.air) multi_scatter_.send(key.air->multi_scatter);
  device_.run(BakeSkyMap{sky_model(present, multi_scatter_.data(), key.lights, daylight_.fog), map_.data()});
  device_.run(AddSkyGradients{map_.data(), map_with_gradients_.data()});
  if (!key.lights.twilight) return;
  // The fog's own light is in the first table.
  device_.run(
      BakeSkyMap{sky_model(present, multi_scatter_.data(), {key.lights.twilight->x}, {daylight_.fog.optical_depth, {}}),
                 twilight_map_.data()});
}

// A face's pixels may be far wider than the map's texels, and would then hit or miss its sun.
void SkyStage::fit_hdri_to(const Camera& camera) {
  const HdrImage& whole = *sky_.settings.image;
  const double pixels_per_turn = camera.face ? kTurn * camera.face->scale : whole.width;
  const int width = static_cast<int>(std::lround(std::min<double>(std::max(pixels_per_turn, 4.0), whole.width)));
  if (width == hdri_size_.width) return;
  std::optional<HdrImage> reduced;
  const HdrImage& shown = width == whole.width ? whole : reduced.emplace(whole.downsampled(width, (width + 2) / 4));
  hdri_.assign(shown.texels);
  hdri_size_ = shown.size();
}

void SkyStage::reduce_env_map() {
  for (int level = 1; level < kEnvMapLevels; ++level) device_.run(ReduceEnvMap{env_map_.data(), level});
}

void SkyStage::pack_env_map() {
  for (int level = 0; level < kEnvMapLevels; ++level)
    device_.run(PackEnvMap{env_map_.data(), env_blocks_.data(), level});
}

Lighting SkyStage::lighting_of(const FrameState& frame, const LightKey& key, double azimuth) const {
  const View& view = frame.camera.view;
  const SkyLights& lights = key.lights;
  const bool has_disc = sky_.settings.type == SkyType::kPhysical && !lights.twilight;
  const Sky sky{.map = map_with_gradients_.data(),
                .env_map = env_blocks_.data(),
                .sun_direction = convert<float>(toward(azimuth, lights.elevation)),
                .sun_bearing = convert<float>(toward_bearing(azimuth)),
                .sun_irradiance = daylight_.sun_irradiance,
                .sun_disc = daylight_.sun_irradiance * (has_disc ? 1 / (kPi * square(kSunRadius)) : 0),
                .mean_horizon = daylight_.mean_horizon,
                .air_extinction = extinction_below(*key.air, view.eye.y),
                .bands = {weather_.data(), convert<float>(random_place(frame.world.scene, "haze"))}};
  Sky twilight = sky;
  twilight.map = lights.twilight ? twilight_map_.data() : nullptr;
  if (lights.twilight)
    twilight.sun_direction = convert<float>(toward(azimuth + lights.twilight->y, lights.twilight->x));
  Clouds clouds{low_clouds(frame, cloud_map_.data(), noise_volume_.data(), key.cloud_base), daylight_.clouds, view.eye};
  clouds.light.sun_direction = sky.sun_direction;
  const HdriSky* picture = sky_.hdri.get();
  return {sky,
          daylight_,
          clouds,
          high_clouds(frame, cloud_map_.data(), key.cloud_base, lights.irradiance),
          twilight,
          night_sky(frame.world, frame.instant, daylight_.fog),
          picture != nullptr ? std::optional(PanoramaInFog{picture->panorama(hdri_size_, hdri_.data()), daylight_.fog})
                             : std::nullopt,
          square(kSunRadius) / 4 + (picture != nullptr ? picture->sun_variance : 0),
          metered_exposure(frame, daylight_, sky.sun_bearing)};
}

void SkyStage::run(FrameState& frame) {
  const World& world = frame.world;
  const auto [lights, azimuth] = distant_light(world.scene, world.sun(frame.instant), frame.instant);
  const LightKey key{lights, world.sky.air, world.scene.sky.clouds,
                     sky_.settings.has_clouds() ? cloud_base(frame.pass.camera_in(world.scene)) : 0};
  if (sky_.hdri) fit_hdri_to(frame.camera);
  if (held_ != key) relight(world.sky, key);
  // An inspector may overwrite a map, and what is made from that must follow it.
  const bool is_inspected = frame.is_new_instant && frame.inspector;
  if (frame.is_new_instant && map_.size() > 0) frame.checkpoint("sky", judge_sky_map, map_);
  if (is_inspected && map_.size() > 0) device_.run(AddSkyGradients{map_.data(), map_with_gradients_.data()});
  frame.lighting = lighting_of(frame, key, azimuth);
  if (env_map_.size() == 0) return;

  const bool has_new_backdrop =
      frame.is_new_instant && sky_.settings.has_backdrop() && frame.region.mode == ViewMode::kBeauty;
  if (has_new_backdrop) {
    device_.run(BakeEnvMap<CloudySky>{frame.lighting.cloudy_sky(), env_map_.data()});
    reduce_env_map();
  }
  if (frame.is_new_instant) frame.checkpoint("mirrored sky", judge_env_map, env_map_);
  if (has_new_backdrop || is_inspected) pack_env_map();
}

}  // namespace spindrift
