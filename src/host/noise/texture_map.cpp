#include "host/noise/texture_map.h"

#include <array>
#include <cstdint>
#include <vector>

#include "host/io/image.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

std::vector<Texel> texture_map(const Image* colour, const Image* metallic_roughness, int size, int level_count) {
  std::array<float, 256> linear{};
  for (int byte = 0; byte < 256; ++byte) linear[byte] = srgb_to_linear(to_float(byte) / 255);
  Image white(1, 1);
  white.pixels = {255, 255, 255};
  const Image colour_image = (colour != nullptr ? *colour : white).resized(size, size);
  const Image material_image = (metallic_roughness != nullptr ? *metallic_roughness : white).resized(size, size, false);
  std::vector<Texel> map(level_offset(size, level_count));
  for (int i = 0; i < size * size; ++i) {
    const std::uint8_t* a = row_of(colour_image.pixels.data(), i, colour_image.channels);
    const std::uint8_t* b = row_of(material_image.pixels.data(), i, material_image.channels);
    const Channels<float> values{linear[a[0]], linear[a[1]], linear[a[2]], to_float(b[1]) / 255, to_float(b[2]) / 255};
    store_texels(Items<float>{i % size, i / size, 1}, map.data(), size,
                 MapFormat::pack(values * (kChannelRange * 0.999f)));
  }
  for (int level = 1; level < level_count; ++level) {
    const int side = size >> level;
    for (int i = 0; i < side * side; ++i)
      reduce_texels<MapFormat>(Items<float>{i % side, i / side, 1}, map.data(), size, level);
  }
  return map;
}

}  // namespace spindrift
