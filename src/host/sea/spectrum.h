// The directional spectrum of one wave system.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/scene/scene.h"
#include "host/sea/dispersion.h"
#include "kernels/math/vector.h"

namespace spindrift {

// S(w), in m^2 s/rad.
using FrequencySpectrum = std::function<double(double frequency)>;
// D(w, bearing), which integrates to 1 over the bearing that waves come from, in radians.
using SpreadingFunction = std::function<double(double frequency, double from)>;

struct Spectrum {
  std::string name;
  double peak_frequency;  // rad/s
  FrequencySpectrum density;
  SpreadingFunction spreading;

  // The variance between two frequencies, in m^2.
  [[nodiscard]] double variance(double lowest, double highest) const;
  [[nodiscard]] double variance() const { return variance(peak_frequency / 30, peak_frequency * 100); }
  // Psi(k), in m^4, for waves that travel along `wave_vector`.
  [[nodiscard]] double density_at(const Vec2d& wave_vector, const Dispersion& dispersion) const;
};

// By the midpoint rule over log frequency, with several steps across the sharpest peak.
double integrate(const FrequencySpectrum& density, double lowest, double highest);
// The frequency at which a density is greatest, from 2^-10 to 2^10 rad/s.
double find_peak(const FrequencySpectrum& density);

inline Dispersion dispersion_of(const SceneDescription& scene) { return {scene.sea.gravity, scene.sea.depth}; }

// One for each spectral wave system with nonzero variance.
std::vector<Spectrum> make_spectra(const SceneDescription& scene);

// In metres, of the one that has the most variance; 0 if there is none.
double peak_wavelength(const SceneDescription& scene);

}  // namespace spindrift
