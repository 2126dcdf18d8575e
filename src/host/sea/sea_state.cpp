#include "host/sea/sea_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/sea/bands.h"
#include "host/sea/dispersion.h"
#include "host/sea/sea.h"
#include "host/sea/spectrum.h"
#include "host/sea/trochoids.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// The first circular moment at one frequency, weighted by density. It points to where the waves come from.
Vec2d first_moment(const Spectrum& spectrum, double frequency) {
  constexpr int kBearings = 360;
  Vec2d sum{};
  for (int bearing = 0; bearing < kBearings; ++bearing)
    sum = sum + toward_bearing(bearing) * spectrum.spreading(frequency, radians(bearing));
  return sum * (spectrum.density(frequency) * kTurn / kBearings);
}

Vec2d first_moment(const Spectrum& spectrum) {
  constexpr double kStep = 0.02;  // in the log of the frequency
  Vec2d sum{};
  for (int step = -100; step < 150; ++step) {
    const double frequency = spectrum.peak_frequency * std::exp(step * kStep);
    sum = sum + first_moment(spectrum, frequency) * (frequency * kStep);
  }
  return sum;
}

// Rounded, so that north is 0 and not 359.9999.
double rounded_bearing(const Vec2d& direction) {
  return std::fmod(std::round(100 * bearing_along(direction)), 36000) / 100;
}

// Accumulates the variance and directional moment of several wave systems.
class WaveAccumulator {
 public:
  void add(const Spectrum& spectrum) {
    spectra_.push_back(spectrum);
    spectral_variance_ += spectrum.variance();
    moment_ = moment_ + first_moment(spectrum);
  }

  void add(const Trochoid& wave) {
    trochoid_variance_ += square(wave.amplitude) / 2;
    moment_ = moment_ - wave.direction * (square(wave.amplitude) / 2);
    if (wave.amplitude > highest_.amplitude) highest_ = wave;
  }

  void add(const WaveAccumulator& other) {
    spectra_.insert(spectra_.end(), other.spectra_.begin(), other.spectra_.end());
    spectral_variance_ += other.spectral_variance_;
    trochoid_variance_ += other.trochoid_variance_;
    moment_ = moment_ + other.moment_;
    if (other.highest_.amplitude > highest_.amplitude) highest_ = other.highest_;
  }

  // A Gerstner wave has no spectral density to compare, so the peak is that of whichever kind holds more energy.
  [[nodiscard]] WaveState state(const std::string& name) const {
    const double height = 4 * std::sqrt(spectral_variance_ + trochoid_variance_);
    if (height == 0) return {name, 0, {}, {}, {}};
    if (trochoid_variance_ > spectral_variance_)
      return {name, height, highest_.period, rounded_bearing(highest_.direction * -1.0), rounded_bearing(moment_)};
    const double peak = find_peak([&](double frequency) {
      double sum = 0;
      for (const Spectrum& spectrum : spectra_) sum += spectrum.density(frequency);
      return sum;
    });
    Vec2d at_peak{};
    for (const Spectrum& spectrum : spectra_) at_peak = at_peak + first_moment(spectrum, peak);
    return {name, height, kTurn / peak, rounded_bearing(at_peak), rounded_bearing(moment_)};
  }

 private:
  std::vector<Spectrum> spectra_;
  double spectral_variance_ = 0;
  double trochoid_variance_ = 0;
  Vec2d moment_{};
  Trochoid highest_{};
};

int beaufort_force(double wind) {
  // m/s; measured: the Beaufort scale, forces 1 to 12
  constexpr std::array kMinWindSpeeds{0.3, 1.6, 3.4, 5.5, 8.0, 10.8, 13.9, 17.2, 20.8, 24.5, 28.5, 32.7};
  return static_cast<int>(std::ranges::upper_bound(kMinWindSpeeds, wind) - kMinWindSpeeds.begin());
}

void add_spectrum_warnings(const SceneDescription& scene, const Spectrum& spectrum, const std::vector<Band>& bands,
                           std::vector<std::string>& warnings) {
  // Taste: thresholds of the warnings.
  constexpr int kMinLengthOverHeight = 14;  // the steepest seas on record have about 15
  constexpr int kMinPeakWavesInTile = 6;
  constexpr int kAdvisedPeakWavesInTile = 12;
  constexpr double kMaxUnresolvedVariance = 0.05;  // as a fraction of the total
  const Dispersion dispersion = dispersion_of(scene);
  const double length = kTurn / dispersion.wave_number(spectrum.peak_frequency);
  const double height = 4 * std::sqrt(spectrum.variance());
  if (height > length / kMinLengthOverHeight) {
    warnings.push_back(fmt::format(
        "waves.{} is too steep: {:.2f} m high and {:.1f} m long would break; lower `height` or raise `period`",
        spectrum.name, height, length));
  }
  if (bands.front().tile < kMinPeakWavesInTile * length) {
    warnings.push_back(fmt::format(
        "the largest tile, {:g} m, is too small for the {:.0f} m waves of waves.{}; make it {:.0f} m or more",
        bands.front().tile, length, spectrum.name, kAdvisedPeakWavesInTile * length));
  }
  if (spectrum.variance(dispersion.frequency(bands.back().highest), 100 * spectrum.peak_frequency) >
      kMaxUnresolvedVariance * spectrum.variance())
    warnings.push_back(
        fmt::format("much of waves.{} is too short for the smallest tile; raise sea.resolution", spectrum.name));
}

