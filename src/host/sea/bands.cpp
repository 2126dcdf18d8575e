#include "host/sea/bands.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "host/base/angles.h"
#include "host/sea/dispersion.h"
#include "host/sea/spectrum.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {
namespace {

// m; taste: no two are near an integer ratio, so their sum has no short period
constexpr std::array<double, kMaxCascades> kCascadeTileSizes{5.7, 33.1, 187.3, 1013, 5573, 30649, 168541, 927007};
constexpr double kPeakWavesInLargestTile = 12;  // taste
constexpr double kMinWavesPerTile = 10;         // taste: with fewer across a tile, its period shows

}  // namespace

std::vector<double> choose_tiles(std::span<const Spectrum> spectra, const Dispersion& dispersion) {
  double peak_wavelength = 0;
  for (const Spectrum& spectrum : spectra)
    peak_wavelength = std::max(peak_wavelength, kTurn / dispersion.wave_number(spectrum.peak_frequency));
  std::vector<double> tiles;
  for (const double tile : kCascadeTileSizes) {
    tiles.insert(tiles.begin(), tile);
    if (tile >= kPeakWavesInLargestTile * peak_wavelength) break;
  }
  return tiles;
}

std::vector<Band> partition_wave_numbers(std::span<const double> tiles, int resolution) {
  std::vector<Band> bands;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    // Stops below the Nyquist row and column, which must stay empty.
    double highest = (resolution / 2.0 - 1) * kTurn / tiles[i];
    if (i + 1 < tiles.size()) highest = std::min(highest, kMinWavesPerTile * kTurn / tiles[i + 1]);
    bands.push_back({tiles[i], i == 0 ? 0 : bands.back().highest, highest});
  }
  return bands;
}

}  // namespace spindrift
