#include "host/scene/wave_systems.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/io/input_cache.h"
#include "host/io/ndbc.h"
#include "host/io/spectrum_table.h"
#include "host/scene/keys.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

constexpr int kMaxSceneGerstnerWaves = 1024;

BuoyRecord buoy_record(const std::string& name, const Section& keys, InputCache& files, SceneDescription& scene) {
  if (!keys.is_set("file")) throw InputError("{} is \"buoy\", which needs waves.{}.file", keys.locate("type"), name);
  const std::optional<double> at = keys.find<double>("at");
  BuoyRecord record = keys.read_file_of("file", [&](const auto& path) {
    return read_buoy_record(path, at ? std::optional(static_cast<std::time_t>(*at)) : std::nullopt, files);
  });
  for (const BuoyBand& band : record.bands) {
    scene.fingerprint.add(band.frequency).add(band.density);
    if (band.direction) scene.fingerprint.add(std::vector{*band.direction});
  }
  scene.diagnostics.push_back(
      fmt::format("waves.{} is the record of {} in \"{}\"", name, utc_text(record.time), keys.text("file")));
  for (const std::string& warning : record.warnings)
    scene.diagnostics.push_back(fmt::format("warning: waves.{}: {}", name, warning));
  return record;
}

SpectrumTable spectrum_table(const std::string& name, const Section& keys, InputCache& files, SceneDescription& scene) {
  if (keys.is_set("spectrum")) try {
      return spectrum_from_rows(keys.get<std::vector<double>>("spectrum"));
    } catch (const InputError& error) {
      throw InputError("{}: {}", keys.locate("spectrum"), error.what());
    }
  if (!keys.is_set("file"))
    throw InputError("{0} is \"table\", which needs waves.{1}.file or waves.{1}.spectrum", keys.locate("type"), name);
  const auto table = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read_spectrum_table); });
  scene.fingerprint.add(table->frequencies).add(table->directions).add(table->densities);
  return *table;
}

SpectralWaves spectral_waves(const std::string& name, const Section& keys, InputCache& files, SceneDescription& scene) {
  const std::map<std::string, Spreading> spreadings{{"donelan-banner", Spreading::kDonelanBanner},
                                                    {"cos2", Spreading::kCos2},
                                                    {"mitsuyasu", Spreading::kMitsuyasu},
                                                    {"hasselmann", Spreading::kHasselmann}};
  SpectralWaves waves{PiersonMoskowitzWaves{}, keys.first_value("height"), keys.first_value("period"),
                      keys.find<double>("spread"),
                      keys.is_set("spreading") ? spreadings.at(keys.text("spreading")) : Spreading::kDefault};
  const std::string type = keys.text("type");
  if (type == "jonswap" || type == "tma")
    waves.shape = JonswapWaves{keys.number("fetch"), keys.number("gamma"), type == "tma"};
  if (type == "swell") waves.shape = SwellWaves{keys.number("gamma")};
  if (type == "phillips")
    waves.shape = PhillipsWaves{keys.number("amplitude"), keys.number("cutoff"), keys.number("upwind")};
  if (type == "buoy") waves.shape = buoy_record(name, keys, files, scene);
  if (type == "table") {
    const double height = waves.shape.emplace<SpectrumTable>(spectrum_table(name, keys, files, scene)).height();
    if (const double most = key_named("waves.NAME.height")->range.max; height > most)
      throw InputError(
          "{}: the table's waves are about {:.0f} m high, past the limit of {:g}; is its density in m²/Hz/degree?",
          keys.locate("type"), height, most);
  }
  return waves;
}

void add_focused_wave(const std::string& name, const Section& keys, SceneDescription& scene) {
  constexpr std::size_t kMostFocusedWaves = 8;
  if (scene.focused_waves.size() == kMostFocusedWaves)
    throw InputError("{}: past the limit of {} focused waves in a scene", keys.locate("type"), kMostFocusedWaves);
  if (!keys.is_set("crest"))
    throw InputError("{} is \"focused\", which needs waves.{}.crest, in metres", keys.locate("type"), name);
  scene.focused_waves.push_back({name, keys.pair("position"), keys.number("time"), keys.number("crest"),
                                 keys.get<bool>("breaks"), keys.find<double>("from")});
}

// Returns how many Gerstner waves it has.
int add_wave_system(const std::string& name, const Section& keys, InputCache& files, SceneDescription& scene) {
  keys.add_to(scene.fingerprint);
  if (keys.text("type") == "focused") {
    add_focused_wave(name, keys, scene);
    return 0;
  }
  const double from = keys.find<double>("from").value_or(scene.wind.from);
  if (keys.text("type") == "gerstner") {
    scene.waves.push_back(
        {name, from,
         SingleGerstnerWave{keys.number("amplitude"), keys.number("wavelength"), keys.number("steepness"),
                            keys.number("phase"), keys.find<double>("period")}});
    return 1;
  }
  if (keys.text("type") == "gerstner-fan") {
    const auto count = static_cast<int>(keys.number("count"));
    const Vec2d ends = keys.pair("wavelengths");
    scene.waves.push_back({name, from,
                           GerstnerFan{count, keys.number("height"), std::min(ends.x, ends.y), std::max(ends.x, ends.y),
                                       keys.number("spread"), keys.number("steepness")}});
    return count;
  }
  scene.waves.push_back({name, from, spectral_waves(name, keys, files, scene)});
  return 0;
}

}  // namespace

bool has_default_waves(const Settings& settings) {
  return std::ranges::all_of(settings.named("waves"),
                             [](const auto& named) { return named.second.text("type") == "focused"; });
}

void add_wave_systems(const Settings& settings, InputCache& files, SceneDescription& scene) {
  if (has_default_waves(settings)) add_wave_system("local", Section("waves.*", "waves.local"), files, scene);
  int gerstner_waves = 0;
  for (const auto& [name, keys] : settings.named("waves")) {
    if (keys.get<bool>("enabled")) gerstner_waves += add_wave_system(name, keys, files, scene);
    if (gerstner_waves > kMaxSceneGerstnerWaves)
      throw InputError("{}: past the limit of {} Gerstner waves in a scene", keys.locate("type"),
                       kMaxSceneGerstnerWaves);
  }
}

}  // namespace spindrift
