#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <string>
#include <vector>

#include "host/base/angles.h"
#include "host/simulation/water_sampler.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/scenes.h"
#include "support/shores.h"

namespace spindrift {
namespace {

constexpr double kSwellFrequency = kTurn / 10;

// Linear theory for a 10 s wave, by bisection.
struct LinearWave {
  double k = 0, group_speed;

  explicit LinearWave(double depth) {
    for (double step = 8; step > 1e-12; step /= 2)
      k += 9.81 * (k + step) * std::tanh((k + step) * depth) < square(kSwellFrequency) ? step : 0;
    group_speed = 0.5 * kSwellFrequency / k * (1 + 2 * k * depth / std::sinh(2 * k * depth));
  }

  // Degrees from the shore's normal, and the gain in height.
  [[nodiscard]] Vec2d turned(double open_angle) const {
    const LinearWave open(1000);
    const double angle = std::asin(std::sin(radians(open_angle)) * open.k / k);
    return {degrees(angle),
            std::sqrt(open.group_speed / group_speed * std::cos(radians(open_angle)) / std::cos(angle))};
  }
};

struct Measured {
  double wavelength, angle, deviation, range;
};

// From time series at a point and two beside it: the lag of those is the wave vector at the spectrum's peak.
Measured measure(ProbedSea& sea, const Vec2d& place, int seconds) {
  constexpr double kApart = 2;
  std::array<std::vector<double>, 3> heights;
  for (int i = 0; i < 2 * seconds; ++i) {
    const std::vector<WaterSample> water = sea.at(0.5 * i, {place, place + Vec2d{kApart, 0}, place + Vec2d{0, kApart}});
    for (int p = 0; p < 3; ++p) heights[p].push_back(water[p].displacement.y);
  }
  std::complex<double> along_x;
  std::complex<double> along_z;
  for (int cycles = seconds * 92 / 1000 + 1; cycles <= seconds * 108 / 1000; ++cycles) {
    std::array<std::complex<double>, 3> sums{};
    for (int i = 0; i < 2 * seconds; ++i) {
      for (int p = 0; p < 3; ++p) sums[p] += std::polar(heights[p][i], kTurn * cycles * i / (2 * seconds));
    }
    along_x += sums[1] * std::conj(sums[0]);
    along_z += sums[2] * std::conj(sums[0]);
  }
  const Vec2d k = Vec2d{std::arg(along_x), std::arg(along_z)} * (1 / kApart);
  Vec2d moments{};
  for (const double height : heights[0]) moments = moments + Vec2d{height, square(height)} * (0.5 / seconds);
  return {kTurn / std::hypot(k.x, k.y), degrees(std::atan2(-k.x, k.y)), std::sqrt(moments.y - square(moments.x)),
          std::ranges::max(heights[0]) - std::ranges::min(heights[0])};
}

TEST_F(Shore, ARegularWaveShortensGrowsAndTurnsAsLinearTheorySaysOnABeachAndOnAMapOfIt) {
  write_heights(256, [](double /*x*/, double z) { return static_cast<float>((z * 6000 - 2000) / 30); });
  for (const std::string& bed : {kBeach, std::string("seabed={file='bed.exr',center=[0,-2000],size=[9000,6000]}")}) {
    for (const double from : {0, 45}) {
      ProbedSea sea(shore(bed, regular(1, from)));
      for (const double depth : {20, 10, 5, 3}) {
        const Measured got = measure(sea, {0, -30 * depth}, 10);
        const LinearWave theory(depth);
        const Vec3d error{got.wavelength * theory.k / kTurn - 1,
                          got.deviation * std::sqrt(8) / theory.turned(from).y - 1, got.angle - theory.turned(from).x};
        fmt::print("{:.12} from {} at {} m: length {:+.1f}%, height {:+.1f}%, {:+.1f} degrees\n", bed, from, depth,
                   100 * error.x, 100 * error.y, error.z);
        EXPECT_LT(std::abs(error.x), 0.05);
        EXPECT_LT(std::abs(error.y), 0.1);
        EXPECT_LT(std::abs(error.z), 3);
      }
    }
  }
}

TEST_F(Shore, ASwellDoesTooAndPastBreakingStaysUnderNineTenthsOfTheDepth) {
  for (const double from : {0, 45}) {
    ProbedSea sea(shore(kBeach, fmt::format("{{type='swell',height=1,period=10,spread=5,from={}}}", from)));
    for (const double depth : {20, 10, 5, 3}) {
      const Measured got = measure(sea, {0, -30 * depth}, 1000);
      const LinearWave theory(depth);
      const Vec3d error{got.wavelength * theory.k / kTurn - 1, 4 * got.deviation / theory.turned(from).y - 1,
                        got.angle - theory.turned(from).x};
      fmt::print("from {} at {} m: length {:+.1f}%, height {:+.1f}%, {:+.1f} degrees\n", from, depth, 100 * error.x,
                 100 * error.y, error.z);
      EXPECT_LT(std::abs(error.x), 0.05);
      EXPECT_LT(std::abs(error.y), 0.1);
      EXPECT_LT(std::abs(error.z), 3);
    }
  }
  ProbedSea high(shore(kBeach, "{type='swell',height=3,period=10}"));
  ProbedSea even(shore(kBeach, regular(3, 0)));
  for (const double depth : {4.0, 3.0, 2.0, 1.5}) {
    const Vec2d shares =
        Vec2d{4 * measure(high, {0, -30 * depth}, 600).deviation, measure(even, {0, -30 * depth}, 10).range} *
        (1 / depth);
    fmt::print("broken at {} m: swell {:.2f} and regular {:.2f} of the depth\n", depth, shares.x, shares.y);
    for (const double share : {shares.x, shares.y}) EXPECT_THAT(share, AllOf(testing::Gt(0.5), testing::Lt(0.9)));
  }
}

TEST_F(Shore, WavesWrapRoundAnIslandAndAreLowerInItsLee) {
  write_heights(256, [](double x, double z) { return static_cast<float>((100 - 3000 * std::hypot(x, z)) / 15); });
  ProbedSea sea(shore("seabed={file='bed.exr',size=[3000,3000]}", regular(1, 0)));
  const Measured front = measure(sea, {0, -160}, 10);
  const Measured east = measure(sea, {160, 0}, 10);
  const Measured behind = measure(sea, {80, 138}, 10);
  EXPECT_NEAR(front.angle, 0, 3);
  EXPECT_GT(east.angle, 40);
  EXPECT_GT(behind.angle, east.angle + 20);
  EXPECT_LT(east.deviation, front.deviation);
  EXPECT_LT(behind.deviation, 0.9 * east.deviation);
}

}  // namespace
}  // namespace spindrift
