// Packs images and noise into the mip maps that kernels/texture/noise.h samples.
#pragma once

#include <vector>

#include "host/io/image.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// Linear RGB, then roughness and metallic from the green and blue of the second image. A null image counts as white.
std::vector<Texel> texture_map(const Image* colour, const Image* metallic_roughness, int size, int level_count);

}  // namespace spindrift
