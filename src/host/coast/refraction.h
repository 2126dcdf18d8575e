// Refraction and shoaling of each shore wave. Phase solves the eikonal equation |grad S| = k(depth), and height
// conserves energy flux, div(E cg) = 0, until the wave breaks (Dean and Dalrymple 1991, chapter 4).
#pragma once

#include <span>
#include <vector>

#include "host/coast/terrain.h"
#include "host/sea/dispersion.h"
#include "host/sea/trochoids.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Taste: the sizes of the grid.
inline constexpr int kBeachNodes = 2048;
inline constexpr int kMapNodesPerSide = 400;  // of a square map

struct Refraction {
  // The map from world to grid coordinates: see ShoreGrid.
  Vec2d origin, u, v;
  int columns, rows;
  std::vector<Quad<float>> nodes;  // see CoastField

  [[nodiscard]] ShoreGrid around(const Vec2d& anchor) const;
};

// The fraction of the offshore wave height that remains to run up a beach.
inline constexpr double kSwashFraction = 0.35;  // taste

// `open` is the dispersion of open water, and `heights` give for each wave that of the whole sea that it is part of.
Refraction solve_refraction(const Terrain& terrain, std::span<const Trochoid> waves, const Dispersion& open,
                            std::span<const double> heights);

}  // namespace spindrift
