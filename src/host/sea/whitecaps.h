// Which waves break, and the thresholds that give their foam the whitecap coverage observed at this wind speed.
#pragma once

#include <memory>
#include <vector>

#include "host/scene/scene.h"
#include "host/sea/nodes.h"
#include "host/sea/sea.h"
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
  double amount = 0;           // foam.amount

  // As for a Sea. A node has a layer for each cascade, since foam needs the past of any that may come to break.
  std::shared_ptr<const KeyedSea> keyed;
  NodeBlend<Whitecaps> nodes;

  void set_thresholds(double wind);

  // Subtracted from past compression, in standard deviations. At the end of the history window it exceeds any
  // compression, so a slot expires without popping.
  [[nodiscard]] float age_penalty(double age) const;
};

// The fraction of the sea that foam covers.
double whitecap_cover(double wind, double amount);
inline double whitecap_cover(const SceneDescription& scene) {
  return whitecap_cover(scene.wind.speed, scene.foam.amount);
}
inline constexpr double kLeastWhitecapCover = 1e-6;

// With no layers or thresholds, so it costs nothing to find.
Whitecaps plan_whitecaps(const SceneDescription& scene);

// For a steady sea. If it `keeps_all`, the layers are in the cascades' order, and those that don't break have no
// weight.
void add_foam_layers(const SceneDescription& scene, const Sea& sea, bool keeps_all, Whitecaps& whitecaps);

}  // namespace spindrift
