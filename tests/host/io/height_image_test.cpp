#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "host/coast/terrain.h"
#include "host/frame/camera_clearance.h"
#include "host/io/image.h"
#include "host/io/png.h"
#include "host/scene/scene.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"
#include "support/shores.h"

namespace spindrift {
namespace {

TEST_F(Shore, AnAwkwardMapGivesFiniteLightOrAMessage) {
  const auto diagnostics = [](const Keys& keys) {
    const SceneDescription scene = small_scene(
        "open-sea", Keys{"camera.position=[0,90,300]", "sea.resolution=32", "waves.local.type=gerstner"} + keys);
    for (const float value : Light(scene).planes) EXPECT_TRUE(std::isfinite(value));
    return fmt::format("{}", fmt::join(scene.diagnostics, "\n"));
  };
  write_heights(16, [](double x, double z) { return z > 0.3 ? NAN : x > 0.4 ? -32768.0f : x > 0 ? 80.0f : -30.0f; });
  EXPECT_THAT(diagnostics({"seabed.file=bed.exr"}), HasSubstr("lacks 74 of its heights"));
  const Terrain cliff(*scene_with("open-sea", {"seabed.file=bed.exr"}).seabed, 200);
  EXPECT_EQ(cliff.height({370, 370}), 80);
  for (int x = 370; x < 800; ++x) ASSERT_NEAR(cliff.height({x + 1.0, 0}), cliff.height({1.0 * x, 0}), 2);
  EXPECT_EQ(cliff.height({800, 0}), -200);
  EXPECT_THAT(
      refusal([] {
        CameraClearance().require(small_scene("open-sea", {"seabed.file=bed.exr", "camera.position=[100,6,0]"}));
      }),
      HasSubstr("inside the ground, which is at y = 80.00"));

  write_png("bed.png", Image(1, 1).view(), Encoding::kData);
  EXPECT_THAT(diagnostics({"seabed={file='bed.png',range=[2,9]}"}), AllOf(HasSubstr("steps"), HasSubstr("all land")));
  write_heights(2, [](double, double) { return NAN; });
  const std::vector<std::pair<std::string, std::string>> cases{{"seabed.file=bed.png", "needs seabed.range"},
                                                               {"seabed.file=bed.exr", "all of its values are missing"},
                                                               {"seabed.file=none.exr", "none.exr"},
                                                               {"seabed={depth=3,beach={}}", "contradicts"},
                                                               {"seabed.growth=1", "needs one of"}};
  for (const auto& bad : cases)
    EXPECT_THAT(refusal([&] { scene_with("open-sea", {bad.first}); }), HasSubstr(bad.second));
  EXPECT_EQ(scene_with("beach", {"seabed.depth=7"}).sea.depth, 7);
}

}  // namespace
}  // namespace spindrift
