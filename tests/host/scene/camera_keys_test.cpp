#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/io/json.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/plates.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// The files are from Blender 3.4's exporter, and the pixels and depths from its world_to_camera_view.
TEST_F(Plates, ACameraFromBlenderPutsAKnownPointOnBlendersPixel) {
  write_file("XYZ.chan",
             "\xEF\xBB\xBF"
             "1\t3.000000\t9.000001\t20.000000\t-20.899831\t19.797180\t-8.506134\t37.849288\r\n"
             "3\t-6.000000\t14.000001\t13.999999\t-40.537569\t-24.417528\t13.199042\t26.991466\r\n\r\n");
  write_file("ZXY.chan",
             "1\t3.000000\t9.000001\t20.000000\t-17.818919\t22.589153\t-8.405957\t37.849288\n"
             "3\t-6.000000\t14.000001\t13.999999\t-34.127921\t-33.283006\t14.546503\t26.991466");
  const std::map<int, Vec3d> blender{{1, {240.3057, 94.8905, 24.5813}}, {3, {93.8117, 89.1784, 23.4906}}};
  for (const std::string order : {"XYZ", "ZXY"}) {
    render({"camera.file=" + order + ".chan", "camera.rotation_order=" + order, "waves.local.height=0"},
           {"-f", "1,3", "-o", "a.#.exr", "--metadata", "a.#.json"});
    for (const auto& [frame, pixel] : blender) {
      const Vec3d miss = seen_at(Json::parse(contents(fmt::format("a.{}.json", frame))), {1, 0, -4}) - pixel;
      EXPECT_LT(dot(miss, miss), square(0.01)) << order << frame;
      EXPECT_NEAR(ExrFile(fmt::format("a.{}.exr", frame)).at("Z", static_cast<int>(pixel.x), static_cast<int>(pixel.y)),
                  pixel.z, 0.1);
    }
  }
}

TEST_F(Plates, ABadCameraFileIsNamedWithItsLine) {
  const std::string good = "1 0 5 0 0 0 0 30\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "holds no frames"},
      {good + "2 0 5 0 0", "a.chan:2: a row is"},
      {good + "2 0 5 0 0 0 0", "a.chan:2: the row has not as many"},
      {good + good, "a.chan:2: frames must ascend"},

      {"1 0 5 nan 0 0 0", "\"nan\" is not a number"},
      {"1 0 5,5 0 0 0 0", "\"5,5\" is not a number"}};
  for (const auto& [text, message] : cases) {
    write_file("a.chan", text);
    EXPECT_THAT(refusal([] { scene_with("open-sea", {"camera.file=a.chan"}); }), HasSubstr(message));
  }
  write_file("a.chan", good);
  EXPECT_EQ(scene_with("open-sea", {"camera={file='a.chan',fov=20}"}).camera.lens_size.at({}), 20);
  write_file("a.toml", "camera.file = 'a.chan'");
  EXPECT_EQ(scene_with("a.toml", {"camera.fov=20"}).camera.lens_size.at({}), 20);
}

TEST_F(Plates, ALaterCameraFileDropsAnInheritedFollowButNotItsOwn) {
  write_file("a.chan", "1 3 7 90 0 0 0\n");
  const auto eye = [](const Words& words) {
    run_small("render", "boat", Words{"-f", "40", "--set", "camera.file=a.chan", "--metadata", "m.json"} + words);
    return Json::parse(contents("m.json"))["camera"]["position"];
  };
  EXPECT_EQ(eye({}), Json({3, 7, 90}));
  const Json followed = eye({"--set", "camera.follow=launch"});
  EXPECT_DOUBLE_EQ(followed[0], 3 + Json::parse(contents("m.json"))["objects"][0]["position"][0].get<double>());
}

TEST_F(Plates, AFocalLengthOnItsSensorSetsTheIntrinsicsInPlaceOfAnyFieldOfView) {
  run_small(
      "render", "open-sea",
      Words{"-s", "48x27", "--set", "camera={focal_length=[{frame=1,value=30},{frame=2,value=60}],sensor_width=24}",
            "-f", "2", "--metadata", "m.json"});
  EXPECT_DOUBLE_EQ(Json::parse(contents("m.json"))["camera"]["intrinsics"][0][0], 120);
}

TEST(LensKeys, MistakesAreNamed) {
  const auto message = [](const std::string& keys) {
    return refusal([&] { scene_with("buoy", {"camera={" + keys + "}"}); });
  };
  EXPECT_THAT(message("focal_length=50,fov=30"), HasSubstr("camera.focal_length contradicts camera.fov"));
  EXPECT_THAT(message("focal_length=2000,sensor_width=4"), HasSubstr("sees 0.115 degrees"));
  EXPECT_THAT(message("f_stop=2,focus='bouy'"), HasSubstr("must be a distance or the name of an object"));
  EXPECT_THAT(message("f_stop=2,focus=0"), HasSubstr("the name of an object, or a number from 0.05"));
  EXPECT_THAT(message("projection='orthographic',f_stop=2"), HasSubstr("only for \"perspective\""));
  EXPECT_THAT(scene_with("buoy", {"camera.focus=9"}).diagnostics,
              testing::Contains(HasSubstr("without camera.f_stop")));
}

}  // namespace
}  // namespace spindrift
