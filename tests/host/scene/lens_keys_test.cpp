#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "host/io/json.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "kernels/film/lens.h"
#include "spindrift/spindrift.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

using Calibrations = InFolder;

TEST_F(Calibrations, IntrinsicsAreOpenCvsAndScaleWithTheSize) {
  const Words words{"--set",      "camera.intrinsics=[[600,0,330],[0,600,170],[0,0,1]]",
                    "--set",      "output={width=640,height=360}",
                    "-f",         "1",
                    "-o",         "a.png",
                    "--metadata", "a.json"};
  ASSERT_EQ(run_small("render", "open-sea", words).status, 0);
  const Json camera = Json::parse(contents("a.json"))["camera"];
  EXPECT_NEAR(camera["opencv_intrinsics"][0][0], 60, 1e-9);
  EXPECT_NEAR(camera["opencv_intrinsics"][0][2], 32.55, 1e-9);
  EXPECT_NEAR(camera["intrinsics"][1][2], 17.05, 1e-9);

  // Only a lens that needs it is resampled.
  const auto type_of = [](const std::string& key) {
    const SceneDescription scene = scene_with("open-sea", {key});
    return optics_of(scene.camera, scene.output, {}).type;
  };
  EXPECT_EQ(type_of("camera={intrinsics=[900,900,940,500],distortion=[0,0,0,0]}"), LensType::kPinhole);
  EXPECT_EQ(type_of("camera.intrinsics=[900,901,940,500]"), LensType::kDistorted);
  EXPECT_EQ(type_of("camera.distortion=[[0,0,0,0,0.1]]"), LensType::kDistorted);
}

TEST_F(Calibrations, AMistakeIsNamed) {
  const std::vector<std::pair<std::string, std::string>> errors{
      {"camera.intrinsics=[900,900,940]", "4 or 9 numbers"},
      {"camera.intrinsics=[0.9,0.9,0.5,0.5]", "an fx of 0.9"},
      {"camera.intrinsics=[900,-900,940,500]", "fy must be"},
      {"camera.intrinsics=[900,900,9400,500]", "size that was calibrated"},
      {"camera.intrinsics=[900,3,940,0,900,500,0,0,1]", "no skew"},
      {"camera={intrinsics=[900,900,940,500],fov=40}", "contradicts"},
      {"camera.distortion=[0,0,0,0,0,0,0,0]", "4 or 5 numbers"},
      {"camera.distortion=[-0.3,0.1,0.2,0,0]", "the order is"},
      {"camera={projection='fisheye',f_stop=2}", "only for"},
      {"camera={projection='fisheye',fov=361}", "to 360"}};
  for (const auto& bad : errors)
    EXPECT_THAT(refusal([&] { scene_with("open-sea", {bad.first}); }), HasSubstr(bad.second));
  EXPECT_THAT(refusal([] {
                scene_with("open-sea", {"output.width=16000", "render.overscan=0.1"});
              }),
              HasSubstr("19200x"));

  const auto warnings = [](const std::string& key) {
    return fmt::format("{}", fmt::join(scene_with("open-sea", {key}).diagnostics, "\n"));
  };
  EXPECT_THAT(warnings("camera.intrinsics=[600,600,320,240]"), HasSubstr("size that was calibrated"));
  EXPECT_THAT(warnings("camera={fov=100,distortion=[-0.4,0,0,0]}"), HasSubstr("left black"));
  EXPECT_EQ(warnings("camera={fov=50,distortion=[-0.4,0,0,0]}"), "");
  EXPECT_THAT(warnings("camera.projection=equirectangular"), AllOf(HasSubstr("twice as wide"), HasSubstr("tilts")));
  const Overrides level{{"camera.projection", "equirectangular"}, {"camera.pitch", "0"}};
  EXPECT_THAT(Scene::from_toml("camera.roll = 10", level).messages().back(), HasSubstr("set camera.roll = 0"));
}

}  // namespace
}  // namespace spindrift
