#include "kernels/shading/objects_in_water.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Cones, NeverMissASphereThatTheyMeetAndRuleOutMostOthers) {
  Dice dice(1);
  const auto point = [&] {
    return convert<float>(Vec3d{dice.between(-9, 9), dice.between(-9, 9), dice.between(-9, 9)});
  };
  int misses = 0;
  int ruled_out = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const Vec3f centre = point();
    const Vec3f axis = normalized(point());
    const auto radius = static_cast<float>(dice.between(0, 6));
    const auto angle = static_cast<float>(dice.between(0, 0.6));
    const float distance = std::sqrt(dot(centre, centre));
    const bool meets = distance < radius || std::acos(std::clamp(dot(axis, centre) / distance, -1.0f, 1.0f)) <
                                                angle + std::asin(radius / distance);
    const bool may_meet = cone_may_meet(centre, radius, axis, angle);
    ASSERT_TRUE(may_meet || !meets) << trial;
    misses += meets ? 0 : 1;
    ruled_out += may_meet ? 0 : 1;
  }
  EXPECT_GT(ruled_out, 0.8 * misses);
}

}  // namespace
}  // namespace spindrift