void add_scene_warnings(const SceneDescription& scene, SeaState& state) {
  constexpr double kMaxHeightOverDepth = 0.6;  // taste
  constexpr int kMinPeriodsInLoop = 3;         // taste
  if (scene.sea.depth && state.total.significant_height > kMaxHeightOverDepth * *scene.sea.depth)
    state.warnings.push_back(
        fmt::format("the waves are too steep for {:g} m of water, and would break", *scene.sea.depth));
  if (!scene.time.loop) return;
  SceneDescription unlooped = scene;
  unlooped.time.loop.reset();
  double longest_period = 0;
  for (const Spectrum& spectrum : make_spectra(unlooped))
    longest_period = std::max(longest_period, kTurn / spectrum.peak_frequency);
  for (const Trochoid& wave : make_trochoids(unlooped)) longest_period = std::max(longest_period, wave.period);
  // Rounding a frequency to the loop changes it by up to half a cycle a loop.
  if (*scene.time.loop < kMinPeriodsInLoop * longest_period) {
    state.warnings.push_back(fmt::format(
        "the loop is too short for waves of {:.1f} s, which will move at the wrong speed; make it {:.0f} s or more",
        longest_period, std::ceil(kMinPeriodsInLoop * longest_period)));
  }
  const double frames = *scene.time.loop * scene.output.fps / std::abs(scene.time.speed);
  if (std::abs(frames - std::round(frames)) > 1e-3)
    state.warnings.push_back(
        fmt::format("the loop is {:.2f} frames, not a whole number, so the step across its seam differs", frames));
}

void add_focused_warnings(const SceneDescription& scene, SeaState& state) {
  constexpr double kSteepestCrest = 0.1;  // of the wavelength; measured: Stokes' limiting wave (Michell 1893)
  for (const FocusedWave& wave : scene.focused_waves) {
    const double length = peak_wavelength(scene.at(wave.time));
    if (length > 0 && wave.crest > kSteepestCrest * length) {
      state.warnings.push_back(
          fmt::format("waves.{} is steeper than water can stand: waves {:.0f} m long break before their crest passes "
                      "{:.1f} m; lower "
                      "`crest`, or raise the sea's period",
                      wave.name, length, kSteepestCrest * length));
    }
  }
}

}  // namespace

SeaState sea_state(const SceneDescription& scene) {
  SeaState state{{}, {}, 0, beaufort_force(scene.wind.speed), {}};
  const std::vector<Band> bands = plan_bands(scene);
  const Dispersion dispersion = dispersion_of(scene);
  std::map<std::string, WaveAccumulator> systems;
  double resolved_slope_variance = 0;
  for (const Spectrum& spectrum : make_spectra(scene)) {
    systems[spectrum.name].add(spectrum);
    resolved_slope_variance +=
        integrate([&](double w) { return square(dispersion.wave_number(w)) * spectrum.density(w); },
                  spectrum.peak_frequency / 30, dispersion.frequency(bands.back().highest));
    add_spectrum_warnings(scene, spectrum, bands, state.warnings);
  }
  constexpr int kBreakingLengthOverHeight = 7;  // taste: the textbook limit of steepness
  std::set<std::string> too_steep;
  for (const Trochoid& wave : make_trochoids(scene)) {
    systems[wave.system].add(wave);
    resolved_slope_variance += square(wave.amplitude * kTurn / wave.wavelength) / 2;
    if (2 * wave.amplitude > wave.wavelength / kBreakingLengthOverHeight && too_steep.insert(wave.system).second)
      state.warnings.push_back(
          fmt::format("waves.{} is too steep: a wave higher than a seventh of its length would break", wave.system));
  }
  WaveAccumulator total;
  for (const WaveSystem& system : scene.waves) {
    state.systems.push_back(systems[system.name].state(system.name));
    total.add(systems[system.name]);
  }
  state.total = total.state("sea");
  state.mean_square_slope = resolved_slope_variance + ripple_variance(scene.wind.speed, resolved_slope_variance);
  add_scene_warnings(scene, state);
  add_focused_warnings(scene, state);
  return state;
}

}  // namespace spindrift
