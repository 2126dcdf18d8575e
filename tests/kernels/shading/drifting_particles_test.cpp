#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

#include "kernels/math/vector.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

Light open_water(const Keys& keys) {
  return Light(small_scene("open-sea", Keys{"output={width=320,height=240}", "waves.local.height=0", "sun.elevation=60",
                                            "camera={position=[0,-8,0],pitch=0}"} +
                                           keys));
}

// How far each pixel outshines those a little to both sides, which smooth water does not.
std::vector<float> spots(const Light& light) {
  std::vector<float> excess;
  for (int y = 0; y < light.height; ++y) {
    for (int x = 0; x < light.width; ++x) {
      const float beside = std::max(light.at(std::max(x - 3, 0), y).y, light.at(std::min(x + 3, light.width - 1), y).y);
      excess.push_back(std::max(light.at(x, y).y / beside - 1.02f, 0.0f));
    }
  }
  return excess;
}

// All the way round.
std::vector<float> spots_with(const Keys& keys) {
  std::vector<float> all;
  for (const int heading : {0, 90, 180, 270})
    std::ranges::copy(spots(open_water(keys + Keys{fmt::format("camera={{heading={},fov=100}}", heading)})),
                      std::back_inserter(all));
  return all;
}

long spot_count(const Keys& keys) {
  return std::ranges::count_if(spots_with(keys), [](float excess) { return excess > 0; });
}

TEST(DriftingParticles, SpecksComeWithTurbidityAndBubblesWithFoam) {
  EXPECT_LT(spot_count({"foam.amount=0", "water.scattering=[0.2,1e-6,0.2]"}), 5);  // the surface may show in a few
  EXPECT_GT(spot_count({"foam.amount=0"}), 100);
  EXPECT_GT(spot_count({"foam.amount=1", "water.scattering=[0.2,1e-6,0.2]"}), 100);
}

TEST(DriftingParticles, BubblesRiseAndKeepTheirPlaceInTheWorld) {
  const auto bubbles = [](double time, double height) {
    return spots_with({"water.scattering=[0.2,1e-6,0.2]", fmt::format("time.start={}", time),
                       fmt::format("camera.position=[0,{},0]", height)});
  };
  const std::vector<float> first = bubbles(0, -8);
  const auto likeness = [&](const std::vector<float>& other) {
    Vec3d sums{};
    for (std::size_t i = 0; i < first.size(); ++i)
      sums = sums + Vec3d{first[i] * other[i], first[i] * first[i], other[i] * other[i]};
    return sums.x / std::sqrt(sums.y * sums.z);
  };
  // Half of them rise at 0.2 m/s, so a camera that does the same keeps those in place. Others overlap by chance.
  EXPECT_GT(likeness(bubbles(2, -7.6)), 2 * likeness(bubbles(2, -8)));
}

TEST(DriftingParticles, ThoseInFocusStaySharpWithMoreSamples) {
  const auto brightest = [](int samples) {
    return std::ranges::max(spots(open_water({"water.scattering=[1,1,1]", "camera={focal_length=100,f_stop=2,focus=1}",
                                              fmt::format("render.samples={}", samples)})));
  };
  EXPECT_GT(brightest(6), 0.6 * brightest(1));
}

}  // namespace
}  // namespace spindrift
