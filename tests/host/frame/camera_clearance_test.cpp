#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "host/io/files.h"
#include "support/command_line.h"
#include "support/programs.h"

namespace spindrift {
namespace {

class BuriedCamera : public InFolder {
 protected:
  static Outcome render(const Words& keys, const Words& words) {
    write_file("a.toml", fmt::format("seabed.beach.slope = 0.1\n{}\n", fmt::join(keys, "\n")));
    return run_small("render", "a.toml", Words{"-s", "16x8"} + words);
  }

  static void expect_refusal(const Words& keys, const Words& words, const std::string& frame) {
    const Outcome outcome = render(keys, words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.log, HasSubstr(frame + " the camera is inside the ground"));
    EXPECT_FALSE(std::filesystem::exists("out") && !files_in("out").empty());
  }
};

// The sea is to the north, toward -z.
TEST_F(BuriedCamera, IsRefusedBeforeTheFirstFrameHoweverItGotThere) {
  write_file("rows.csv",
             "camera.position,seabed.beach.shore\n\"[0,1,-50]\",\n\"[0,1,-50]\",\"[0,-90]\"\n\"[0,9,0]\",\n");
  expect_refusal({}, {"--vary", "rows.csv"}, "rows.csv:3: in frame 2");
  write_file("a.chan", "1 0 1 -50 0 0 0\n2 0 1 -50 0 0 0\n3 0 1 50 0 0 0\n");
  expect_refusal({"camera.file = 'a.chan'"}, {"-f", "1-3"}, "in frame 3");
  for (const char* floats : {"true", "false"}) {
    const Words keys{"camera = { follow = 'a', position = [0, 1, 60] }", fmt::format("objects.a.floats = {}", floats),
                     "objects.a.position = [{ frame = 1, value = [0, 0, -200] }, { frame = 2, value = [0, 0, -10] }]"};
    expect_refusal(keys, {"-f", "1-2"}, "in frame 2");
    expect_refusal(keys, {"--vary", "rows.csv", "-f", "1-2", "--set", "objects.a.position=[0,0,0]"}, "in frame 2");
  }
}

TEST_F(BuriedCamera, ThatRidesTheWavesIsJudgedByWhereTheyCarryIt) {
  // The water is at sin(2 pi t / 4) or its opposite, so one of frames 2 and 4 is in a trough 1 m deep.
  write_file("a.toml", R"(
    seabed.depth = 9
    output.fps = 1
    waves.a = { type = "gerstner", amplitude = 1, wavelength = 80, period = 4, steepness = 0 }
    camera = { follow = "surface", position = [0, -8.5, 0] })");
  const auto status = [](const char* frames) {
    return run_small("render", "a.toml", {"-s", "16x8", "-f", frames}).status;
  };
  EXPECT_EQ(status("1-4"), 2);
  EXPECT_FALSE(std::filesystem::exists("out/a.0001.png"));
  EXPECT_EQ(status("1,3"), 0);
  EXPECT_EQ(status("2") + status("4"), 2);
  EXPECT_EQ(run({"probe", "a.toml", "-f", "1-4"}).status, 0);
}

}  // namespace
}  // namespace spindrift
