#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "host/io/image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// At a step of `period` pixels along each axis: the greater. It is of the difference between neighbours in red, since
// longer waves are alike over a small tile whether it repeats or not.
double autocorrelation(const Image& picture, int period) {
  const auto detail = [&](int x, int y) { return 1.0 * pixel_at(picture, x, y).x - pixel_at(picture, x + 1, y).x; };
  Vec3d sums{};
  for (int y = 0; y + period < picture.height; ++y) {
    for (int x = 0; x + period + 1 < picture.width; ++x)
      sums = sums + Vec3d{detail(x, y), detail(x + period, y), detail(x, y + period)} * detail(x, y);
  }
  return std::max(sums.y, sums.z) / sums.x;
}

// With no choppiness, which would shift a small tile about and hide its period.
TEST(Tiles, NoCascadesPeriodShowsFromAboveUnlessAskedFor) {
  for (const double tile : {1013.0, 187.3, 33.1, 5.7}) {
    const auto seen = [&](ViewMode mode, const char* repeat) {
      return autocorrelation(
          draw(scene_with("open-sea", {"wind.speed=12", "sea.choppiness=0", "camera.projection=orthographic",
                                       "camera.pitch=-90", "output.width=768", "output.height=768",
                                       "camera.position=[0,500,0]", fmt::format("camera.extent={}", 6 * tile), repeat}),
               mode),
          128);
    };
    const double normals = seen(ViewMode::kNormal, "sea.repeat=false");
    const double beauty = seen(ViewMode::kBeauty, "sea.repeat=false");
    const double plain = seen(ViewMode::kNormal, "sea.repeat=true");
    fmt::print("{} m: normals {:.3f}, picture {:.3f}; with sea.repeat {:.3f}\n", tile, normals, beauty, plain);
    EXPECT_LT(normals, 0.1);
    EXPECT_LT(beauty, 0.1);
    EXPECT_GT(plain, 0.1);
  }
}

}  // namespace
}  // namespace spindrift
