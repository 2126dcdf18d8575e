#include "host/noise/texture_map.h"

namespace spindrift {

std::vector<Texel> texture_map(const Picture* colour, const Picture* finish, int size, int level_count) {
  std::array<float, 256> linear{};
  for (int byte = 0; byte < 256; ++byte) linear[byte] = linear_of_srgb(to_float(byte) / 255);
  Picture white(1, 1);
  white.pixels = {255, 255, 255};
  const Picture first = (colour != nullptr ? *colour : white).resized(size, size);
  const Picture second = (finish != nullptr ? *finish : white).resized(size, size, false);
  return pack_map(size, level_count, [&](int i) {
    const std::uint8_t* a = row_of(first.pixels.data(), i, first.channels);
    const std::uint8_t* b = row_of(second.pixels.data(), i, second.channels);
    return Channels<float>{linear[a[0]], linear[a[1]], linear[a[2]], to_float(b[1]) / 255, to_float(b[2]) / 255} *
           (kNoiseRange * 0.999f);
  });
}

}  // namespace spindrift
