#include "kernels/spray/fragments.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <vector>

#include "support/scenes.h"

namespace spindrift {
namespace {

using Fragment = std::array<float, 3>;  // depth, opacity, and the sun's share

LitLayer<float> gathered(const std::vector<Fragment>& all) {
  FrothFragments<float> fragments;
  for (const auto& [depth, opacity, sun] : all) {
    if (depth < fragments.opaque_depth()) fragments.add(depth, opacity, sun, 1);
  }
  return fragments.resolve();
}

TEST(FrothFragments, ThreeInAnyOrderAreLaidFrontToBack) {
  std::vector<Fragment> all{{1, 0.5f, 1}, {2, 0.4f, 0}, {3, 1, 0.5f}};
  do {
    EXPECT_NEAR(gathered(all).opacity, 1, 1e-6);
    EXPECT_NEAR(gathered(all).sun, 0.5 + 0.5 * 0.6 * 0.5, 0.002);
  } while (std::ranges::next_permutation(all).found);
}

TEST(FrothFragments, AnyNumberGiveTheSameBitsInAnyOrder) {
  Dice dice(1);
  for (int pixel = 0; pixel < 100; ++pixel) {
    std::vector<Fragment> all(6);
    for (Fragment& fragment : all)
      fragment = {static_cast<float>(dice.between(1, 2)), static_cast<float>(std::min(dice.between(0, 1.1), 1.0)),
                  static_cast<float>(dice.between(0, 1))};
    std::ranges::sort(all);
    const int expected = pack_layer(gathered(all));
    while (std::ranges::next_permutation(all).found) ASSERT_EQ(pack_layer(gathered(all)), expected);
  }
}

}  // namespace
}  // namespace spindrift
