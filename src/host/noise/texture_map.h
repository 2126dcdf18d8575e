// Packs images and noise into the mip maps that kernels/texture/noise.h samples.
#pragma once

#include <vector>

#include "host/io/image.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// `channels` is given a texel's row-major index.
template <class ChannelsOf>
std::vector<Texel> pack_map(int size, int level_count, const ChannelsOf& channels) {
  std::vector<Texel> map(level_offset(size, level_count));
  for (int i = 0; i < size * size; ++i)
    store_texels(Items<float>{i % size, i / size, 1}, map.data(), size,
                 NoiseFormat::pack(channels(i) * (1 / kNoiseStep)));
  for (int level = 1; level < level_count; ++level) {
    const int side = size >> level;
    for (int i = 0; i < side * side; ++i)
      reduce_texels<NoiseFormat>(Items<float>{i % side, i / side, 1}, map.data(), size, level);
  }
  return map;
}

// Linear RGB, then roughness and metallic from the green and blue of the second image. A null image counts as white.
std::vector<Texel> texture_map(const Image* colour, const Image* metallic_roughness, int size, int level_count);

}  // namespace spindrift
