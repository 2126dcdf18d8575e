#include <gtest/gtest.h>

#include <vector>

#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/world/world.h"
#include "support/devices.h"
#include "support/linear_rows.h"
#include "support/scenes.h"
#include "support/spray_scenes.h"

namespace spindrift {
namespace {

ON_EVERY_DEVICE(SprayPurity);

TEST_P(SprayPurity, AFrameIsTheSameAloneAfterOthersAndInRegions) {
  for (const SprayKind kind : kSprayKinds) {
    const World world(spray_scene(kind, {"output={width=96,height=54}", "sea.resolution=32"}));
    PassRenderer fresh(world, open());
    Pass pass = bands_of(world.scene, 9, kEveryPass).front();
    const std::vector<float> alone = linear_rows(fresh, pass);
    PassRenderer used(world, open());
    draw(used, whole_frame(world.scene, 40));
    pass.region_size = {54, 54};
    EXPECT_TRUE(linear_rows(used, pass) == alone) << static_cast<int>(kind);
  }
}

}  // namespace
}  // namespace spindrift
