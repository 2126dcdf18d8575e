// The tables of kernels/math/noise.h, each made on first use and the same in every scene.
#pragma once

#include <vector>

#include "kernels/math/noise.h"

namespace spindrift {

const std::vector<Texel>& lace_map();     // see FoamField
const std::vector<Texel>& weather_map();  // gusts in channel a, and clouds in b
const std::vector<Texel>& white_noise_map();
const std::vector<Pair<int>>& billow_volume();

}  // namespace spindrift
