// Packs images into the mip maps of kernels/texture/map_array.h.
#pragma once

#include <functional>
#include <vector>

#include "kernels/texture/texel.h"

namespace spindrift {

// `channels` gives the values of each texel, counted along the rows, from -1 to 1.
std::vector<Texel> texture_map(int size, int level_count, const std::function<Channels<float>(int)>& channels);

}  // namespace spindrift
