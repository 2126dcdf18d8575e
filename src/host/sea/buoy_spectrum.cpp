#include "host/sea/buoy_spectrum.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <span>
#include <vector>

#include "host/base/angles.h"
#include "host/io/ndbc.h"
#include "host/sea/spectrum.h"
#include "host/sea/spreading.h"
#include "kernels/math/functions.h"

namespace spindrift {
namespace {

// High-frequency bands are noisy and often rounded to zero, so the tail is fitted to several.
std::span<const BuoyBand> tail_bands(const std::vector<BuoyBand>& bands) {
  constexpr double kTailStart = 0.75;  // of the highest frequency; taste
  return {std::ranges::lower_bound(bands, kTailStart * bands.back().frequency, {}, &BuoyBand::frequency), bands.end()};
}

// The two bands that bracket a frequency, and the density that each contributes there.
struct BandBracket {
  const BuoyBand* bands;
  std::array<double, 2> densities;  // m^2/Hz
};

BandBracket bracket_bands(const std::vector<BuoyBand>& bands, double hertz) {
  const auto above = std::ranges::upper_bound(bands.begin() + 1, bands.end() - 1, hertz, {}, &BuoyBand::frequency);
  const BuoyBand* below = &above[-1];
  const double weight = (hertz - below->frequency) / (above->frequency - below->frequency);
  // The first band extends as far below its centre as above.
  if (weight < 0) return {below, {weight < -0.5 ? 0 : below->density, 0}};
  return {below, {below->density * (1 - weight), above->density * weight}};
}

// Maximum entropy spreading from two circular moments (Lygre and Krogstad 1986), as an autoregressive spectrum.
// Rounded moments can be infeasible, so the reflection coefficients are clamped inside the unit circle.
double maximum_entropy(const BuoyBand::Moments& moments, double from) {
  constexpr double kMaxC1 = 0.98;   // taste
  constexpr double kMaxPhi2 = 0.9;  // taste
  const auto clamp_modulus = [](std::complex<double> value, double limit) {
    return std::abs(value) > limit ? value * (limit / std::abs(value)) : value;
  };
  const std::complex<double> c1 = clamp_modulus(moments.first, kMaxC1);
  const std::complex<double> phi2 = clamp_modulus((moments.second - c1 * c1) / (1 - std::norm(c1)), kMaxPhi2);
  const std::complex<double> phi1 = c1 - phi2 * std::conj(c1);
  const std::complex<double> phasor = std::polar(1.0, -from);
  return (1 - std::norm(c1)) * (1 - std::norm(phi2)) /
         (kTurn * std::norm(1.0 - phi1 * phasor - phi2 * phasor * phasor));
}

}  // namespace

FrequencySpectrum buoy_density(const BuoyRecord& record, double gravity, bool is_measured) {
  constexpr double kMaxTailAlpha = 0.02;  // Phillips' constant of the steepest sea; taste
  const std::span<const BuoyBand> top = is_measured ? tail_bands(record.bands) : std::span(record.bands).last(1);
  double tail = 0;
  for (const BuoyBand& band : top)
    tail += band.density / kTurn * std::pow(kTurn * band.frequency, 5) / static_cast<double>(top.size());
  tail = std::min(tail, kMaxTailAlpha * square(gravity));
  return [bands = record.bands, tail](double frequency) {
    if (frequency > kTurn * bands.back().frequency) return tail / std::pow(frequency, 5);
    const auto [below, above] = bracket_bands(bands, frequency / kTurn).densities;
    return (below + above) / kTurn;
  };
}

SpreadingFunction buoy_spreading(const BuoyRecord& record, const SpreadingFunction& fallback) {
  constexpr int kTailPeakRatio = 2;  // the tail starts with the spreading at this multiple of a peak frequency; taste
  std::complex<double> tail_moment;
  for (const BuoyBand& band : tail_bands(record.bands))
    tail_moment += band.direction ? band.direction->first * band.density : 0;
  return [bands = record.bands, fallback, tail_moment](double frequency, double from) {
    const double ratio_to_last = frequency / (kTurn * bands.back().frequency);
    if (ratio_to_last > 1 && tail_moment != 0.0)
      return donelan_banner(kTailPeakRatio * ratio_to_last, std::remainder(from - std::arg(tail_moment), kTurn));
    const BandBracket bracket = bracket_bands(bands, frequency / kTurn);
    const double total = bracket.densities[0] + bracket.densities[1];
    if (ratio_to_last > 1 || total <= 0) return fallback(frequency, from);
    double sum = 0;
    for (int i = 0; i < 2; ++i)
      sum += bracket.densities[i] * (bracket.bands[i].direction ? maximum_entropy(*bracket.bands[i].direction, from)
                                                                : fallback(frequency, from));
    return sum / total;
  };
}

}  // namespace spindrift
