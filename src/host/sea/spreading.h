// Directional spreading functions.
#pragma once

#include "host/scene/scene.h"
#include "host/sea/spectrum.h"

namespace spindrift {

struct SpreadingOptions {
  double mean_from;       // degrees
  double peak_frequency;  // rad/s
  double inverse_age;     // wind speed over the phase speed at the peak
};

SpreadingFunction make_spreading(const SpectralWaves& waves, const SpreadingOptions& options);

// Donelan, Hamilton and Hui 1985, with the tail of Banner 1990. `angle` is in radians from the mean.
double donelan_banner(double peak_ratio, double angle);

}  // namespace spindrift
