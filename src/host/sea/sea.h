// A scene's waves in open water, prepared once: all that a frame needs to evaluate them at any time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "host/scene/scene.h"
#include "host/scene/weather_tracks.h"
#include "host/sea/bands.h"
#include "host/sea/cascade.h"
#include "host/sea/nodes.h"
#include "host/sea/trochoids.h"
#include "kernels/math/lanes.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

struct Sea {
  int resolution;
  double choppiness;
  double repeat_period;  // s, after which the cascades are as they were
  bool loops;
  std::int64_t seed;
  SceneDescription::Wind wind;
  WindTrack wind_track;
  bool hides_tiles;
  bool has_gusts;
  std::optional<double> depth;
  std::optional<HeightMask> mask;
  std::vector<Cascade> cascades;
  std::vector<Trochoid> trochoids;     // highest first, over a sloping seabed
  std::vector<Quad<float>> roughness;  // see kernels/sea/wave_field.h

  double height_deviation;   // m
  double mean_square_slope;  // ripples included
  Covariance<float> slopes;  // the same, by direction
  double glitter_variance;   // of further slopes, which only the sun is bright enough to show
  double narrowness;  // 1 for a single wave, and less for a broad spectrum: the correlation of height with steepness
  double capillary_gain;               // see WaveField
  double highest;                      // m above and below mean sea level that the water may reach
  double max_horizontal_displacement;  // m that it may move along x or z
  double max_slope;                    // the same two bounds, for change per metre of rest position
  double max_stretch;

  // A keyed sea's cascades have statistics but no modes. Those of one time are a blend of two nodes'.
  std::shared_ptr<const KeyedSea> keyed;
  NodeBlend<Sea> nodes;

  // The time that waves see. In a loop it is rounded to 60 ns, so that each lap has the very same times.
  [[nodiscard]] double clock(double time) const;
};

// Gusts raise and calm such a cascade, whose waves are too low to add to the sea's height.
inline bool is_ripple_cascade(const Cascade& cascade) {
  constexpr double kLeastWaveNumber = 6;  // rad/m; taste
  return cascade.band.lowest > kLeastWaveNumber;
}

// How much of a cascade's slope variance follows the wind from place to place. Short waves answer it soonest.
inline float patchy_share(const Cascade& cascade) {
  constexpr double kLeastWaveNumber = 1.5;  // rad/m; taste
  constexpr float kOfWavelets = 0.7f;       // taste
  return is_ripple_cascade(cascade) ? 1 : cascade.band.lowest > kLeastWaveNumber ? kOfWavelets : 0;
}

// How much smaller capillary ripples are than the finest cascade, which they are a copy of.
inline constexpr double kCapillaryShrink = 4.3;  // taste

// The slope variance of waves too short for the cascades, which hold `resolved`.
double ripple_variance(double wind, double resolved);

// The cascades' bands, which cost little to find. Empty if the scene has no spectrum.
std::vector<Band> plan_bands(const SceneDescription& scene);

// From the scene's plain values. With a `layout`, it has that sea's cascades and mip levels, even if they are flat.
Sea make_steady_sea(const SceneDescription& scene, const Sea* layout = nullptr);

// All of a scene that a sea is made from.
inline auto sea_inputs(const SceneDescription& scene) {
  return std::tuple_cat(std::tie(scene.sea, scene.wind, scene.waves, scene.time.loop, scene.sea_tracks),
                        std::tuple(scene.has_slopes()));
}

}  // namespace spindrift
