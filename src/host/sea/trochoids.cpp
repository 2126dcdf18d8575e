#include "host/sea/trochoids.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <variant>
#include <vector>

#include "host/base/angles.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/sea/spectrum.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/waves/gerstner.h"

namespace spindrift {
namespace {

struct DirectedGerstnerWave {
  SingleGerstnerWave wave;
  double from;
  const WaveSystem* system;
};

// Waves of equal steepness, whose energy-weighted mean direction is the system's bearing.
void add_gerstner_fan(const WaveSystem& system, const GerstnerFan& fan, std::int64_t seed,
                      std::vector<DirectedGerstnerWave>& waves) {
  const std::size_t first = waves.size();
  double energy = 0;
  double offset_variance = 0;
  for (int i = 0; i < fan.count; ++i) {
    const double wavelength =
        fan.longest * std::pow(fan.shortest / fan.longest, fan.count == 1 ? 0.5 : i / (fan.count - 1.0));
    const double offset = std::remainder(i * std::numbers::phi, 1.0);  // a low-discrepancy sequence
    const double phase = 360 * open_unit_interval(hash_combine(hash_key(seed, system.name), i));
    waves.push_back({{wavelength, wavelength, fan.steepness, phase, {}}, offset, &system});
    energy += square(wavelength) / 2;
    offset_variance += square(offset) / fan.count;
  }
  Vec2d mean{};
  for (DirectedGerstnerWave& member : std::span(waves).subspan(first)) {
    member.wave.amplitude *= fan.height / (4 * std::sqrt(energy));
    member.from *= offset_variance > 0 ? fan.spread / std::sqrt(offset_variance) : 0;
    mean = mean + toward_bearing(member.from) * square(member.wave.wavelength);
  }
  for (DirectedGerstnerWave& member : std::span(waves).subspan(first)) member.from += system.from - bearing_along(mean);
}

}  // namespace

GerstnerWave Trochoid::at(const Vec2d& anchor, double time) const {
  const double turns =
      std::fmod(dot(direction, anchor), wavelength) / wavelength - std::fmod(time, period) / period + phase;
  return {convert<float>(direction), static_cast<float>(1 / wavelength), static_cast<float>(turns - std::floor(turns)),
          static_cast<float>(amplitude), static_cast<float>(horizontal_amplitude)};
}

Trochoid Trochoid::derivative() const {
  return {system,
          direction,
          wavelength,
          period,
          phase - 0.25,
          amplitude * kTurn / period,
          horizontal_amplitude * kTurn / period};
}

std::vector<Trochoid> make_trochoids(const SceneDescription& scene) {
  std::vector<DirectedGerstnerWave> waves;
  for (const WaveSystem& system : scene.waves) {
    if (const auto* wave = std::get_if<SingleGerstnerWave>(&system.shape))
      waves.push_back({*wave, system.from, &system});
    if (const auto* fan = std::get_if<GerstnerFan>(&system.shape))
      add_gerstner_fan(system, *fan, scene.sea.seed, waves);
  }
  std::vector<Trochoid> trochoids;
  for (const auto& [wave, from, system] : waves) {
    const double wave_number = kTurn / wave.wavelength;
    double period = wave.period.value_or(kTurn / dispersion_of(scene).frequency(wave_number));
    if (scene.time.loop) period = *scene.time.loop / std::max(std::round(*scene.time.loop / period), 1.0);
    // Steepness is divided among the waves, so that their sum never folds.
    double horizontal_amplitude = wave.steepness / (wave_number * static_cast<double>(waves.size()));
    if (std::holds_alternative<GerstnerFan>(system->shape))
      horizontal_amplitude = std::min(horizontal_amplitude, scene.sea.choppiness * wave.amplitude);
    trochoids.push_back({system->name, toward_bearing(from) * -1.0, wave.wavelength, period, wave.phase / 360,
                         wave.amplitude, horizontal_amplitude});
  }
  return trochoids;
}

}  // namespace spindrift
