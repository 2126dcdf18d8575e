// A seabed and its effect on the waves, precomputed once for a scene.
#pragma once

#include <cstddef>
#include <tuple>
#include <vector>

#include "host/coast/refraction.h"
#include "host/coast/terrain.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/sea/trochoids.h"
#include "kernels/coast/shore_waves.h"

namespace spindrift {

// Bounds on the water's vertical and horizontal displacement, in metres.
struct DisplacementBounds {
  double highest, max_horizontal_displacement;
  bool operator==(const DisplacementBounds&) const = default;
};

struct ShoreWaves {
  std::vector<Trochoid> waves;
  CoastField constants;  // the fields that depend on neither the anchor nor the device
};

// Under keyed weather, its own waves and constants are those of the extremes.
struct Coast : ShoreWaves {
  Terrain terrain;
  Refraction refraction;
  double open_depth;  // m, far from any shore
  // Refraction is costly, so a keyed sea has wave trains from only a few times of its shot, which are cross-faded. This
  // holds the end of each such set among the waves.
  std::vector<std::size_t> set_ends;

  // `sea` is the one that it was made for, at some time.
  [[nodiscard]] ShoreWaves waves_in(const Sea& sea) const;

  // Where the still water is at most this deep. `open` holds the bounds with no seabed.
  [[nodiscard]] DisplacementBounds displacement_bounds_at(double depth, const DisplacementBounds& open) const;
};

// Far from any shore, the water is this deep, or deeper under long waves.
double least_open_depth(const SceneDescription& scene);

Coast make_coast(const SceneDescription& scene, const Sea& sea);

// The most that a scene's Coast can hold.
std::size_t coast_bytes(const SceneDescription& scene);

// All of a scene that make_coast reads, besides what the sea was made from. The scene has a seabed.
inline auto coast_inputs(const SceneDescription& scene) {
  return std::tuple_cat(std::tie(scene.seabed->shape), std::tuple(scene.seabed->growth > 0));
}

}  // namespace spindrift
