#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/scene/scene.h"
#include "host/simulation/prober.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Loops, OnePeriodLaterIsTheSamePictureAndTheSeamIsLikeAnyStep) {
  const SceneDescription scene =
      small_scene("loop", {"waves.fan={type='gerstner-fan',height=0.5}", "waves.one.type=gerstner",
                           "waves.swell.type=swell", "time.start=0.123", "sky.clouds=0.3", "foam.amount=10"});
  ASSERT_EQ(scene.output.frames.size(), 480U);
  const auto frame = [&](int number) { return draw(scene, ViewMode::kBeauty, number); };
  for (const int number : {1, 77, -30}) EXPECT_TRUE(frame(number) == frame(number + 480)) << number;
  EXPECT_FALSE(frame(1) == frame(241));
  const double seam = measure_difference(frame(480), frame(1)).rms;
  EXPECT_NEAR(seam / measure_difference(frame(479), frame(480)).rms, 1, 0.1);
  EXPECT_NEAR(seam / measure_difference(frame(1), frame(2)).rms, 1, 0.1);
}

TEST(FarAndLate, APeriodicSeaIsTheSamePictureTenThousandKilometresAndFourMonthsAway) {
  const auto frame = [](const char* position, const char* start) {
    return draw(
        small_scene("open-sea", {"sea.tiles=[1000,125,25,5]", "time.loop=1000", "sea.repeat=true", position, start,
                                 "waves.one={type='gerstner',wavelength=20,from=90}", "sea.resolution=128"}),
        ViewMode::kNormal, 3);
  };
  // The offset is whole tiles, and whole cells of the coarsest patches that hold waves.
  EXPECT_GT(measure_difference(frame("camera.position=[0.3,6,0.7]", "time.start=0"),
                               frame("camera.position=[9984000.3,6,-9983999.3]", "time.start=1e7"))
                .psnr,
            50);
}

TEST(FarAndLate, MotionIsAsSmoothAsAtZero) {
  // Third differences over 30 ms would show any rounding of time or place, as they do the maps' own steps.
  const auto jitter = [](double start, const Vec2d& corner) {
    ProbedSea sea(scene_with("open-sea", {"waves.one.type=gerstner"}));
    std::vector<double> sums(2000);
    for (int step = 0; step < 4; ++step) {
      const auto samples = sea.at(start + step * 0.01, scattered_points(2000, 500, corner + Vec2d{0.001 * step, 0}),
                                  Prober::Points::kRest);
      for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] += samples[i].displacement.y * std::array{1, -3, 3, -1}[step];
    }
    return std::sqrt(std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) / 2000);
  };
  EXPECT_LT(jitter(0, {0, 0}), 2e-4);
  EXPECT_LT(jitter(1e7, {9'998'336, -9'998'336}), 1.3 * jitter(0, {0, 0}));
}

}  // namespace
}  // namespace spindrift
