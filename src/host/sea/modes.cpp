#include "host/sea/modes.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "host/base/angles.h"
#include "host/noise/random.h"
#include "host/sea/bands.h"
#include "host/sea/dispersion.h"
#include "host/sea/spectrum.h"
#include "kernels/math/functions.h"

namespace spindrift {
namespace {

// Significant height is normalised over the modes of this resolution, so that a higher one only adds shorter waves.
constexpr int kReferenceResolution = 128;

bool band_contains(const Band& band, int i, int j) {
  // The edges of a band fall exactly on modes, so rounding must not decide which side those are on.
  const double wave_number = std::sqrt(i * i + j * j) * kTurn / band.tile * (1 - 1e-12);
  return wave_number > band.lowest && wave_number <= band.highest;
}

}  // namespace

ModeSource::ModeSource(std::span<const Spectrum> spectra, std::span<const double> tiles, int resolution,
                       const Dispersion& dispersion, std::int64_t seed)
    : dispersion_(dispersion) {
  const std::vector<Band> bands = partition_wave_numbers(tiles, std::min(resolution, kReferenceResolution));
  for (const Spectrum& spectrum : spectra) {
    systems_.push_back({spectrum, hash_key(seed, spectrum.name), 1});
    systems_.back().gain = height_normalisation(systems_.back(), bands);
  }
}

// Complex Gaussian, with a mean square of Psi dk^2 / 2.
std::complex<double> ModeSource::sample_amplitude(const System& system, const Band& band, int i, int j) const {
  const double step = kTurn / band.tile;
  const double variance = 0.5 * system.spectrum.density_at({i * step, j * step}, dispersion_) * square(step);
  const std::uint64_t bits =
      hash_combine(hash_combine(hash_combine(system.key, std::bit_cast<std::uint64_t>(band.tile)), i), j);
  return std::polar(system.gain * std::sqrt(-variance * std::log(open_unit_interval(bits >> 32))),
                    kTurn * open_unit_interval(bits));
}

// Few modes lie near a spectrum's peak, so a realisation can miss its significant height by several percent.
double ModeSource::height_normalisation(const System& system, std::span<const Band> bands) const {
  constexpr int kMaxIndex = kReferenceResolution / 2;
  std::vector<double> rows(2 * kMaxIndex + 1);
  tbb::parallel_for(-kMaxIndex, kMaxIndex + 1, [&](int j) {
    for (const Band& band : bands) {
      for (int i = -kMaxIndex; i <= kMaxIndex; ++i)
        rows[j + kMaxIndex] += band_contains(band, i, j) ? 2 * std::norm(sample_amplitude(system, band, i, j)) : 0;
    }
  });
  const double realised = std::accumulate(rows.begin(), rows.end(), 0.0);
  // Variance outside the cascades' bands is lost, not redistributed.
  const double target = system.spectrum.variance(dispersion_.frequency(0.5 * kTurn / bands.front().tile),
                                                 dispersion_.frequency(bands.back().highest));
  constexpr double kNegligibleVariance = 1e-16;  // m^2
  return realised > kNegligibleVariance ? std::sqrt(target / realised) : 1;
}

std::complex<double> ModeSource::amplitude(const Band& band, int i, int j) const {
  std::complex<double> sum;
  if (!band_contains(band, i, j)) return sum;
  for (const System& system : systems_) sum += sample_amplitude(system, band, i, j);
  return sum;
}

}  // namespace spindrift
