#include <gtest/gtest.h>

#include <cmath>

#include "host/io/image.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Bloom, SpreadsLightAndKeepsItsSum) {
  const auto sums = [](const char* bloom) {
    const Image picture = draw(small_scene(
        "open-sea", {"camera.pitch=15", "camera.fov=12", "render.tonemap=none", "render.exposure=-16.5", bloom}));
    Vec2d sum{};
    for (int i = 0; i < 161 * 91; ++i) {
      const int row = i / 161;
      const double level = pixel_at(picture, i % 161, row).x / 255.0;
      const double light = level < 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
      sum = sum + Vec2d{light, std::hypot(i % 161 - 80, row - 45) > 8 ? light : 0};
    }
    return sum;
  };
  EXPECT_NEAR(sums("render.bloom=0.5").x / sums("render.bloom=0").x, 1, 0.03);
  EXPECT_GT(sums("render.bloom=0.5").y - sums("render.bloom=0").y, 0.05 * sums("render.bloom=0").x);
}

}  // namespace
}  // namespace spindrift
