#include "kernels/spray/breakers.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "host/world/spray_sources.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"
#include "support/spray_scenes.h"

namespace spindrift {
namespace {

// Battjes (1974): waves spill below an Iribarren number of 0.5, and plunge above it.
TEST(Breakers, SpillOnAGentleBedAndPlungeOnASteepOne) {
  const World world(spray_scene(SprayKind::kSurf));
  const double deep_length = 9.81 * 9 * 9 / (2 * std::numbers::pi);
  const auto plunging = [&](double iribarren) {
    const auto slope = static_cast<float>(iribarren * std::sqrt(2 / deep_length));
    return SpraySources(world).breakers.plunging(Vec2f{0.6f, -0.8f} * slope);
  };
  EXPECT_EQ(plunging(0.25), 0);
  EXPECT_LT(plunging(0.4), 0.5);
  EXPECT_GT(plunging(0.6), 0.5);
  EXPECT_EQ(plunging(0.8), 1);
}

}  // namespace
}  // namespace spindrift
