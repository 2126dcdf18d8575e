#include "kernels/spray/sprite.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/spray/particle.h"

namespace spindrift {
namespace {

struct Moments {
  double sum, x_variance, y_variance;
};

// Of the optical depth of a drop of 1 cm^2, 10 m away, and flying across at 10 m/s.
Moments splat_of(float scale, float open_time, float blur_radius) {
  Sprite sprite{};
  int count = 0;
  const SpriteProjector projector{{{ProjectionType::kPerspective, scale, {100.3f, 100.8f}, 0.05f, {0, 0, 200, 200}},
                                   {1, 0, 0},
                                   {0, -1, 0},
                                   {0, 0, -1},
                                   {}},
                                  {},
                                  open_time,
                                  {10 * blur_radius, 0, 99},
                                  400,
                                  1,
                                  {},
                                  {},
                                  {&sprite, &count, 1}};
  projector.add(ParticleKind::kDrop, Particle<float>{{0, 0, -10}, {10, 0, 0}, 0.005f, 0.005f, {}, 1, 1e-4f, 1, 1, {}});
  EXPECT_EQ(count, 1);
  Moments moments{};
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 200; ++x) {
      const Vec2f pixel{to_float(x) + 0.5f, to_float(y) + 0.5f};
      const double value =
          sprite.opacity * square(std::max(1 - dot(sprite.on_disc(pixel), sprite.on_disc(pixel)), 0.0f));
      moments = {moments.sum + value, moments.x_variance + value * square(pixel.x - 100.3),
                 moments.y_variance + value * square(pixel.y - 100.8)};
    }
  }
  return {moments.sum, moments.x_variance / moments.sum, moments.y_variance / moments.sum};
}

TEST(Sprites, KeepTheirCrossSectionAtAnySizeShutterOrFocus) {
  for (const float scale : {200.0f, 1400.0f, 4200.0f}) {
    for (const float open_time : {0.0f, 1 / 120.0f, 1 / 48.0f}) {
      for (const float blur : {0.0f, 12.0f})
        EXPECT_NEAR(splat_of(scale, open_time, blur).sum / (1e-4 * square(scale / 10)), 1, 0.08)
            << scale << " " << open_time << " " << blur;
    }
  }
}

TEST(Sprites, AreAsLongAsTheShuttersStreakAndAsWideAsTheLenssDisc) {
  const Moments streak = splat_of(2000, 0.02f, 0);
  EXPECT_NEAR(std::sqrt(12 * streak.x_variance), 40, 1);
  EXPECT_LT(streak.y_variance, 1);
  EXPECT_NEAR(std::sqrt(4 * splat_of(2000, 0, 20).y_variance), 20, 0.5);
}

}  // namespace
}  // namespace spindrift
