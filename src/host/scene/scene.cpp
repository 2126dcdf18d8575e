#include "host/scene/scene.h"

#include <algorithm>
#include <cmath>

#include "host/scene/track.h"
#include "host/scene/weather_tracks.h"
#include "kernels/raster/projection.h"

namespace spindrift {
namespace {

// `value_of` takes a track to a number.
template <class Value>
void set_weather(SceneDescription& scene, const Value& value_of, double wind_from) {
  if (const auto& sky = scene.sky_tracks) {
    scene.sky.clouds = value_of(sky->clouds);
    scene.sky.visibility = value_of(sky->visibility);
    scene.sky.rain = value_of(sky->rain);
  }
  if (!scene.sea_tracks) return;
  scene.wind = {value_of(scene.sea_tracks->wind.speed()), wind_from};
  scene.foam.amount = value_of(scene.sea_tracks->foam_amount);
  for (const WaveTracks& tracks : scene.sea_tracks->waves) {
    WaveSystem& system = *std::ranges::lower_bound(scene.waves, tracks.name, {}, &WaveSystem::name);
    auto& spectrum = std::get<SpectralWaves>(system.shape);
    if (tracks.follows_wind) system.from = wind_from;
    if (tracks.height) spectrum.height = value_of(*tracks.height);
    if (tracks.period) spectrum.period = value_of(*tracks.period);
  }
}

}  // namespace

SceneDescription SceneDescription::at(double seconds) const {
  SceneDescription present = *this;
  // Rounding may take a curve just past its keyframes, and so out of its key's range.
  const auto value_of = [&](const Track& track) { return std::max(track.at_time(seconds), 0.0); };
  const WindTrack whole_wind = wind_track();
  const double from = whole_wind.from().at_time(seconds);
  // Keyed bearings are held unwrapped.
  set_weather(present, value_of, whole_wind.from().is_constant() ? from : from - 360 * std::floor(from / 360));
  present.sky.clouds = std::min(present.sky.clouds, 1.0);
  return present;
}

void SceneDescription::take_extremes() {
  set_weather(
      *this, [](const Track& track) { return track.max_value(); }, wind_track().axis());
  if (sky_tracks) sky.visibility = sky_tracks->visibility.min_value();
}

// Margins are even, so that the picture's pixels keep their places in patterns of 2 by 2.
PixelRect SceneDescription::Output::window() const {
  const auto margin = [&](int side) { return 2 * static_cast<int>(std::ceil(0.5 * overscan * side - 1e-9)); };
  return {margin(width), margin(height), width, height};
}

}  // namespace spindrift
