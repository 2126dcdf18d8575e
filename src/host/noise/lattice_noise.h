// Noise with a period of 1, on a lattice of `cells` a side, a power of two. Each salt gives another.
#pragma once

#include "kernels/math/vector.h"

namespace spindrift {

// Each octave has `gain` times the size of the one before. The first has a deviation of about a half.
float fractal_noise(const Vec2f& position, int cells, int octaves, float gain, int salt);

// The distance, in cells, to the nearest of one point a cell (Worley 1996). `depth` is 0 for a plane, and 1 for a
// volume.
float cell_distance(const Vec3f& position, int cells, int depth, int salt);

}  // namespace spindrift
