#include "kernels/waves/second_order.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <vector>

#include "host/base/angles.h"
#include "host/simulation/water_sampler.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/wave_maps.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(SecondOrder, ARegularWaveGetsStokesProfileAndAMeanOfZero) {
  constexpr int kSize = 64;  // of a tile 64 m wide, with one wave in it
  constexpr double kWaveNumber = kTurn / kSize;
  constexpr double kAmplitude = 1;
  std::vector<float> fields(std::size_t{kFieldCount} * kSize * field_row_pitch(kSize));
  const auto at = [&](Field field, int x, int y) -> float& { return field_row(fields.data(), kSize, 0, field, y)[x]; };
  for (int i = 0; i < kSize * kSize; ++i) {
    const double phase = kWaveNumber * (i % kSize);
    const auto set = [&](Field field, double value) { at(field, i % kSize, i / kSize) = static_cast<float>(value); };
    set(kHeight, kAmplitude * std::cos(phase));
    set(kDisplacementX, -kAmplitude * std::sin(phase));
    set(kSlopeX, -kAmplitude * kWaveNumber * std::sin(phase));
    set(kStretchX, -kAmplitude * kWaveNumber * std::cos(phase));
  }
  std::vector<float> rise(std::size_t{kSize} * kSize);
  open_cpu_device()->run(FindRise{fields.data(), nullptr, kSize, 1, rise.data()});
  open_cpu_device()->run(AddRise{rise.data(), kSize, 1, {1}, fields.data()});
  for (int x = 0; x < kSize; ++x) {
    const double phase = kWaveNumber * (x + at(kDisplacementX, x, 5));
    const double stokes = kAmplitude * std::cos(phase) + 0.5 * kWaveNumber * square(kAmplitude) * std::cos(2 * phase);
    EXPECT_NEAR(at(kHeight, x, 5), stokes, square(kWaveNumber)) << x;  // the third order; the second is five times that
  }
}

TEST(SecondOrder, ASeaLiesAtItsLevelWithVinjeAndHaversSkewness) {
  for (const auto [height, period] : {Vec2d{3, 6.5}, Vec2d{1.5, 5.5}, Vec2d{8, 12}}) {
    ProbedSea sea(
        scene_with("open-sea", {fmt::format("waves.local={{height={},period={}}}", height, period), "foam.amount=0"}));
    Vec3d moments{};
    constexpr int kTimes = 12;
    const std::vector<Vec2d> points = scattered_points(12000, 200 * square(period));
    for (int time = 0; time < kTimes; ++time) {
      for (const WaterSample& sample : sea.at(97.0 * time, points)) {
        const double h = sample.displacement.y;
        moments = moments + Vec3d{h, h * h, h * h * h} * (1.0 / static_cast<double>(kTimes * points.size()));
      }
    }
    const double deviation = std::sqrt(moments.y - square(moments.x));
    const double skewness = (moments.z - 3 * moments.x * square(deviation)) / std::pow(deviation, 3);
    const double measured = 34.4 * height / (9.81 * square(period));
    fmt::print("Hs {} m: mean {:.4f} Hs, height {:.3f}, skewness {:.3f} against {:.3f}\n", height, moments.x / height,
               4 * deviation / height, skewness, measured);
    EXPECT_NEAR(moments.x, 0, 0.01 * height);
    EXPECT_NEAR(4 * deviation / height, 1, 0.03);
    EXPECT_NEAR(skewness / measured, 1, 0.3);
  }
}

}  // namespace
}  // namespace spindrift
