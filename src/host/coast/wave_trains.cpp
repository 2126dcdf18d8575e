#include "host/coast/wave_trains.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <numeric>
#include <vector>

#include "host/base/angles.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/sea/spectrum.h"
#include "host/sea/trochoids.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// The inverse CDF of a density between `first` and `last`.
class InverseCdf {
 public:
  InverseCdf(const std::function<double(double)>& density, double first, double last)
      : first_(first), step_((last - first) / kSteps) {
    for (int i = 0; i < kSteps; ++i) cdf_[i + 1] = cdf_[i] + density(first + (i + 0.5) * step_) + 1e-30;
  }

  double operator()(double probability) const {
    const double target = probability * cdf_.back();
    const auto i = std::min<long>(std::ranges::upper_bound(cdf_, target) - cdf_.begin(), kSteps) - 1;
    return first_ + step_ * (static_cast<double>(i) + (target - cdf_[i]) / (cdf_[i + 1] - cdf_[i]));
  }

 private:
  static constexpr int kSteps = 720;
  double first_, step_;
  std::array<double, kSteps + 1> cdf_{};
};

struct ShoalingSystem {
  Spectrum spectrum;
  double variance;
};

// Trains of equal energy, stratified over frequency and direction. A golden-ratio sequence pairs the strata.
void add_trains(const SceneDescription& scene, const ShoalingSystem& system, double highest, double repeat_period,
                int count, std::vector<Trochoid>& trains) {
  // Taste: each frequency is jittered within the middle of its stratum.
  constexpr double kJitterStart = 0.25;
  constexpr double kJitterWidth = 0.5;
  const Spectrum& spectrum = system.spectrum;
  const InverseCdf frequencies(spectrum.density, std::min(spectrum.peak_frequency, highest) / 4, highest);
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [](int i) { return std::fmod(i * std::numbers::phi, 1); });
  for (int i = 0; i < count; ++i) {
    const std::uint64_t bits =
        hash_combine(hash_combine(hash_key(scene.sea.seed, spectrum.name), hash_key(0, "shore")), i);
    const double frequency = frequencies((i + kJitterStart + kJitterWidth * open_unit_interval(bits >> 32)) / count);
    const auto spreading = [&](double bearing) { return spectrum.spreading(frequency, bearing); };
    Vec2d mean{};
    for (int bearing = 0; bearing < 360; ++bearing) mean = mean + toward_bearing(bearing) * spreading(radians(bearing));
    const double mean_bearing = radians(bearing_along(mean));
    const double from =
        InverseCdf(spreading, mean_bearing - kTurn / 2, mean_bearing + kTurn / 2)((order[i] + 0.5) / count);
    trains.push_back({spectrum.name, toward_bearing(degrees(from)) * -1.0,
                      kTurn / dispersion_of(scene).wave_number(frequency),
                      repeat_period / std::max(std::round(frequency * repeat_period / kTurn), 1.0),
                      open_unit_interval(bits), std::sqrt(2 * system.variance / count), 0});
  }
}

}  // namespace

std::vector<Trochoid> sample_wave_trains(const SceneDescription& scene, double highest, double repeat_period,
                                         int count) {
  std::vector<ShoalingSystem> systems;
  for (const Spectrum& spectrum : make_spectra(scene)) {
    const double variance = spectrum.variance(std::min(spectrum.peak_frequency, highest) / 30, highest);
    if (variance > 1e-8) systems.push_back({spectrum, variance});
  }
  std::ranges::stable_sort(systems, std::greater<>(), &ShoalingSystem::variance);
  systems.resize(std::min<std::size_t>(systems.size(), count / 2));
  double total = 0;
  for (const ShoalingSystem& system : systems) total += std::sqrt(system.variance);
  const int spare = count - 2 * static_cast<int>(systems.size());
  std::vector<Trochoid> trains;
  for (const ShoalingSystem& system : systems)
    add_trains(scene, system, highest, repeat_period, 2 + static_cast<int>(spare * std::sqrt(system.variance) / total),
               trains);
  return trains;
}

}  // namespace spindrift
