#include "host/sea/modes.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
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
constexpr int kMaxIndex = kReferenceResolution / 2;
constexpr int kReferenceSide = 2 * kMaxIndex + 1;

std::size_t reference_index(std::size_t band, int i, int j) {
  return (band * kReferenceSide + (j + kMaxIndex)) * kReferenceSide + (i + kMaxIndex);
}

bool band_contains(const Band& band, int i, int j) {
  // The edges of a band fall exactly on modes, so rounding must not decide which side those are on.
  const double wave_number = std::sqrt(i * i + j * j) * kTurn / band.tile * (1 - 1e-12);
  return wave_number > band.lowest && wave_number <= band.highest;
}

}  // namespace

ModeSource::ModeSource(std::span<const Spectrum> spectra, std::span<const double> tiles, int resolution,
                       const Dispersion& dispersion, std::int64_t seed)
    : dispersion_(dispersion),
      reference_bands_(partition_wave_numbers(tiles, std::min(resolution, kReferenceResolution))) {
  for (const Spectrum& spectrum : spectra) {
    systems_.push_back({spectrum, hash_key(seed, spectrum.name), 1, {}});
    normalise_height(systems_.back());
  }
}

// Complex Gaussian, with a mean square of Psi dk^2 / 2. The system's gain is not applied.
std::complex<double> ModeSource::sample_amplitude(const System& system, const Band& band, int i, int j) const {
  const double step = kTurn / band.tile;
  const double variance = 0.5 * system.spectrum.density_at({i * step, j * step}, dispersion_) * square(step);
  const std::uint64_t bits =
      hash_combine(hash_combine(hash_combine(system.key, std::bit_cast<std::uint64_t>(band.tile)), i), j);
  return std::polar(std::sqrt(-variance * std::log(open_unit_interval(bits >> 32))), kTurn * open_unit_interval(bits));
}

// Few modes lie near a spectrum's peak, so a realisation can miss its significant height by several percent.
void ModeSource::normalise_height(System& system) const {
  const std::vector<Band>& bands = reference_bands_;
  system.reference_modes.resize(bands.size() * square(kReferenceSide));
  tbb::parallel_for(-kMaxIndex, kMaxIndex + 1, [&](int j) {
    for (std::size_t b = 0; b < bands.size(); ++b) {
      for (int i = -kMaxIndex; i <= kMaxIndex; ++i) {
        if (band_contains(bands[b], i, j))
          system.reference_modes[reference_index(b, i, j)] = sample_amplitude(system, bands[b], i, j);
      }
    }
  });
  double realised = 0;
  for (const std::complex<double>& mode : system.reference_modes) realised += 2 * std::norm(mode);
  // Variance outside the cascades' bands is lost, not redistributed.
  const double target = system.spectrum.variance(dispersion_.frequency(0.5 * kTurn / bands.front().tile),
                                                 dispersion_.frequency(bands.back().highest));
  constexpr double kNegligibleVariance = 1e-16;  // m^2
  system.gain = realised > kNegligibleVariance ? std::sqrt(target / realised) : 1;
}

std::complex<double> ModeSource::amplitude(const Band& band, int i, int j) const {
  std::complex<double> sum;
  if (!band_contains(band, i, j)) return sum;
  const auto reference = std::ranges::find(reference_bands_, band.tile, &Band::tile);
  const bool is_known = reference != reference_bands_.end() && band_contains(*reference, i, j);
  for (const System& system : systems_) {
    sum += system.gain * (is_known ? system.reference_modes[reference_index(reference - reference_bands_.begin(), i, j)]
                                   : sample_amplitude(system, band, i, j));
  }
  return sum;
}

}  // namespace spindrift
