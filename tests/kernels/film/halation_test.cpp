#include "kernels/film/halation.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#include "kernels/film/film.h"
#include "kernels/math/lanes.h"

namespace spindrift {
namespace {

TEST(Halation, OnlyWhatIsBrighterThanWhiteGlowsAndItsGlowFallsAlikeEachWay) {
  const auto glow = [](float glint, int right, int down) {
    std::vector<float> planes(std::size_t{3} * 9 * 9, 0.5f);
    const Film film{planes.data(), {0, 0, 9, 9}, 1, true, false};
    for (int plane = 0; plane < 3; ++plane) film.row(plane, 4)[4] = glint;
    return halation(film, Items<float>{4 + right, 4 + down, 1}, 1);
  };
  EXPECT_EQ(glow(1, 1, 0), 0);
  EXPECT_FLOAT_EQ(glow(41, 1, 0), 2 * glow(21, 1, 0));
  EXPECT_GT(glow(41, 1, 0), glow(41, 1, 1));
  EXPECT_GT(glow(41, 1, 1), glow(41, 2, 0));
  EXPECT_GT(glow(41, 2, 0), 0);
  for (int right = -3; right <= 3; ++right) {
    for (int down = -3; down <= 3; ++down) EXPECT_EQ(glow(41, right, down), glow(41, -down, right));
  }
}

}  // namespace
}  // namespace spindrift
