#include "host/scene/variations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/png.h"
#include "host/scene/scene.h"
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
      {"sky.visibility\n\"1,200\"\n", "may be a decimal or count thousands"},
      {"wind.speed;sky.visibility\n5,5;1.200\n", "rows.csv:2: sky.visibility is \"1.200\", which may be"},
      {",wind.speed\n0.5,3\n", "save with index=False"},
      {"sep=x\nwind.speed\n3\n", "sep= must name"},
      {"wind.speed,wind.from\n5,1\n5\n", "rows.csv:3: the row has 1 cells"},
      {"wind.speed,wind.speed\n5,1\n", "two columns"},
      {"wind.speed\n\"5\nsea.seed=2\"\n", "rows.csv:2: a quoted cell is not closed"},
      {"sky.file\n\xE9.hdr\n", "rows.csv:2: the text is not UTF-8"},
      {"\xFF\xFEw\0i"s, "UTF-16 text is damaged"},
      {"PK\3\4\0"s, "save a workbook as CSV"},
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

TEST_F(DataSet, TablesAsExcelAndPandasSaveThemGiveTheCleanResult) {
  const auto files_from = [](const std::string& table) {
    std::filesystem::remove_all("out");
    const Outcome outcome = vary(table, {"-s", "16x8", "--labels", "out/#.json"});
    return outcome.status != 0 ? outcome.log : contents("out/sunset.0002.png") + contents("out/2.json");
  };
  const auto table = [](const char* start, const char* separator, const Words& indices, const Words& cells) {
    const Words keys{"wind.speed", "sun.elevation", "sea.repeat", "objects.a.category", "camera.position"};
    return fmt::format("{}{}{}\n{}{}\n{}{}\n", start, indices[0], fmt::join(keys, separator), indices[1],
                       fmt::join(Words{"3", "", "", "", ""}, separator), indices[2], fmt::join(cells, separator));
  };
  const Words none(3);
  const Words clean{"6.5", "0.5", "true", "'007'", "\"[0, 4.5, 0]\""};
  const Words european{"6,5", ",5", "TRUE", "007", "[0, 4.5, 0]"};
  const std::string expected = files_from(table("", ",", none, clean));
  ASSERT_THAT(expected, HasSubstr("\"007\""));

  std::string utf16 = "\xFF\xFE";
  for (const char letter : table("", "\t", none, european)) utf16 += {letter, '\0'};
  std::string mac = table("", ",", none, clean);
  std::ranges::replace(mac, '\n', '\r');
  for (const std::string& saved :
       {table("", ";", none, european), table("", "\t", none, european),
        table("\xEF\xBB\xBFsep=;\r\n", ";", none, european),
        table("\"sep=,\"\n", ",", none, {"\"6,5\"", "5E-01", "1", "007", "\"(0, 4.5, 0)\""}),
        table("", ",", {",", "0,", "1,"}, {"6.5", ".5", "True", "007", "[0.  4.5 0. ]"}),
        table("", "\t", {"\tUnnamed: 0\t", "0\t7\t", "1\t3\t"}, {"+06.50", "0.5", "1.0", "007", "[0,4.5,0]"}), utf16,
        mac})
    EXPECT_TRUE(files_from(saved) == expected) << saved;
  // With one column, a comma can't be a separator.
  EXPECT_TRUE(files_from("wind.speed\r\r\n3\r\r\n6,5\r\r\n") == files_from("wind.speed\n3\n6.5\n"));
  EXPECT_TRUE(files_from("wind.speed;sea.seed\n3;\n1,250;\n") == files_from("wind.speed\n3\n1.25\n"));
}

TEST_F(DataSet, RowNIsFrameNAtItsOwnTimeEvenIfItIsEmpty) {
  for (const char* empty : {"", "\"\"", " \r"}) {
    std::filesystem::remove_all("out");
    ASSERT_EQ(vary(fmt::format("sun.elevation\n{0}\n5\n{0}\n60\n\n", empty), {"--metadata", "out/#.json"}).status, 0);
    EXPECT_EQ(files_in("out").size(), 8U);
    EXPECT_EQ(Json::parse(contents("out/3.json"))["varied"], Json::object());
    const Json last = Json::parse(contents("out/4.json"));
    EXPECT_EQ(last["sun"]["elevation"], 60);
    EXPECT_DOUBLE_EQ(last["time"], 3.0 / 30);
  }
  EXPECT_THAT(vary("sun.elevation,sea.seed\n5,1\n\n60,2\n").log, HasSubstr("rows.csv:3: a blank line is not a row"));
}

TEST_F(DataSet, ARowAddsAnObjectByNamingItAndDropsOneWithUnset) {
  ASSERT_EQ(vary("objects.b.mesh,unset\nbox,\n,\n,['objects.a']\n",
                 {"--set", "objects.a.mesh=sphere", "--metadata", "#.json"})
                .status,
            0);
  for (const int frame : {1, 2, 3})
    EXPECT_EQ(Json::parse(contents(fmt::format("{}.json", frame)))["objects"].size(), 3U - frame);
}

TEST_F(DataSet, AMeshPastItsLimitInALateRowIsRefusedBeforeAnyFrame) {
  const Outcome outcome = vary("render.triangle_size,camera.fov,output.width,output.height\n,,,\n0.5,20,8000,4000\n");
  EXPECT_THAT(outcome.log, HasSubstr("rows.csv:3: the sea needs more than the limit"));
  EXPECT_THAT(files_in("."), ElementsAre("rows.csv"));
}

// What makes checking linear: no row reads, copies or hashes a file again.
TEST_F(DataSet, RowsShareAllThatTheirFilesHold) {
  std::string scene =
      "camera.file = 'a.chan'\nsea.mask.file = 'a.png'\nseabed = { file = 'a.png', range = [-9, -2] }\n"
      "sun.azimuth = [{ time = 0, value = 0 }, { time = 1, value = 9 }]\n";
  std::filesystem::create_directory("in");
  for (int i = 0; i < 40; ++i) {
    write_file(fmt::format("in/{}.obj", i), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    scene += fmt::format("objects.o{0}.mesh = '{0}.obj'\n", i);
  }
  write_file("in/a.toml", scene);
  write_file("in/a.chan", "1 0 5 0 0 0 0\n2 0 6 0 0 0 0\n");
  write_png("in/a.png", Image(4, 4).view(), Encoding::kData);
  write_file("rows.csv", "sea.seed\n1\n2\n");
  const Variations table("in/a.toml", {}, "rows.csv");
  const SceneDescription first = table.scene_of(1);
  std::filesystem::remove_all("in");
  const SceneDescription second = table.scene_of(2);
  EXPECT_EQ(&first.camera.position.axes[0].keys(), &second.camera.position.axes[0].keys());
  EXPECT_EQ(&first.sun.azimuth.keys(), &second.sun.azimuth.keys());
  EXPECT_EQ(first.sea.mask.value().levels, second.sea.mask.value().levels);
  EXPECT_EQ(std::get<HeightMap>(first.seabed.value().shape).metres,
            std::get<HeightMap>(second.seabed.value().shape).metres);
}

}  // namespace
}  // namespace spindrift
