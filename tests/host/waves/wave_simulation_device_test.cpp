#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "host/sea/sea.h"
#include "host/waves/wave_simulation.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/waves/evolve_spectrum.h"
#include "reference/direct_sum.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

ON_EVERY_DEVICE(WaveFields);

TEST_P(WaveFields, MatchADirectSumAndItsFiniteDifferences) {
  const SceneDescription scene = small_scene("open-sea", {"wind.from=70", "sea.choppiness=1.3"});
  const World world(scene);
  const Sea& sea = *world.ocean.sea;
  constexpr double kTime = 12.3;
  const std::unique_ptr<Device> device = open();
  WaveSimulation waves(*device, {world.ocean.sea, nullptr});
  waves.evolve(kTime);
  waves.transform();
  const std::vector<Pair<float>> pairs = waves.fields().read();
  const int size = sea.resolution;
  Dice dice(1);
  ASSERT_EQ(sea.cascades.size(), 4U);
  for (int trial = 0; trial < 40; ++trial) {
    const int c = trial % 4;
    const Cascade& cascade = sea.cascades[c];
    const Vec2<int> texel{dice.whole(0, size - 1), dice.whole(0, size - 1)};
    const Vec2d rest = convert<double>(texel) * (cascade.band.tile / size);
    const double step = 1e-6 * cascade.band.tile;
    const auto sum = [&](const Vec2d& offset) { return reference::displacement(cascade, scene, rest + offset, kTime); };
    const Vec3d here = sum({0, 0});
    const Vec3d per_x = (sum({step, 0}) - sum({-step, 0})) * (0.5 / step);
    const Vec3d per_z = (sum({0, step}) - sum({0, -step})) * (0.5 / step);
    const std::array<double, kFieldCount> expected{here.x, here.z, here.y, per_x.y, per_z.y, per_x.x, per_z.z, per_z.x};
    for (int field = 0; field < kFieldCount; ++field) {
      const float* row = row_of(&pairs.front().x, (c * kFieldCount + field) * size + texel.y, field_row_pitch(size));
      EXPECT_NEAR(row[texel.x], expected[field], 1e-4 * std::sqrt(cascade.variances[field]))
          << "cascade " << c << ", field " << field;
    }
  }
}

}  // namespace
}  // namespace spindrift
