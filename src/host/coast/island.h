// The built-in island: land, a lagoon with coral heads, and a reef that drops away to open water.
#pragma once

#include "host/scene/scene.h"

namespace spindrift {

inline constexpr int kIslandMapSide = 1024;  // texels

HeightMap island_height_map(const Island& island, bool has_trees);

}  // namespace spindrift
