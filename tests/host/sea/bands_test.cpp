#include "host/sea/bands.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#include "host/base/angles.h"
#include "host/sea/sea.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(SeaBands, EachWaveNumberBelongsToExactlyOneCascade) {
  for (const int resolution : {32, 128, 2048}) {
    const std::vector<Band> bands = plan_bands(scene_with("open-sea", {fmt::format("sea.resolution={}", resolution)}));
    ASSERT_EQ(bands.size(), 4U);
    for (std::size_t i = 0; i < bands.size(); ++i) {
      EXPECT_EQ(bands[i].lowest, i == 0 ? 0 : bands[i - 1].highest);
      EXPECT_GT(bands[i].highest, bands[i].lowest);
      EXPECT_LT(bands[i].highest, kTurn / 2 * resolution / bands[i].tile);
    }
  }
}

}  // namespace
}  // namespace spindrift
