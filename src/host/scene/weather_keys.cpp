#include "host/scene/weather_keys.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "host/base/errors.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"
#include "host/scene/wave_systems.h"
#include "host/scene/weather_tracks.h"

namespace spindrift {
namespace {

class WeatherReader {
 public:
  explicit WeatherReader(const SceneDescription& scene) : scene_(scene) {}

  // Nothing if the key has no value. Keyframes that are all equal are a constant.
  std::optional<Track> read(const Section& section, std::string_view name) {
    if (!section.value(name)) return std::nullopt;
    Track track = section.track(name);
    if (track.min_value() == track.max_value()) return Track(track.max_value());
    has_keyframes_ = true;
    if (track.clock() == Track::Clock::kTime) return track;
    std::vector<Track::Key> keys = track.keys();
    for (Track::Key& key : keys) key.at = scene_.instant(key.at).time;
    if (scene_.time.speed < 0) std::ranges::reverse(keys);
    if (scene_.frames_per_second() == 0 ||
        std::ranges::adjacent_find(keys, std::greater_equal<>(), &Track::Key::at) != keys.end())
      throw InputError("{} is keyed by frame, but time stands still; raise time.speed, or use --vary",
                       section.locate(name));
    return Track(Track::Clock::kTime, std::move(keys));
  }

  std::optional<Track> read_for_waves(const Section& section, std::string_view name) {
    std::optional<Track> track = read(section, name);
    if (track && !track->is_constant() && scene_.time.loop)
      throw InputError("{} is keyed, so the waves can't repeat; remove time.loop", section.locate(name));
    return track;
  }

  [[nodiscard]] bool has_keyframes() const { return has_keyframes_; }

 private:
  const SceneDescription& scene_;
  bool has_keyframes_ = false;
};

std::optional<SeaTracks> sea_tracks_of(const Settings& settings, const SceneDescription& scene) {
  WeatherReader reader(scene);
  SeaTracks tracks{{reader.read_for_waves(settings["wind"], "speed").value(),
                    reader.read_for_waves(settings["wind"], "from").value()},
                   {},
                   reader.read(settings["foam"], "amount").value(),
                   scene.foam.lifetime};
  const Section unnamed("waves.*", "waves.local");
  for (const WaveSystem& system : scene.waves) {
    const auto* waves = std::get_if<SpectralWaves>(&system.shape);
    if (waves == nullptr) continue;
    constexpr double kWindSeaSpread = 20;  // degrees, at the peak; fitted: to Donelan, Hamilton and Hui 1985
    const double usual_spread = std::holds_alternative<SwellWaves>(waves->shape) ? kSwellSpread : kWindSeaSpread;
    const Section& keys = has_default_waves(settings) ? unnamed : settings.named("waves").at(system.name);
    tracks.waves.push_back({system.name, reader.read_for_waves(keys, "height"), reader.read_for_waves(keys, "period"),
                            !keys.is_set("from"), waves->spread.value_or(usual_spread)});
  }
  return reader.has_keyframes() ? std::optional(tracks) : std::nullopt;
}

std::optional<SkyTracks> sky_tracks_of(const Settings& settings, const SceneDescription& scene) {
  WeatherReader reader(scene);
  const SkyTracks tracks{reader.read(settings["sky"], "clouds").value_or(Track()),
                         reader.read(settings["sky"], "visibility").value(),
                         reader.read(settings["rain"], "rate").value()};
  return reader.has_keyframes() ? std::optional(tracks) : std::nullopt;
}

}  // namespace

void add_keyed_weather(const Settings& settings, SceneDescription& scene) {
  scene.sea_tracks = sea_tracks_of(settings, scene);
  scene.sky_tracks = sky_tracks_of(settings, scene);
  scene.take_extremes();
}

}  // namespace spindrift
