#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "host/io/exr.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/png.h"
#include "spindrift/spindrift.h"
#include "support/command_line.h"
#include "support/programs.h"

namespace spindrift {
namespace {

class Inputs : public InFolder {
 protected:
  Inputs() {
    for (const char* name : {"mask.png", "paint.png", "f.3.png"}) write_png(name, Image(8, 4).view(), Encoding::kData);
    const std::vector<float> values(32, 1);
    write_exr("sky.exr", {8, 4}, {{"R", values.data(), 1}, {"G", values.data(), 1}, {"B", values.data(), 1}});
    write_file("hull.obj", "mtllib hull.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 1\nusemtl m\nf 1/1 2/1 3/1\n");
    write_file("hull.mtl", "newmtl m\nmap_Kd paint.png\n");
  }

  static void expect_spared(const std::string& input, const Words& job) {
    const std::string before = contents(input);
    const Outcome outcome = run(job);
    EXPECT_EQ(outcome.status, 2) << input;
    EXPECT_THAT(outcome.log, HasSubstr("would replace the input")) << input;
    EXPECT_TRUE(contents(input) == before) << input;
  }

  const Words render_{"render", "classic", "-s", "16x8", "-f", "1"};
};

TEST_F(Inputs, AreSparedByEverySpellingAndLink) {
  std::filesystem::create_symlink("mask.png", "soft.png");
  std::filesystem::create_hard_link("mask.png", "hard.png");
  std::filesystem::create_directory_symlink(".", "here");
  for (const std::string& output : Words{"mask.png", "./mask.png", "new/../mask.png", "here/here/mask.png", "soft.png",
                                         "hard.png", std::filesystem::absolute("mask.png")}) {
    for (const char* input : {"sea.mask.file=mask.png", "sea.mask.file=soft.png"})
      expect_spared("mask.png", render_ + Words{"--set", input, "-o", output});
  }
}

TEST_F(Inputs, OfEveryKindAreSparedByEveryCommand) {
  const Words sky{"--set", "sky={type='hdri',file='sky.exr'}"};
  const Words hull{"--set", "objects.a.mesh=hull.obj"};
  expect_spared("sky.exr", render_ + sky + Words{"-o", "sky.exr"});
  expect_spared("paint.png", render_ + hull + Words{"-o", "paint.png"});
  expect_spared("hull.obj", Words{"bake", "classic", "-f", "1", "--mesh", "9,2", "-o", "hull.obj"} + hull);
  expect_spared("f.3.png", render_ + Words{"--set", "sea.mask.file=f.3.png", "-f", "1-4", "-o", "f.#.png"});
  EXPECT_FALSE(std::filesystem::exists("f.1.png"));

  write_file("rows.json", "sea.mask.file\nmask.png\nf.3.png\npaint.png\n");
  expect_spared("f.3.png", render_ + Words{"--vary", "rows.json", "-f", "1-3", "-o", "f.#.png"});
  expect_spared("rows.json", render_ + Words{"--vary", "rows.json", "--labels", "rows.json"});
  write_file("base.svg", "sea.resolution = 32");
  write_file("a.json", "extends = 'base.svg'");
  expect_spared("base.svg", {"info", "a.json", "--plot", "base.svg"});
  expect_spared("a.json", {"bake", "a.json", "-f", "1", "-o", "."});

  std::filesystem::copy("mask.png", "classic.0002.png");
  expect_spared("classic.0002.png",
                {"bench", "classic", "-s", "16x8", "--set", "sea.mask.file=classic.0002.png", "-o", "."});
  std::filesystem::copy("mask.png", "mask.difference.png");
  expect_spared("mask.difference.png", {"compare", "mask.png", "mask.difference.png", "-o", "."});
  expect_spared("mask.difference.png", {"compare", ".", ".", "-o", "."});
}

TEST_F(Inputs, AreSparedByTheLibrary) {
  Renderer renderer(
      Scene::load("classic", {{"output.width", "16"}, {"output.height", "8"}, {"sea.mask.file", "mask.png"}}),
      {.backend = BackendChoice::kCpu});
  EXPECT_THAT(refusal([&] { renderer.render(1).save("./mask.png"); }), HasSubstr("would replace the input"));
}

}  // namespace
}  // namespace spindrift
