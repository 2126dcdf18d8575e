#include "host/render/sky_stage.h"

#include "host/angles.h"
#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"
#include "host/sea/random.h"

namespace spindrift {
namespace {

std::vector<Quad<float>> behind_fog(const HdrPicture& picture, const Fog& fog) {
  std::vector<Quad<float>> texels = picture.texels;
  for (int y = 0; y < picture.height; ++y) {
    const auto sine = static_cast<float>(std::cos(kTurn / 4 * (y + 0.5) / picture.height));
    for (Quad<float>& texel : std::span(row_of(texels.data(), y, picture.width), picture.width))
      texel = as_quad(fog.over(xyz(texel), sine));
  }
  return texels;
}

}  // namespace

SkyStage::SkyStage(Device& device, const World& world)
    : device_(device),
      world_(world),
      ambient_(device),
      map_(device),
      dome_(device),
      photograph_(device),
      weather_(device),
      billows_(device) {
  if (world.photograph || world.scene.sky.clouds > 0) dome_.resize(dome_offset(kDomeLevels));
  if (world.photograph) {
    load_photograph();
    return;
  }
  map_.resize(std::size_t{kSkyMapSize} * kSkyMapSize);
  ambient_.assign(world.air.ambient);
  if (world.scene.sky.clouds == 0) return;
  weather_.assign(weather_map());
  billows_.assign(billow_volume());
}

void SkyStage::load_photograph() {
  const PhotographedSky& sky = *world_.photograph;
  daylight_ = measure_daylight(world_, sky.sun_elevation);
  photograph_.assign(behind_fog(sky.sunless, daylight_->fog));
  device_.run(PaintDome<Panorama>{sky.panorama(sky.sunless, photograph_.data()), dome_.data()});
  reduce_dome();
  photograph_.assign(behind_fog(*world_.scene.sky.picture, daylight_->fog));
}

void SkyStage::reduce_dome() {
  for (int level = 1; level < kDomeLevels; ++level) device_.run(ReduceDome{dome_.data(), level});
}

CloudLayer SkyStage::cloud_layer(double time, const Vec2d& anchor) const {
  const Scene& scene = world_.scene;
  if (scene.sky.clouds == 0) return {};
  constexpr double kWindAloft = 1.4;  // times that at 10 m
  const std::uint64_t bits = key_of(scene.sea.seed, "clouds");
  const Vec2d start = anchor * (1.0 / kWeatherPeriod) + Vec2d{open_unit_interval(bits), open_unit_interval(bits >> 32)};
  const Vec2d rate = toward_bearing(scene.wind.from) * (kWindAloft * scene.wind.speed / kWeatherPeriod);
  // A heap must rise this far above the threshold to show at all.
  constexpr float kLeastExcess = 0.2f;
  return {weather_.data(),
          billows_.data(),
          drift_of(start, rate, world_.sea.clock(time), scene.time.loop),
          cloud_base(scene),
          static_cast<float>(700 + 600 * scene.sky.clouds),
          -normal_quantile(std::min(scene.sky.clouds, 0.99999)) - kLeastExcess};
}

Lighting SkyStage::update(const Instant& instant, const Camera& camera) {
  const Scene& scene = world_.scene;
  const auto [elevation, azimuth] = world_.sun(instant);
  if (!daylight_ || daylight_->sun_elevation != elevation) {
    daylight_ = measure_daylight(world_, elevation);
    device_.run(PaintSkyMap{sky_model(world_, ambient_.data(), elevation, daylight_->fog), map_.data()});
  }
  const Sky sky{.map = map_.data(),
                .dome = dome_.data(),
                .sun_direction = convert<float>(toward(azimuth, elevation)),
                .sun_bearing = convert<float>(toward_bearing(azimuth)),
                .sun_irradiance = daylight_->sun_irradiance,
                .sun_disc = daylight_->sun_irradiance *
                            (scene.sky.type == SkyType::kPhysical ? 1 / (kPi * square(kSunRadius)) : 0),
                .mean_horizon = daylight_->mean_horizon,
                .air_extinction = extinction_below(world_.air, camera.view.eye.y)};
  Clouds clouds{cloud_layer(instant.time, camera.anchor), daylight_->clouds, camera.view.eye};
  clouds.light.sun_direction = sky.sun_direction;
  return {sky, *daylight_, clouds, square(kSunRadius) / 4 + (world_.photograph ? world_.photograph->sun_variance : 0)};
}

void SkyStage::paint_dome(const Lighting& lighting) {
  if (world_.scene.sky.clouds == 0) return;
  CloudySky source{lighting.sky, lighting.clouds, lighting.daylight.fog};
  source.clear.sun_disc = {};  // the water has it as a light
  device_.run(PaintDome<CloudySky>{source, dome_.data()});
  reduce_dome();
}

void SkyStage::paint_backdrop(const Lighting& lighting, const int* visibility, const View& view, const Film& film) {
  if (world_.photograph) {
    device_.run(PaintBackdrop<Panorama>{world_.photograph->panorama(*world_.scene.sky.picture, photograph_.data()),
                                        visibility, view, film});
  } else if (world_.scene.sky.clouds > 0) {
    device_.run(
        PaintBackdrop<CloudySky>{{lighting.sky, lighting.clouds, lighting.daylight.fog}, visibility, view, film});
  }
}

}  // namespace spindrift
