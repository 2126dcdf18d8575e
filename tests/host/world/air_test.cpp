#include "host/world/air.h"

#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Atmosphere, LeavesTwoPercentOfTheContrastAtTheVisibility) {
  for (const int visibility : {8000, 50}) {
    const Air air = make_air(scene_with("open-sea", {"sky.visibility=" + std::to_string(visibility)}).sky);
    EXPECT_NEAR(std::exp(-visibility * extinction_below(air, 1).y), 0.02, 0.0005);
  }
}

}  // namespace
}  // namespace spindrift
