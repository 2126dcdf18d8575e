#include <fmt/format.h>
#include <gtest/gtest.h>

#include <vector>

#include "host/io/files.h"
#include "host/io/json.h"
#include "kernels/math/functions.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/objects.h"
#include "support/programs.h"

namespace spindrift {
namespace {

TEST_F(Objects, PassesLabelsAndMetadataAgreeWithGeometry) {
  write_file("s.toml", R"(
    wind.speed = 0
    waves.local.height = 0
    output = { width = 400, height = 300, fps = 1 }
    camera = { position = [0, 3, 0], pitch = 0, fov = 90 }
    objects.behind = { mesh = "sphere", position = [0, 0, 30] }
    [objects."é \"x\""]
    mesh = "box"
    category = "crate"
    scale = [4, 4, 0.002]
    heading = 0
    wake = false
    floats = false
    position = [{ time = 0, value = [5, 0, -20] }, { time = 1, value = [6, 0, -20] }])");
  ASSERT_EQ(run({"render", "s.toml", "-f", "1", "-o", "a.exr", "--aov", "id,normal,motion", "--labels", "l.json",
                 "--metadata", "m.json"})
                .status,
            0);
  const ExrFile file("a.exr");
  const auto at = [&](const char* channel) { return file.channels.at(channel)[170 * 400 + 250]; };
  EXPECT_EQ(at("id.Y"), 4);
  EXPECT_NEAR(at("Z"), 20, 0.01);
  EXPECT_NEAR(at("normal.Z"), 1, 0.01);
  EXPECT_NEAR(at("motion.X"), 10, 0.05);
  const Json labels = Json::parse(contents("l.json"));
  ASSERT_EQ(labels["annotations"].size(), 1U);
  EXPECT_EQ(labels["annotations"][0]["bbox"], Json({230, 160, 40, 20}));
  EXPECT_EQ(labels["annotations"][0]["area"], 800);
  EXPECT_EQ(labels["categories"][labels["annotations"][0]["category_id"].get<int>() - 1]["name"], "crate");
  EXPECT_EQ(Json::parse(contents("m.json"))["objects"][1]["name"], "é \"x\"");
  ASSERT_EQ(
      run({"render", "s.toml", "-f", "1", "-o", "a.png", "--labels", "k.json", "--set", "render.samples=4"}).status, 0);
  const Json sampled = Json::parse(contents("k.json"));
  for (const char* field : {"id", "category_id", "bbox", "area", "segmentation"})
    EXPECT_EQ(sampled["annotations"][0][field], labels["annotations"][0][field]);
  EXPECT_EQ(run({"render", "s.toml", "-f", "1", "--labels", "k.json", "--metadata", "./k.json"}).status, 2);
}

TEST_F(Objects, TwoHundredEachGetALabel) {
  Words job{"-f",       "1",
            "-s",       "400x200",
            "-o",       "a.png",
            "--labels", "l.json",
            "--set",    "waves.local.height=0.1",
            "--set",    "camera={position=[0,50,0],pitch=-90,projection='orthographic',extent=42}"};
  for (int i = 0; i < 200; ++i)
    job = job + Words{"--set", fmt::format("objects.o{}={{mesh='sphere',position=[{},0,{}]}}", i, i % 20 * 2 - 19,
                                           i / 20 * 2 - 9)};
  ASSERT_EQ(run_small("render", "open-sea", job).status, 0);
  const Json found = Json::parse(contents("l.json"))["annotations"];
  EXPECT_EQ(found.size(), 200U);
  for (const Json& one : found) EXPECT_NEAR(one["area"].get<double>(), kPi * square(200 / 42.0), 8);
}

// OpenCV has the centre of pixel (0, 0) at (0, 0), so the manual says to take 0.5 from cx and cy.
TEST_F(Objects, TheIntrinsicsPutAPixelsCentreHalfAPixelIn) {
  run_small("render", "classic", {"-f", "1", "-o", "a.exr", "--aov", "position", "--metadata", "m.json"});
  const Json camera = Json::parse(contents("m.json"))["camera"];
  const ExrFile file("a.exr");
  const auto in_view = [&](int axis) {
    const std::vector<double> row = camera["world_to_camera"][axis];
    return row[0] * file.at("position.X", 9, 30) + row[1] * file.at("position.Y", 9, 30) +
           row[2] * file.at("position.Z", 9, 30) + row[3];
  };
  const std::vector<std::vector<double>> k = camera["intrinsics"];
  EXPECT_NEAR(k[0][0] * in_view(0) / in_view(2) + k[0][2] - 0.5, 9, 0.01);
  EXPECT_NEAR(k[1][1] * in_view(1) / in_view(2) + k[1][2] - 0.5, 30, 0.01);
}

}  // namespace
}  // namespace spindrift
