#include "kernels/shading/rough_water.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "host/base/angles.h"
#include "host/io/hdr_image.h"
#include "host/scene/scene.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/fresnel.h"
#include "support/properties.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// Under a sun overhead, the light that rises at an angle gives the density of half that slope.
TEST(Glitter, ItsSlopesHaveCoxAndMunksVariance) {
  for (const double wind : {5, 10, 14}) {
    SceneDescription scene = scene_with("open-sea", {fmt::format("wind.speed={}", wind), "camera.pitch=-90",
                                                     "camera.fov=140", "camera.position=[0,300,0]", "output.width=400",
                                                     "output.height=400", "foam.amount=0", "water.scattering=[0,0,0]"});
    // A black sky, but for the texels round the zenith.
    HdrImage black{1024, 256, std::vector<Quad<float>>(std::size_t{1024} * 256)};
    std::fill_n(black.texels.begin(), 1024, Quad<float>{1e4, 1e4, 1e4, 0});
    scene.sky = {SkyType::kHdri, 1e6, 0, {}, {}, std::make_shared<HdrImage>(black), 0};
    const Light lit(scene);
    Vec2d sums{};
    for (int i = 0; i < 400 * 400; ++i) {
      const int row = i / 400;
      const double tangent = std::hypot(i % 400 - 199.5, row - 199.5) / 200 * std::tan(radians(70));
      const double angle = std::atan(tangent);
      // Radiance is F p / (4 cos(angle) cos^4(angle / 2)); a pixel spans cos^3(angle) / (4 cos^4(angle / 2)) of slopes.
      const double glint = lit.at(i % 400, i / 400).x;
      const double share = tangent < std::tan(radians(70))
                               ? glint * std::pow(std::cos(angle), 4) / fresnel<float>(std::cos(angle / 2))
                               : 0;
      sums = sums + Vec2d{1, square(std::tan(angle / 2))} * share;
    }
    fmt::print("{} m/s: {:.3f} of Cox and Munk's\n", wind, sums.y / sums.x / (0.003 + 0.00512 * wind));
    EXPECT_NEAR(sums.y / sums.x / (0.003 + 0.00512 * wind), 1, 0.2);
  }
}

TEST(SunGlitter, CarriesTheLightThatASmoothMirrorWouldAtAnyRoughness) {
  const Vec3f sun = normalized(Vec3f{0.3f, 1, 0.2f});
  for (const float variance : {0.001f, 0.01f}) {
    constexpr int kSteps = 600;
    double flux = 0;
    for (int ring = 0; ring < kSteps; ++ring) {
      const float rise = (to_float(ring) + 0.5f) / kSteps;
      for (int step = 0; step < kSteps; ++step) {
        const SinCos<float> bearing = sincos_turns(to_float(step) / kSteps);
        const float flat = std::sqrt(1 - rise * rise);
        const Vec3f to_eye{flat * bearing.cos, rise, flat * bearing.sin};
        const RoughWater<float> water = rough_water(to_eye, Vec2f{0, 0}, {variance, variance, 0});
        flux += sun_glitter(water, specular_facet(water, sun)) * rise * 2 * kHalfTurn / square(kSteps);
      }
    }
    EXPECT_NEAR(flux / (fresnel(sun.y) * sun.y), 1, 0.02) << variance;
  }
}

}  // namespace
}  // namespace spindrift
