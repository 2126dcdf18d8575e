#include "host/sea/sea.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <kissfft/kissfft.hh>

#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/sea/keyed_sea.h"
#include "host/simulation/water_sampler.h"
#include "host/waves/wave_simulation.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/waves/surface_sample.h"
#include "support/forecast.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr std::array kTypesWithAPeriod{"phillips", "pierson-moskowitz", "jonswap", "tma", "swell"};

void expect_height(const std::string& type, double height, int resolution) {
  const double period = 4.5 * std::sqrt(height);
  const std::string shape = type == "gerstner-fan" ? fmt::format("wavelengths=[{},{}]", 8 * height, 50 * height)
                                                   : fmt::format("period={}", period);
  Keys keys{fmt::format("sea.resolution={}", resolution)};
  if (type == "tma") keys.push_back(fmt::format("sea.depth={}", 5 * height));
  const double ratio =
      probed_height(forecast(fmt::format("type='{}',height={},{}", type, height, shape), keys)) / height;
  fmt::print("{} {} m at {}: {:.4f}\n", type, height, resolution, ratio);
  EXPECT_NEAR(ratio, 1, 0.03);
}

TEST(Forecast, TheHeightAskedIsTheHeightProbed) {
  for (const double height : {0.1, 2.5, 15.0}) {
    for (const int resolution : {64, 256}) {
      for (const char* type : kTypesWithAPeriod) expect_height(type, height, resolution);
    }
    expect_height("gerstner-fan", height, 64);
  }
  expect_height("jonswap", 0.1, 2048);
  expect_height("swell", 15, 1024);
}

TEST(Forecast, NeedsNoWindAndCrossingSeasAddTheirEnergy) {
  EXPECT_NEAR(
      probed_height(forecast("height=3,period=8", {"wind.speed=0", "waves.other={type='swell',height=4,from=90}"})), 5,
      0.15);
}

TEST(Forecast, ThePeakPeriodOfProbedSeriesIsThePeriodAsked) {
  constexpr int kSteps = 256;
  constexpr double kStep = 1.5;  // s
  const kissfft<double> fft(kSteps, false);
  for (const char* type : kTypesWithAPeriod) {
    std::vector<double> power(kSteps / 2);
    for (int seed = 1; seed <= 3; ++seed) {
      ProbedSea sea(forecast(fmt::format("type='{}',height=2.5,period=9", type),
                             {fmt::format("sea.seed={}", seed), "sea.resolution=64",
                              std::string("sea.depth=") + (type[0] == 't' ? "12" : "1e5")}));
      const std::vector<Vec2d> points = scattered_points(32, 2000);
      std::vector<std::complex<double>> series;
      for (int step = 0; step < kSteps; ++step) {
        for (const WaterSample& sample : sea.at(step * kStep, points)) series.emplace_back(sample.displacement.y);
      }
      std::vector<std::complex<double>> modes(kSteps);
      for (std::size_t point = 0; point < points.size(); ++point) {
        fft.transform(&series[point], modes.data(), 0, 1, points.size());
        for (int i = 1; i < kSteps / 2; ++i) power[i] += std::norm(modes[i]);
      }
    }
    double weights = 0;
    double frequency = 0;
    for (int i = 1; i < kSteps / 2; ++i) {
      weights += std::pow(power[i], 4);
      frequency += std::pow(power[i], 4) * i / (kSteps * kStep);
    }
    fmt::print("{}: {:.3f} s\n", type, weights / frequency);
    EXPECT_NEAR(weights / frequency / 9, 1, 0.05) << type;
  }
}

// Under a crest the water moves the way that the wave travels.
TEST(Forecast, WavesTravelAwayFromTheirBearing) {
  for (const char* system : {"type='jonswap'", "type='phillips'", "type='pierson-moskowitz',spreading='cos2'",
                             "type='tma',spreading='mitsuyasu'", "spreading='hasselmann'", "type='swell'",
                             "type='gerstner'", "type='gerstner-fan'"}) {
    for (const double from : {0, 30, 90, 200}) {
      Vec2d travel{};
      for (int seed = 1; seed <= 3; ++seed) {
        ProbedSea sea(forecast(fmt::format("{},from={}", system, from),
                               {"wind.from=111", "sea.resolution=64", fmt::format("sea.seed={}", seed)}));
        for (const WaterSample& sample : sea.at(5, scattered_points(5000, 6000)))
          travel = travel + horizontal(sample.velocity) * sample.displacement.y;
      }
      EXPECT_NEAR(std::remainder(bearing_along(travel * -1.0) - from, 360), 0, 3) << system << " from " << from;
    }
  }
}

// The surface at rest positions, from the maps that the renderer samples.
class SampledSea {
 public:
  explicit SampledSea(const SceneDescription& scene)
      : waves_(*device_, {std::make_shared<Sea>(make_sea(scene)), nullptr}) {}

  void go_to(double time) {
    waves_.go_to(time);
    field_ = waves_.field_around({0, 0}, time);
  }

  [[nodiscard]] Displacement<float> at(const Vec2d& rest) const {
    return sample_displacement(field_, convert<float>(rest), 1e-3f);
  }

 private:
  std::unique_ptr<Device> device_ = open_cpu_device();
  WaveSimulation waves_;
  WaveField field_{};
};

TEST(SeaShape, ChoppinessGathersWaterInTheCrests) {
  SampledSea sea(small_scene("open-sea"));
  sea.go_to(0);
  Dice dice(1);
  double stretch_by_height = 0;
  for (int i = 0; i < 1000; ++i) {
    const Vec2d point{dice.between(0, 1000), dice.between(0, 1000)};
    stretch_by_height +=
        (sea.at(point + Vec2d{0, 1}).offset.z - sea.at(point - Vec2d{0, 1}).offset.z) * sea.at(point).offset.y;
  }
  EXPECT_LT(stretch_by_height, -10);
}

TEST(SeaShape, AGerstnerWaveIsTheTextbookTrochoid) {
  SampledSea sea(scene_with(
      "open-sea", {"waves.local={type='gerstner',from=270,amplitude=0.7,wavelength=25,steepness=0.6,phase=30}"}));
  sea.go_to(3);
  const double k = kTurn / 25;
  const double phase = k * 11 - std::sqrt(9.81 * k) * 3 + radians(30);
  const Vec3f offset = sea.at({11, 4}).offset;
  EXPECT_NEAR(offset.x, 0.6 / k * std::cos(phase), 1e-5);
  EXPECT_NEAR(offset.y, 0.7 * std::sin(phase), 1e-5);
  EXPECT_NEAR(offset.z, 0, 1e-5);
}

TEST(SeaSeeds, AHigherResolutionOnlyAddsShorterWaves) {
  SampledSea coarse(scene_with("open-sea", {"sea.resolution=128"}));
  SampledSea fine(scene_with("open-sea", {"sea.resolution=512"}));
  SampledSea other(scene_with("open-sea", {"sea.resolution=128", "sea.seed=2"}));
  for (SampledSea* sea : {&coarse, &fine, &other}) sea->go_to(7);
  double to_fine = 0;
  double to_other = 0;
  for (int i = 0; i < 1000; ++i) {
    const Vec2d point{i * 1.7, i * 0.9};
    to_fine += square(coarse.at(point).offset.y - fine.at(point).offset.y) / 1000;
    to_other += square(coarse.at(point).offset.y - other.at(point).offset.y) / 1000;
  }
  EXPECT_LT(std::sqrt(to_fine), 0.06);  // m: linear interpolation between coarser texels
  EXPECT_GT(std::sqrt(to_other), 0.5);
}

}  // namespace
}  // namespace spindrift
