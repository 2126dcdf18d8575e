// One cascade as kernels need it: its modes, and the statistics that size its texels and filters.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "host/sea/bands.h"
#include "host/sea/dispersion.h"
#include "host/sea/modes.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// A Gaussian field exceeds this many standard deviations with a probability of 2e-9.
inline constexpr double kRangeInSigmas = 6;

struct Cascade {
  Band band;
  std::vector<ModeAmplitudes> amplitudes;
  std::vector<ModeNumbers> numbers;
  std::array<double, kFieldCount> variances;       // of each field at its texels
  std::array<double, kFieldCount> rate_variances;  // of each field's time derivative
  double height_variance;                          // of the interpolated surface, m^2
  double mean_rise;                                // m: see kernels/waves/second_order.h
  double crest_moment;                             // m: each mode's variance, times its wave number
  // The slope covariance that remains in each mip level in use.
  std::vector<Covariance<double>> mip_slope_covariances;
};

struct CascadeOptions {
  int resolution;
  double choppiness;
  Dispersion dispersion;
  double repeat_period;         // s
  std::size_t level_count = 0;  // 0 for as many mip levels as hold any waves
};

Cascade make_cascade(const ModeSource& source, const Band& band, const CascadeOptions& options);

// Every frequency is a whole number of cycles in `repeat` seconds.
CyclePosition cycle_position(double time, double repeat_period);

}  // namespace spindrift
