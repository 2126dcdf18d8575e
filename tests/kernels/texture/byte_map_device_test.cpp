#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr int kSizeLog2 = 5;
constexpr int kSize = 1 << kSizeLog2;
constexpr int kTexels = kSize * kSize;

// The mean of a level's texel, straight from a plane, which wraps.
double box_mean(const float* plane, int level, int x, int y) {
  const int side = 1 << level;
  double sum = 0;
  for (int i = 0; i < side * side; ++i)
    sum += plane[((y * side + i / side) & (kSize - 1)) * kSize + ((x * side + i % side) & (kSize - 1))];
  return sum / (side * side);
}

double bilinear(const float* plane, int level, const Vec2d& periods) {
  const double side = 1 << level;
  const Vec2d texels = (periods * kSize - Vec2d{side - 1, side - 1} * 0.5) * (1 / side);
  double sum = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const int x = static_cast<int>(std::floor(texels.x)) + corner % 2;
    const int y = static_cast<int>(std::floor(texels.y)) + corner / 2;
    sum += box_mean(plane, level, x, y) * (1 - std::abs(texels.x - x)) * (1 - std::abs(texels.y - y));
  }
  return sum;
}

std::array<float, 5> listed(const Channels<float>& v) { return {v.a, v.b, v.c, v.d, v.e}; }

ON_EVERY_DEVICE(ByteMaps);

TEST_P(ByteMaps, AreSampledAsTheirPlanesWouldBeAtEveryLevel) {
  const std::unique_ptr<Device> device = open();
  Dice dice(1);
  for (const ByteFormat& format : {ByteFormat{{0.01f, 0.02f, 0.03f, 0.2f, 0.3f}, false, 1}, fine_format(1, 2, 3)}) {
    const std::array<float, 5> steps = listed(format.steps);
    std::vector<float> values;
    for (int i = 0; i < 5 * kTexels; ++i) {
      const double limit = i < 3 * kTexels ? 127 : 7;
      values.push_back(static_cast<float>(dice.between(-limit, limit)) * steps[i / kTexels] +
                       (i / kTexels == 1 ? format.b_offset : 0));
    }
    Buffer<float> planes(*device);
    planes.assign(values);
    Buffer<TexelPair> pairs(*device);
    FillByteMap fill{{}, format, {pairs.fill_with_zeros(byte_map_pairs(kSize)), kSizeLog2, kSizeLog2 - 1}, 0};
    for (std::size_t channel = 0; channel < 5; ++channel) fill.planes[channel] = planes.data() + channel * kTexels;
    device->run(fill);
    for (int level = 1; level < kSizeLog2; ++level) device->run(ReduceByteMaps{fill.map, 1, format.is_fine, level});
    std::vector<TexelPair> copy = pairs.read();
    const ByteMap map{copy.data(), kSizeLog2, kSizeLog2 - 1};

    for (int trial = 0; trial < 300; ++trial) {
      const Vec2f position = convert<float>(Vec2d{dice.between(-2, 2), dice.between(-2, 2)});
      const double lod = std::max(dice.between(-1, 4), 0.0);
      const auto level = static_cast<int>(lod);
      const std::array<float, 5> found =
          listed(map.sample(format, fixed_position(position), static_cast<float>(lod - kSizeLog2)));
      for (std::size_t channel = 0; channel < (format.is_fine ? 3 : 5); ++channel) {
        const auto at = [&](int which) {
          return bilinear(&values[channel * kTexels], which, convert<double>(position));
        };
        // Each level is rounded again, by up to half a step. A fine channel's low bits stop a step short.
        const bool is_fine = format.is_fine && channel < 2;
        const double allowed = (lod > 0 ? level + 2 : 1) * (is_fine ? 1.5 * steps[channel + 3] : 0.55 * steps[channel]);
        ASSERT_NEAR(found[channel], mix(at(level), at(level + 1), lod - level), allowed) << channel << " at " << lod;
      }
    }
  }
}

}  // namespace
}  // namespace spindrift
