// Tileable noise with a period of 1, on a lattice of `cells` a side, a power of two. Each seed gives independent noise.
#pragma once

#include "kernels/math/vector.h"

namespace spindrift {

// Fractional Brownian motion (fBm). Each octave has `gain` times the amplitude of the one before, and the first has a
// standard deviation of about 0.5.
float fractal_noise(const Vec2f& position, int cells, int octaves, float gain, int seed);

// The distance, in cells, to the nearest feature point (Worley 1996). `depth` is 0 for 2D noise, and 1 for 3D.
float worley_noise(const Vec3f& position, int cells, int depth, int seed);

}  // namespace spindrift
