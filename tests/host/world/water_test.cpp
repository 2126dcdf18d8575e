#include <gtest/gtest.h>

#include <string>

#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Water, EachTypeHasItsColour) {
  const auto colour = [](const std::string& type) {
    return Light(
               small_scene("open-sea", {"camera.pitch=-90", "sun.elevation=35", "wind.speed=3", "water.type=" + type}))
        .mean(0, 91);
  };
  EXPECT_GT(colour("ocean").z, 1.5 * colour("ocean").y);
  EXPECT_GT(colour("tropical").y, 2 * colour("ocean").y);
  EXPECT_GT(colour("coastal").y, colour("coastal").z);
  EXPECT_GT(colour("turbid").x, colour("turbid").z);
}

}  // namespace
}  // namespace spindrift
