#include "host/noise/texture_map.h"

#include <array>
#include <cstdint>
#include <vector>

#include "host/io/image.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

std::vector<Texel> texture_map(const Image* colour, const Image* metallic_roughness, int size, int level_count) {
  std::array<float, 256> linear{};
  for (int byte = 0; byte < 256; ++byte) linear[byte] = srgb_to_linear(to_float(byte) / 255);
  Image white(1, 1);
  white.pixels = {255, 255, 255};
  const Image colour_image = (colour != nullptr ? *colour : white).resized(size, size);
  const Image material_image = (metallic_roughness != nullptr ? *metallic_roughness : white).resized(size, size, false);
  return pack_map(size, level_count, [&](int i) {
    const std::uint8_t* a = row_of(colour_image.pixels.data(), i, colour_image.channels);
    const std::uint8_t* b = row_of(material_image.pixels.data(), i, material_image.channels);
    return Channels<float>{linear[a[0]], linear[a[1]], linear[a[2]], to_float(b[1]) / 255, to_float(b[2]) / 255} *
           (kNoiseRange * 0.999f);
  });
}

}  // namespace spindrift
