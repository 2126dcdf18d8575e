#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/io/json.h"
#include "support/command_line.h"
#include "support/programs.h"

namespace spindrift {
namespace {

class DataSet : public InFolder {
 protected:
  static Outcome vary(const std::string& text, const Words& words = {}) {
    write_file("rows.csv", text);
    return run_small("render", "sunset", Words{"--vary", "rows.csv"} + words);
  }
};

TEST_F(DataSet, EachRowIsTheFrameThatSetWouldGiveAndItsMetadataSaysSo) {
  ASSERT_EQ(
      vary("waves.local.height,camera.position,sky.visibility,output.width\n1.5,\"[0, 9, 0]\",,\n3,,900,80\n,,,\n",
           {"--metadata", "out/m.##.json"})
          .status,
      0);
  EXPECT_THAT(files_in("out"), ElementsAre("m.01.json", "m.02.json", "sunset.0001.png", "sunset.0002.png"));
  run_small("render", "sunset",
            {"-f", "1", "-o", "1.png", "--set", "waves.local.height=1.5", "--set", "camera.position=[0,9,0]"});
  run_small("render", "sunset",
            {"-f", "2", "-o", "2.png", "--set", "waves.local.height=3", "--set", "sky.visibility=900", "-s", "80x36"});
  EXPECT_TRUE(contents("1.png") == contents("out/sunset.0001.png"));
  EXPECT_TRUE(contents("2.png") == contents("out/sunset.0002.png"));
  const Json first = Json::parse(contents("out/m.01.json"));
  EXPECT_EQ(first["file"], "sunset.0001.png");
  EXPECT_EQ(first["camera"]["position"], Json({0, 9, 0}));
  EXPECT_EQ(first["varied"]["camera.position"], "[0, 9, 0]");
  const Json info = Json::parse(run_small("info", "sunset", {"--set", "waves.local.height=3", "--json"}).out);
  EXPECT_EQ(Json::parse(contents("out/m.02.json"))["sea"], info["sea"]);
}

TEST_F(DataSet, ATableAsASpreadsheetSavesItGivesTheSameFrames) {
  std::filesystem::create_directory("é");
  write_file("é/é.chan", "1 0 5 0 -10 0 0");
  vary("sea.repeat,camera.file\ntrue,é/é.chan\n", {"-o", "clean.png"});
  write_file("é/ROWS.CSV", "\xEF\xBB\xBF\"sea.repeat\", camera.file ,\r\nTRUE,\"é.chan\",\r\n,,\r\n\r\n");
  EXPECT_EQ(run_small("render", "sunset", {"--vary", "é/ROWS.CSV", "-o", "saved.PNG", "-s", "64X36"}).status, 0);
  EXPECT_TRUE(contents("clean.png") == contents("saved.PNG"));
}

TEST_F(DataSet, ABadTableIsNamedWithItsLineBeforeAnyFrame) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"wind.speed\n5\n\n99\n", "rows.csv:4: wind.speed must be a number from 0 to 60"},
      {"wind.sped\n5\n", "the nearest is speed"},
      {"wind.speed;wind.from\n5,5;3\n", "semicolons"},
      {"wind.speed\n\"5,5\"\n", "not the text \"5,5\""},
      {"wind.speed,wind.from\n5,1\n5\n", "rows.csv:3: the row has 1 cells"},
      {"wind.speed,wind.speed\n5,1\n", "two columns"},
      {"wind.speed\n\"5\nsea.seed=2\"\n", "rows.csv:2: a quoted cell is not closed"},
      {"sky.file\n\xE9.hdr\n", "rows.csv:2: the text is not UTF-8"},
      {"\xFF\xFEw\0i\0"s, "UTF-16"},
      {"5,3\n6,4\n", "must hold scene keys"},
      {"output.path\na.png\n", "can't be a column"},
      {"wind.speed\n", "a row for each frame"}};
  for (const auto& [text, message] : cases) {
    const Outcome outcome = vary(text);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.log, HasSubstr(message));
  }
  EXPECT_THAT(vary("wind.speed\n5\n", {"-f", "2"}).log, HasSubstr("frame 2 has no row"));
  EXPECT_THAT(files_in("."), ElementsAre("rows.csv"));
}

TEST_F(DataSet, RowsCanBeAddedToAFinishedSetButNotChanged) {
  vary("sea.seed\n1\n2\n");
  EXPECT_THAT(vary("sea.seed\n1\n2\n3\n", {"--skip-existing"}).out, HasSubstr("Wrote 1 frame to out/sunset.0003.png"));
  EXPECT_THAT(vary("sea.seed\n1\n7\n3\n", {"--skip-existing"}).log, HasSubstr("0002.png\" is of a different scene"));
}

}  // namespace
}  // namespace spindrift
