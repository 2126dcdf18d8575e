// Bulk sea-state parameters from a scene's spectra and Gerstner waves, with warnings about implausible ones.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/scene/scene.h"

namespace spindrift {

struct WaveState {
  std::string name;
  double significant_height = 0;  // m
  // Unset for a flat sea.
  std::optional<double> peak_period;  // s
  std::optional<double> peak_from;    // the mean bearing of the waves at the peak
  std::optional<double> mean_from;    // of all waves, weighted by energy
};

struct SeaState {
  WaveState total;
  std::vector<WaveState> systems;
  double mean_square_slope;  // ripples included
  int beaufort;
  std::vector<std::string> warnings;
};

// Of the scene's plain values: for keyed weather, give it the scene at some time.
SeaState sea_state(const SceneDescription& scene);

}  // namespace spindrift
