#include "host/stages/sky_stage.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/frame/checkpoint.h"
#include "host/frame/error_metrics.h"
#include "host/frame/frame_state.h"
#include "host/frame/lighting.h"
#include "host/frame/stage.h"
#include "host/io/hdr_image.h"
#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/world/air.h"
#include "host/world/daylight.h"
#include "host/world/hdri_sky.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/atmosphere.h"
#include "kernels/sky/cloud_layer.h"
#include "kernels/sky/clouds.h"
#include "kernels/sky/environment_map.h"
#include "kernels/sky/high_clouds.h"
#include "kernels/sky/panorama.h"
#include "kernels/sky/shade_sky.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/view.h"
#include "kernels/texture/noise.h"

namespace spindrift {
namespace {

std::vector<Quad<float>> behind_fog(const HdrImage& picture, const Fog& fog) {
  std::vector<Quad<float>> texels = picture.texels;
  for (int y = 0; y < picture.height; ++y) {
    const auto sine = static_cast<float>(std::cos(kTurn / 4 * (y + 0.5) / picture.height));
    for (Quad<float>& texel : std::span(row_of(texels.data(), y, picture.width), picture.width))
      texel = as_quad(fog.over(xyz(texel), sine));
  }
  return texels;
}

// In the unit square.
Vec2d random_place(const SceneDescription& scene, std::string_view purpose) {
  const std::uint64_t bits = hash_key(scene.sky_seed, purpose);
  return {open_unit_interval(bits), open_unit_interval(bits >> 32)};
}

float metered_exposure(const FrameState& frame, const Daylight& light, const Vec2f& sun_bearing) {
  constexpr float kSunnyDay = 8;  // near what the meter gives under a clear sky; taste
  const SceneDescription& scene = frame.world.scene;
  // A gradient's colours are meant for the screen as they are.
  if (scene.sky.type == SkyType::kGradient) return 1;
  if (scene.render.metering == Metering::kOff) return scene.sky.type == SkyType::kHdri ? 1 : kSunnyDay;
  return light.exposure(scene.render.metering == Metering::kView ? frame.camera.view.ahead : Vec3f{}, sun_bearing);
}

Verdict judge_sky_map(const Results<Quad<float>>& map) { return colour_errors(map).judge_largest("relative", 1e-3); }
Verdict judge_env_map(const Results<Quad<float>>& env_map) { return colour_errors(env_map).judge_light(); }

}  // namespace

MemoryNeed SkyStage::memory_needed(const MemoryQuery& job) {
  const SceneDescription::Sky& sky = job.scene.sky;
  const std::size_t env_map = env_map_offset(kEnvMapLevels) * (sizeof(Quad<float>) + sizeof(EnvBlock));
  // The picture takes the place of its own small copy.
  if (sky.image)
    return {env_map + with_room_to_grow(sky.image->texels.size()) * sizeof(Quad<float>), "use a smaller sky.file"};
  const std::size_t clear = (2 * square(kSkyMapSize) + kMultiScatterRows * kMultiScatterColumns) * sizeof(Quad<float>);
  const std::size_t clouds =
      env_map + noise_map_bytes() + sizeof(Pair<int>) * (kNoiseVolumeSize * square(kNoiseVolumeSize) + 1);
  return {clear + (sky.type == SkyType::kPhysical ? noise_map_bytes() : 0) + (sky.has_clouds() ? clouds : 0),
          "set sky.clouds and sky.high_clouds to 0"};
}

SkyStage::SkyStage(Device& device, Inputs inputs) : device_(device), sky_(std::move(inputs)) {
  if (sky_.hdri || sky_.settings.has_clouds()) env_map_.resize(env_map_offset(kEnvMapLevels));
  env_blocks_.resize(env_map_.size());
  if (sky_.hdri) {
    load_hdri();
    return;
  }
  map_.resize(std::size_t{kSkyMapSize} * kSkyMapSize);
  map_with_gradients_.resize(map_.size());
  multi_scatter_.assign(sky_.air->multi_scatter);
  if (sky_.settings.type == SkyType::kPhysical) weather_.assign(weather_map());
  if (sky_.settings.has_clouds()) cloud_map_.assign(cloud_map());
  if (sky_.settings.clouds > 0) noise_volume_.assign(cloud_noise_volume());
}

void SkyStage::load_hdri() {
  const HdriSky& sky = *sky_.hdri;
  daylight_ = integrate_daylight(sky_, sky.sun_elevation, cloud_base_);
  hdri_.assign(behind_fog(sky.sunless, daylight_->fog));
  device_.run(BakeEnvMap<Panorama>{sky.panorama(sky.sunless, hdri_.data()), env_map_.data()});
  reduce_env_map();
  pack_env_map();
  hdri_.assign(behind_fog(*sky_.settings.image, daylight_->fog));
}

void SkyStage::reduce_env_map() {
  for (int level = 1; level < kEnvMapLevels; ++level) device_.run(ReduceEnvMap{env_map_.data(), level});
}

void SkyStage::pack_env_map() {
  for (int level = 0; level < kEnvMapLevels; ++level)
    device_.run(PackEnvMap{env_map_.data(), env_blocks_.data(), level});
}

CloudLayer SkyStage::cloud_layer(const FrameState& frame) const {
  const SceneDescription& scene = frame.world.scene;
  if (scene.sky.clouds == 0) return {};
  constexpr double kWindAloft = 1.4;  // times that at 10 m; taste
  // Taste: cumulus grows with its cover, and flattens as it merges into a deck. In metres.
  constexpr float kLeastThickness = 1100, kGrownThickness = 1900, kDeckThickness = 1000, kGrownCover = 0.3f;
  constexpr float kOverhang = 0.15f;  // of the threshold, for billows that reach past it; fitted: to the cover drawn
  const Vec2d start = frame.camera.anchor * (1.0 / kWeatherPeriod) + random_place(scene, "clouds");
  const Vec2d rate = toward_bearing(scene.wind.from) * (kWindAloft * scene.wind.speed / kWeatherPeriod);
  const float overcast = daylight_->clouds.overcast;
  const float growth = min(static_cast<float>(scene.sky.clouds) / kGrownCover, 1.0f);
  return {cloud_map_.data(),
          noise_volume_.data(),
          pattern_drift(start, rate, frame.world.ocean.sea->clock(frame.instant.time), scene.time.loop),
          cloud_base_,
          mix(mix(kLeastThickness, kGrownThickness, growth), kDeckThickness, overcast),
          -normal_quantile(std::min(scene.sky.clouds, 0.9999)) + kOverhang * (1 - 2 * overcast),
          overcast};
}

HighClouds SkyStage::high_clouds(const FrameState& frame) const {
  const SceneDescription& scene = frame.world.scene;
  if (scene.sky.high_clouds == 0) return {};
  // Taste: the wind aloft is stronger, and has turned by some angle.
  constexpr double kWindAloft = 2.5, kLeastVeer = 30, kVeerRange = 70;  // degrees
  constexpr float kAboveBase = 3200;                                    // m; taste
  const Vec2d start = random_place(scene, "high clouds");
  const double bearing = scene.wind.from + kLeastVeer + kVeerRange * random_place(scene, "veer").x;
  // Two independent sheets, which together cover the share asked for.
  const double cover = 1 - std::sqrt(1 - std::min(scene.sky.high_clouds, 0.9999));
  return {cloud_map_.data(),
          pattern_frame(frame.camera.anchor, bearing, {kHighCloudPeriod, kHighCloudPeriod}),
          pattern_drift(start, {kWindAloft * scene.wind.speed / kHighCloudPeriod, 0},
                        frame.world.ocean.sea->clock(frame.instant.time), scene.time.loop),
          cloud_base_ + kAboveBase,
          -normal_quantile(cover),
          sky_.air->haze_extinction};
}

Lighting SkyStage::lighting_of(const FrameState& frame, const SunPosition& sun) const {
  const View& view = frame.camera.view;
  const SkyType type = sky_.settings.type;
  const Sky sky{
      .map = map_with_gradients_.data(),
      .env_map = env_blocks_.data(),
      .sun_direction = convert<float>(toward(sun.azimuth, sun.elevation)),
      .sun_bearing = convert<float>(toward_bearing(sun.azimuth)),
      .sun_irradiance = daylight_->sun_irradiance,
      .sun_disc = daylight_->sun_irradiance * (type == SkyType::kPhysical ? 1 / (kPi * square(kSunRadius)) : 0),
      .mean_horizon = daylight_->mean_horizon,
      .air_extinction = extinction_below(*sky_.air, view.eye.y),
      .bands = {weather_.data(), convert<float>(random_place(frame.world.scene, "haze"))}};
  Clouds clouds{cloud_layer(frame), daylight_->clouds, view.eye};
  clouds.light.sun_direction = sky.sun_direction;
  const HdriSky* picture = sky_.hdri.get();
  return {sky,
          *daylight_,
          clouds,
          high_clouds(frame),
          picture != nullptr ? std::optional(picture->panorama(*sky_.settings.image, hdri_.data())) : std::nullopt,
          square(kSunRadius) / 4 + (picture != nullptr ? picture->sun_variance : 0),
          metered_exposure(frame, *daylight_, sky.sun_bearing)};
}

void SkyStage::run(FrameState& frame) {
  const bool has_clouds = sky_.settings.has_clouds();
  const SunPosition sun = frame.world.sun(frame.instant);
  const float base = has_clouds ? cloud_base(frame.pass.camera_in(frame.world.scene)) : 0;
  const bool has_new_light = !daylight_ || daylight_->sun_elevation != sun.elevation || cloud_base_ != base;
  if (has_new_light) {
    cloud_base_ = base;
    daylight_ = integrate_daylight(sky_, sun.elevation, base);
    device_.run(BakeSkyMap{sky_model(sky_, multi_scatter_.data(), sun.elevation, daylight_->fog), map_.data()});
  }
  // An inspector may overwrite a map, and what is made from that must follow it.
  const bool is_inspected = frame.is_new_instant && frame.inspector;
  if (frame.is_new_instant && map_.size() > 0) frame.checkpoint("sky", judge_sky_map, map_);
  if (has_new_light || (is_inspected && map_.size() > 0))
    device_.run(AddSkyGradients{map_.data(), map_with_gradients_.data()});
  frame.lighting = lighting_of(frame, sun);
  if (!frame.is_new_instant || env_map_.size() == 0) return;

  const bool has_new_clouds = has_clouds && frame.region.mode == ViewMode::kBeauty;
  if (has_new_clouds) {
    device_.run(BakeEnvMap<CloudySky>{
        {frame.lighting.sky, frame.lighting.clouds, frame.lighting.high_clouds, daylight_->fog}, env_map_.data()});
    reduce_env_map();
  }
  frame.checkpoint("mirrored sky", judge_env_map, env_map_);
  if (has_new_clouds || is_inspected) pack_env_map();
}

}  // namespace spindrift
