// Pictures and noise as the mip maps that kernels/math/noise.h samples.
#pragma once

#include <vector>

#include "host/io/picture.h"
#include "kernels/math/noise.h"

namespace spindrift {

// `channels` is given a texel's number in reading order.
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

// Linear red, green and blue, then the green and blue of `finish` as they are stored. A null picture counts as white.
std::vector<Texel> texture_map(const Picture* colour, const Picture* finish, int size, int level_count);

}  // namespace spindrift
