#include "kernels/foam/foam_field.h"

#include <gtest/gtest.h>

#include <memory>

#include "host/simulation/foam_simulation.h"
#include "host/waves/wave_simulation.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/sea/filtered_slopes.h"
#include "kernels/sea/wave_field.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(FoamMargins, SpareMostOfTheSeaAndHideNoFoam) {
  const World world(scene_with("open-sea"));
  const std::unique_ptr<Device> device = open_cpu_device();
  WaveSimulation sea(*device, {world.ocean.sea, nullptr});
  FoamSimulation whitecaps(*device, FoamSimulation::Inputs(world));
  whitecaps.go_to(3);
  const WaveField waves = sea.field_around({}, 3);
  const FoamField foam = whitecaps.field_around({});
  for (const float spacing : {0.03f, 0.2f}) {
    const auto vertex = [&](const Vec2f& rest) {
      return MeshValues<float>{rest, spacing, {}, 0, waves.gusts.at(rest, spacing).wind, 1, {}};
    };
    int spared = 0;
    int foamy = 0;
    for (const Vec2d& point : scattered_points(20'000, 400)) {
      // The middle of the longest edge of the largest cell that has this filter.
      const Vec2f rest = convert<float>(point);
      const Vec2f half = Vec2f{spacing, spacing} * (1 / 0.7f);
      const float margin =
          foam_margin(foam, waves, vertex(rest - half)) + foam_margin(foam, waves, vertex(rest + half));
      const float cover =
          sample_foam(foam, waves, make_sample_context(waves, vertex(rest), {{1, 0}, 0.01f, 0.01f}, rest)).cover;
      spared += margin > 0 ? 0 : 1;
      foamy += cover > 0.01f ? 1 : 0;
      ASSERT_TRUE(margin > 0 || cover < 0.01f) << spacing << " m at " << point.x << ", " << point.y;
    }
    EXPECT_GT(spared, 10'000);
    EXPECT_GT(foamy, 100);
  }
}

}  // namespace
}  // namespace spindrift
