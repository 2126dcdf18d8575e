// The tables of kernels/texture/noise.h, each made on first use and the same in every scene.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"

namespace spindrift {

// Their formats are in kernels/texture/noise.h.
const std::vector<TexelPair>& lace_map();
const std::vector<TexelPair>& froth_map();
const std::vector<TexelPair>& weather_map();
const std::vector<TexelPair>& cloud_map();
const std::vector<TexelPair>& white_noise_map();
const std::vector<Pair<int>>& cloud_noise_volume();

// Of the lace map, or of the weather map.
inline std::size_t noise_map_bytes() { return byte_map_pairs(kNoiseMapSize) * sizeof(TexelPair); }

}  // namespace spindrift
