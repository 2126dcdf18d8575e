#include "host/sea/spectrum.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "host/base/angles.h"
#include "host/io/ndbc.h"
#include "host/io/spectrum_table.h"
#include "host/scene/scene.h"
#include "host/sea/buoy_spectrum.h"
#include "host/sea/dispersion.h"
#include "host/sea/spreading.h"
#include "host/sea/table_spectrum.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

constexpr double kCalmWindSpeed = 0.05;         // m/s; taste: its waves would be under 2 mm long
constexpr double kFullyDevelopedFetch = 22500;  // dimensionless fetch, g F / U^2; taste
constexpr double kPhillipsAlpha = 0.0081;       // measured: Pierson and Moskowitz 1964

// Pierson and Moskowitz 1964, with the peak enhancement of Hasselmann et al. 1973.
FrequencySpectrum jonswap_density(double peak, double alpha, double gamma, double gravity) {
  return [=](double w) {
    const double sigma = w <= peak ? 0.07 : 0.09;
    // Past 9 sigma it is 1 to the last bit, and that is where most modes lie.
    const double sigmas = std::abs(w - peak) / (sigma * peak);
    const double enhancement = sigmas > 9 ? 1 : std::pow(gamma, std::exp(-0.5 * square(sigmas)));
    return alpha * square(gravity) / (square(square(w)) * w) * std::exp(-1.25 * square(square(peak / w))) * enhancement;
  };
}

// S(w) for each type of spectrum. Its peak is near `peak` if that is set, and otherwise follows from the wind.
struct DensityVisitor {
  double wind;
  std::optional<double> peak;  // rad/s
  Dispersion dispersion;

  FrequencySpectrum operator()(const PiersonMoskowitzWaves& /*waves*/) const {
    constexpr double kPeakFrequency = 0.855;  // in g / U; measured: Pierson and Moskowitz 1964
    return jonswap_density(peak.value_or(kPeakFrequency * dispersion.gravity / wind), kPhillipsAlpha, 1,
                           dispersion.gravity);
  }

  // The fetch laws of Hasselmann et al. 1973.
  FrequencySpectrum operator()(const JonswapWaves& waves) const {
    const double gravity = dispersion.gravity;
    const double peak_at_unit_fetch = 3.5 * kTurn * gravity / wind;
    const double fetch =
        std::min(peak ? std::pow(peak_at_unit_fetch / *peak, 1 / 0.33) : gravity * waves.fetch / square(wind),
                 kFullyDevelopedFetch);
    FrequencySpectrum deep = jonswap_density(peak.value_or(peak_at_unit_fetch * std::pow(fetch, -0.33)),
                                             0.076 * std::pow(fetch, -0.22), waves.gamma, gravity);
    if (!waves.is_tma || !dispersion.depth) return deep;
    // Bouws et al. 1985, with Thompson and Vincent's fit to Kitaigorodskii's factor.
    return [deep, per_frequency = std::sqrt(*dispersion.depth / gravity)](double w) {
      const double q = std::min(w * per_frequency, 2.0);
      return deep(w) * (q <= 1 ? square(q) / 2 : 1 - square(2 - q) / 2);
    };
  }

  // A low-pass JONSWAP: short waves dissipate on the way from a distant storm.
  FrequencySpectrum operator()(const SwellWaves& waves) const {
    constexpr int kCutoffOverPeak = 2;  // taste
    return [wind_sea = jonswap_density(*peak, kPhillipsAlpha, waves.gamma, dispersion.gravity),
            cutoff = kCutoffOverPeak * *peak](double w) {
      return wind_sea(w) * std::exp(-square(square(square(w / cutoff))));
    };
  }

  // Tessendorf 2001, equation 23, summed over direction.
  FrequencySpectrum operator()(const PhillipsWaves& waves) const {
    const double length = peak ? std::sqrt(0.8) / dispersion.wave_number(*peak) : square(wind) / dispersion.gravity;
    return [waves, length, water = dispersion](double w) {
      const double k = water.wave_number(w);
      const double per_wave_number =
          waves.amplitude * std::exp(-1 / square(k * length) - square(k * waves.cutoff)) / (k * k * k);
      return per_wave_number * kTurn / 4 * (1 + waves.upwind) / water.group_speed(k);
    };
  }

  FrequencySpectrum operator()(const BuoyRecord& record) const { return buoy_density(record, dispersion.gravity); }
  FrequencySpectrum operator()(const SpectrumTable& table) const { return table_density(table, dispersion.gravity); }
};

