#include "host/noise/texture_map.h"

#include <functional>
#include <vector>

#include "kernels/math/lanes.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

std::vector<Texel> texture_map(int size, int level_count, const std::function<Channels<float>(int)>& channels) {
  std::vector<Texel> map(level_offset(size, level_count));
  for (int i = 0; i < size * size; ++i) {
    store_texels(Items<float>{i % size, i / size, 1}, map.data(), size,
                 MapFormat::pack(channels(i) * (kChannelRange * 0.999f)));
  }
  for (int level = 1; level < level_count; ++level) {
    const int side = size >> level;
    for (int i = 0; i < side * side; ++i)
      reduce_texels<MapFormat>(Items<float>{i % side, i / side, 1}, map.data(), size, level);
  }
  return map;
}

}  // namespace spindrift
