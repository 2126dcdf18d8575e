#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "host/scene/track.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "support/devices.h"
#include "support/forwarding_device.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

ON_EVERY_DEVICE(SurfaceQueries);

TEST_P(SurfaceQueries, GiveTheSamePosesAndLevelOnTheRenderersOwnDevice) {
  const World world(small_scene("boat", {"objects.b={position=[-15,0,-14]}", "objects.c={position=[3000,0,0]}",
                                         "waves.local={height=2,period=6}"}));
  const auto device = std::make_shared<CountingDevice>(open());
  SurfaceQuery trusted(world, GetParam().open_reference());
  SurfaceQuery tested(world, device);
  const Instant instant = world.scene.instant(9);
  for (int object = 0; object < 3; ++object)
    EXPECT_TRUE(
        tested.poses(instant)[object].to_world().equalWithAbsError(trusted.poses(instant)[object].to_world(), 2e-4))
        << object;
  EXPECT_NEAR(tested.level_at({5, 7}, 2).height, trusted.level_at({5, 7}, 2).height, 5e-4);
  EXPECT_GT(device->downloaded_bytes, 0U);
}

}  // namespace
}  // namespace spindrift