// The wind speed for a system's spectrum. One given by height or period takes the wind that would generate it.
double generating_wind(const SpectralWaves& waves, const SceneDescription& scene) {
  constexpr double kFullyDevelopedHeight = 0.22;  // U^2 / g; measured: Pierson and Moskowitz 1964, integrated
  const double gravity = scene.sea.gravity;
  const bool is_calm = scene.wind.speed < kCalmWindSpeed;
  if (waves.period && (waves.height || is_calm)) return gravity * *waves.period / kTurn;
  if (!waves.height) return scene.wind.speed;
  const double developed = std::sqrt(*waves.height * gravity / kFullyDevelopedHeight);
  // As a keyed wind drops, waves of a given height would grow ever steeper, and then jump to the calm's length.
  constexpr double kLeastShare = 0.6;  // taste
  if (scene.sea_tracks && !scene.sea_tracks->wind.speed().is_constant())
    return std::max(scene.wind.speed, kLeastShare * developed);
  return is_calm ? developed : scene.wind.speed;
}

std::optional<Spectrum> make_spectrum(const WaveSystem& system, const SpectralWaves& waves,
                                      const SceneDescription& scene) {
  const auto* record = std::get_if<BuoyRecord>(&waves.shape);
  const auto* table = std::get_if<SpectrumTable>(&waves.shape);
  const double wind = generating_wind(waves, scene);
  if (wind < kCalmWindSpeed && record == nullptr && table == nullptr) return std::nullopt;
  const std::optional<double> target_peak = waves.period ? std::optional(kTurn / *waves.period) : std::nullopt;
  const FrequencySpectrum density = std::visit(DensityVisitor{wind, target_peak, dispersion_of(scene)}, waves.shape);
  const double peak = find_peak(density);
  // Taste: about the range of inverse wave age in the measurements behind the spreading functions.
  constexpr double kMinInverseAge = 0.5;
  constexpr double kMaxInverseAge = 5.0;
  const double inverse_age = std::clamp(peak * wind / scene.sea.gravity, kMinInverseAge, kMaxInverseAge);
  SpreadingFunction spreading = make_spreading(waves, {system.from, peak, inverse_age});
  if (record != nullptr) spreading = buoy_spreading(*record, spreading);
  if (table != nullptr) spreading = table_spreading(*table, spreading);

  const double variance = Spectrum{{}, peak, density, {}}.variance();
  constexpr double kMinVariance = 1e-30;  // m^2
  if (variance < kMinVariance || waves.height == 0) return std::nullopt;
  const double gain = waves.height ? square(*waves.height / 4) / variance : 1;
  // Depth, a cut-off or a measurement shifts the peak, so frequencies are rescaled to put it at the requested period.
  const double stretch = peak / target_peak.value_or(peak);
  return Spectrum{system.name, peak / stretch, [=](double w) { return gain * stretch * density(w * stretch); },
                  [=](double w, double from) { return spreading(w * stretch, from); }};
}

}  // namespace

double integrate(const FrequencySpectrum& density, double lowest, double highest) {
  if (highest <= lowest) return 0;
  const double octaves = std::log2(highest / lowest);
  const int steps = static_cast<int>(octaves * 200) + 1;
  double sum = 0;
  for (int i = 0; i < steps; ++i) {
    const double frequency = lowest * std::exp2(octaves * (i + 0.5) / steps);
    sum += density(frequency) * frequency;
  }
  return sum * std::log(highest / lowest) / steps;
}

double find_peak(const FrequencySpectrum& density) {
  double peak = 1;
  // A grid search over 10 octaves each way, refined twice around the best point.
  for (const auto [steps, octaves_per_step] : {Vec2d{640, 1.0 / 64}, Vec2d{32, 1.0 / 2048}, Vec2d{32, 1.0 / 65536}}) {
    const double centre = peak;
    double max_density = 0;
    for (int step = -static_cast<int>(steps); step <= steps; ++step) {
      const double frequency = centre * std::exp2(step * octaves_per_step);
      if (const double value = density(frequency); value > max_density)
        std::tie(max_density, peak) = std::pair(value, frequency);
    }
  }
  return peak;
}

double Spectrum::variance(double lowest, double highest) const { return integrate(density, lowest, highest); }

double Spectrum::density_at(const Vec2d& wave_vector, const Dispersion& dispersion) const {
  const double k = std::sqrt(dot(wave_vector, wave_vector));
  const double w = dispersion.frequency(k);
  return density(w) * spreading(w, std::atan2(-wave_vector.x, wave_vector.y)) * dispersion.group_speed(k) / k;
}

std::vector<Spectrum> make_spectra(const SceneDescription& scene) {
  std::vector<Spectrum> spectra;
  for (const WaveSystem& system : scene.waves) {
    const auto* waves = std::get_if<SpectralWaves>(&system.shape);
    if (auto spectrum = waves != nullptr ? make_spectrum(system, *waves, scene) : std::nullopt)
      spectra.push_back(std::move(*spectrum));
  }
  return spectra;
}

double peak_wavelength(const SceneDescription& scene) {
  const std::vector<Spectrum> spectra = make_spectra(scene);
  const auto highest = std::ranges::max_element(spectra, {}, [](const Spectrum& one) { return one.variance(); });
  return spectra.empty() ? 0 : kTurn / dispersion_of(scene).wave_number(highest->peak_frequency);
}

}  // namespace spindrift
