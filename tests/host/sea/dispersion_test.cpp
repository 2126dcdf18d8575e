#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <vector>

#include "host/base/angles.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/forecast.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Dispersion, ALoneWaveMovesAtItsSpeedInDeepAndShallowWater) {
  for (const double depth : {1e5, 5.0}) {
    // A Gerstner wave, and a tile so small that a swell is mostly its first mode.
    for (const char* system : {"type='gerstner',wavelength=40,amplitude=0.1,steepness=0",
                               "type='swell',period=6,height=0.2,spread=1,gamma=20"}) {
      ProbedSea sea(forecast(system, {fmt::format("sea.depth={}", depth), "sea.tiles=[40]", "sea.repeat=true",
                                      "sea.choppiness=0", "wind.from=270"}));

      const double k = kTurn / 40;
      std::vector<Vec2d> line(40);
      for (int x = 0; x < 40; ++x) line[x] = {1.0 * x, 0};
      const auto mode = [&](double time) {
        std::complex<double> sum;
        const std::vector<WaterSample> samples = sea.at(time, line);
        for (int x = 0; x < 40; ++x) sum += std::polar(1.0, k * x) * static_cast<double>(samples[x].displacement.y);
        return sum;
      };
      EXPECT_NEAR(std::arg(mode(2) / mode(0)) / (2 * k) / std::sqrt(9.81 / k * std::tanh(k * depth)), 1, 0.005)
          << system << ", " << depth;
    }
  }
}

TEST(Dispersion, OrbitsFlattenInShallowWater) {
  ProbedSea sea(forecast("type='swell',height=0.2,period=10,gamma=20", {"sea.depth=4"}));
  double sideways = 0;
  double upward = 0;
  for (const WaterSample& sample : sea.at(0, scattered_points(20'000, 5000), Prober::Points::kRest)) {
    sideways += dot(horizontal(sample.displacement), horizontal(sample.displacement));
    upward += square(sample.displacement.y);
  }
  // A 10 s wave in 4 m of water is 60.95 m long.
  EXPECT_NEAR(std::sqrt(sideways / upward) * std::tanh(kTurn / 60.95 * 4), 1, 0.05);
}

}  // namespace
}  // namespace spindrift
