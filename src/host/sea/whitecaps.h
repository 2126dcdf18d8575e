// Which waves break, and the thresholds that give their foam the whitecap coverage observed at this wind speed.
#pragma once

#include <vector>

#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/math/vector.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

struct FoamLayer {
  int cascade;
  float weight;
  Quantiles quantiles;
  std::vector<ModeAmplitudes> amplitudes;
  std::vector<ModeNumbers> numbers;
};

struct Whitecaps {
  std::vector<FoamLayer> layers;  // none for no foam
  int size = 0;                   // of their FFT
  double lifetime = 0;            // s
  double step = 0;                // s between lattice times
  int lattice_slots = 0;
  float gust_weight = 0;
  float threshold = 0;
  float streak_threshold = 0;
  float shortest_breaker = 1;  // m, of wavelength
  Vec2d crest_velocity{};      // m/s, of the waves that break

  // Subtracted from past compression, in standard deviations. At the end of the history window it exceeds any
  // compression, so a slot expires without popping.
  [[nodiscard]] float age_penalty(double age) const;
};

// The fraction of the sea that foam covers.
double whitecap_cover(const SceneDescription& scene);

// Only its size and its lattice of times, which cost nothing to find.
Whitecaps plan_whitecaps(const SceneDescription& scene);

Whitecaps make_whitecaps(const SceneDescription& scene, const std::vector<Cascade>& cascades, double repeat_period);

}  // namespace spindrift
