#include "host/sea/spectrum.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/sea/sea_state.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/forecast.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Spectra, MatchTheirPublishedChecks) {
  const auto state = [](const std::string& system, const Keys& keys = {}) {
    return sea_state(forecast(system, keys)).total;
  };
  EXPECT_NEAR(state("type='pierson-moskowitz'").significant_height, 0.220 * 100 / 9.81, 0.01);
  EXPECT_NEAR(state("type='jonswap'").significant_height, 2.23, 0.01);
  EXPECT_NEAR(*state("type='jonswap'").peak_period, 6.4, 0.05);
  EXPECT_DOUBLE_EQ(state("type='tma'", {"sea.depth=5000"}).significant_height,
                   state("type='jonswap'").significant_height);
  // At 1 rad/s in 4.905 m of water, q^2 / 2 is a quarter.
  EXPECT_NEAR(make_spectra(forecast("type='tma'", {"sea.depth=4.905"}))[0].density(1) /
                  make_spectra(forecast(""))[0].density(1),
              0.25, 1e-9);
}

TEST(Spectra, EverySpreadingIntegratesToOneAndSpreadIsTheCircularDeviation) {
  const auto moment = [](const std::string& system, double frequency, int order) {
    const Spectrum spectrum = make_spectra(forecast(system))[0];
    double sum = 0;
    for (int step = 0; step < 3600; ++step)
      sum +=
          spectrum.spreading(frequency, radians(step / 10.0)) * std::cos(order * radians(step / 10.0)) * kTurn / 3600;
    return sum;
  };
  for (const char* system : {"", "spreading='cos2'", "spreading='mitsuyasu'", "spreading='hasselmann'", "spread=1",
                             "spread=80", "type='phillips'"}) {
    for (const double frequency : {0.4, 0.95, 1.4, 9.0}) EXPECT_NEAR(moment(system, frequency, 0), 1, 1e-3) << system;
  }
  EXPECT_NEAR(degrees(std::sqrt(2 * (1 - moment("spread=23", 1, 1)))), 23, 0.01);
  EXPECT_NEAR(degrees(std::sqrt(2 * (1 - moment("type='swell'", 1, 1)))), 12, 0.01);
}

TEST(SeaHeight, JonswapMatchesTheIntegralOfItsSpectrum) {
  for (const auto [wind, fetch] : {Vec2d{10, 120e3}, Vec2d{4, 5e3}, Vec2d{25, 600e3}}) {
    const double x = std::min(9.81 * fetch / square(wind), 22500.0);
    const double peak = 3.5 * kTurn * 9.81 / wind * std::pow(x, -0.33);
    double variance = 0;
    for (int step = 100; step < 50'000; ++step) {
      const double w = step * 1e-3;
      const double r = std::exp(-square(w - peak) / (2 * square((w < peak ? 0.07 : 0.09) * peak)));
      variance += 1e-3 * 0.076 * std::pow(x, -0.22) * square(9.81) * std::pow(w, -5) *
                  std::exp(-1.25 * std::pow(peak / w, 4)) * std::pow(3.3, r);
    }
    for (const int resolution : {64, 256}) {
      const SceneDescription scene =
          scene_with("open-sea", {fmt::format("wind.speed={}", wind), fmt::format("waves.local.fetch={}", fetch),
                                  fmt::format("sea.resolution={}", resolution)});
      EXPECT_NEAR(probed_height(scene) / (4 * std::sqrt(variance)), 1, 0.02) << wind << " m/s at " << resolution;
    }
  }
}

TEST(SeaHeight, PhillipsMatchesItsClosedForm) {
  // The integral of A exp(-1/(kL)^2) k^-4 cos^2 over half the plane is A L^2 pi / 4.
  const double expected = 4 * std::sqrt(0.0026 * kTurn / 8) * square(12) / 9.81;
  EXPECT_NEAR(
      probed_height(scene_with("open-sea", {"wind.speed=12", "waves.local={type='phillips',upwind=0}"})) / expected, 1,
      0.02);
}

}  // namespace
}  // namespace spindrift
