#include "kernels/spray/particle.h"

#include <gtest/gtest.h>

#include <cmath>

#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Flight, FollowsTheEquationOfMotion) {
  constexpr double kGravity = 9.81;
  constexpr int kSteps = 20'000;
  Dice dice(1);
  const auto any_vector = [&](double most) {
    return Vec3d{dice.between(-most, most), dice.between(-most, most), dice.between(-most, most)};
  };
  for (const double terminal_speed : {0.7, 4.0, 6.5, 14.0}) {
    const Vec3d air = any_vector(20);
    Motion<double> motion{any_vector(50), any_vector(10)};
    const Motion<float> found =
        after_flight<float>({convert<float>(motion.position), convert<float>(motion.velocity)}, convert<float>(air),
                            static_cast<float>(terminal_speed), kGravity, 2);
    const auto acceleration = [&](const Vec3d& velocity) {
      return (air - velocity) * (kGravity / terminal_speed) - Vec3d{0, kGravity, 0};
    };
    for (int step = 0; step < kSteps; ++step) {
      const Vec3d midway = motion.velocity + acceleration(motion.velocity) * (1.0 / kSteps);
      motion = {motion.position + midway * (2.0 / kSteps), motion.velocity + acceleration(midway) * (2.0 / kSteps)};
    }
    for (const Vec3d& error : {motion.position - found.position, motion.velocity - found.velocity})
      EXPECT_LT(std::sqrt(dot(error, error)), 1e-3) << terminal_speed;
  }
}

TEST(RandomStreams, AreEvenAndIndependent) {
  constexpr int kCount = 40'000;
  double mean = 0;
  double with_next_draw = 0;
  double with_next_cell = 0;
  for (int cell = 0; cell < kCount; ++cell) {
    RandomStream<float> random(cell, 7);
    const double first = random.between(-1, 1);
    mean += first / kCount;
    with_next_draw += 3 * first * random.between(-1, 1) / kCount;
    with_next_cell += 3 * first * RandomStream<float>(cell + 1, 7).between(-1, 1) / kCount;
  }
  for (const double moment : {mean, with_next_draw, with_next_cell}) EXPECT_NEAR(moment, 0, 4 / std::sqrt(kCount));
}

}  // namespace
}  // namespace spindrift
