// The tables of kernels/texture/noise.h, each made on first use and the same in every scene.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/math/lanes.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

const std::vector<Texel>& lace_map();     // see FoamField
const std::vector<Texel>& weather_map();  // gusts in channel a, and clouds in b
const std::vector<Texel>& white_noise_map();
const std::vector<Pair<int>>& cloud_noise_volume();

// Of the lace map, or of the weather map.
inline std::size_t noise_map_bytes() { return level_offset(kNoiseMapSize, kNoiseMapLevels) * sizeof(Texel); }

}  // namespace spindrift
