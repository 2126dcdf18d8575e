// One realisation of a sea's spectra: the complex amplitude h0 of every mode of every cascade.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "host/sea/bands.h"
#include "host/sea/dispersion.h"
#include "host/sea/spectrum.h"

namespace spindrift {

class ModeSource {
 public:
  ModeSource(std::span<const Spectrum> spectra, std::span<const double> tiles, int resolution,
             const Dispersion& dispersion, std::int64_t seed);

  // In metres, for the wave with `i` periods along the tile's x and `j` along its z. Zero outside the band.
  [[nodiscard]] std::complex<double> amplitude(const Band& band, int i, int j) const;

 private:
  struct System {
    Spectrum spectrum;
    std::uint64_t key;
    double gain;
    // Those that set the gain, before it was applied: [band][j][i], with each index from -64 to 64.
    std::vector<std::complex<double>> reference_modes;
  };

  [[nodiscard]] std::complex<double> sample_amplitude(const System& system, const Band& band, int i, int j) const;
  void normalise_height(System& system) const;

  Dispersion dispersion_;
  std::vector<Band> reference_bands_;
  std::vector<System> systems_;
};

}  // namespace spindrift
