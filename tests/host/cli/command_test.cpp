#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/scene/presets.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

using Options = InFolder;

TEST_F(Options, ThatWouldBeDroppedStillRunWithAWarningThatSaysWhatToDo) {
  write_file("a.chan", "1001 0 5 0 0 0 0\n1048 0 6 0 0 0 0\n");
  write_file("rows.csv", "sea.seed\n1\n2\n");
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--labels", "a.json", "--labels", "b.json"}, "only the last, \"b.json\", counts"},
      {{"--threads", "1", "--threads", "2"}, "--threads is given more than once"},
      {{"-o", "-"}, "names a folder called \"-\""},
      {{"--metadata", "-"}, "can't go to standard output"},
      {{"--set", "wind.speed=3", "--set", "wind.speed=4"}, "--set wind.speed=3 is dropped"},
      {{"--set", "output.frames=7"}, "because --frames also sets output.frames"},
      {{"--set", "output.path=a.png", "-o", "b.png"}, "output.path has no effect"},
      {{"--set", "output.codec=vp9"}, "end the output in .mp4"},
      {{"--set", "output.colorspace=acescg"}, "end the output in .exr"},
      {{"--set", "render.shutter=0.5"}, "set render.samples"},
      {{"--set", "camera.rotation_order=ZXY"}, "without camera.file"},
      {{"--set", "seabed={depth=9,range=[-9,0]}"}, "without seabed.file"},
      {{"--set", "objects.a={floats=false,draft=1}"}, "does not float"},
      {{"--set", "camera.file=a.chan"}, "give --frames 1001-1048"},
      {{"--set", "camera.file=a.chan", "--vary", "rows.csv"}, "give --frames 1001-1048"},
      {{"--set", "sun.azimuth=[{frame=1001,value=0},{frame=1048,value=9}]"}, "keyed from frame 1001 to 1048"},
      {{"--vary", "rows.csv", "--aov", "motion"}, "not to the next row"}};
  for (const auto& [words, message] : cases) {
    const Outcome outcome = run_small("render", "classic", Words{"-f", "1"} + words);
    EXPECT_EQ(outcome.status, 0) << message;
    EXPECT_THAT(outcome.log, AllOf(HasSubstr("warning: "), HasSubstr(message)));
  }
}

TEST_F(Options, ThatAllCountGetNoWarning) {
  write_file("a.chan", "2 0 5 0 0 0 0\n9 0 6 0 0 0 0\n");
  write_file("rows.csv", "sea.seed\n1\n2\n");
  for (const Words& words : std::vector<Words>{{"-f", "1", "-f", "1", "--aov", "id", "--aov", "motion"},
                                               {"-f", "1", "-o", "./-", "--set", "render={shutter=0.5,samples=2}"},
                                               {"-f", "1", "-o", "a.exr", "--set", "output.colorspace=acescg"},
                                               {"--vary", "rows.csv", "--set", "camera.file=a.chan"}})
    EXPECT_THAT(run_small("render", "classic", words).log, Not(HasSubstr("warning")));
  for (const Preset& preset : presets()) EXPECT_THAT(scene_with(std::string(preset.name)).diagnostics, IsEmpty());
}

TEST_F(Options, AFlagThatIsFalseIsOff) {
  EXPECT_EQ(run_small("render", "classic", {"-f", "1", "--check=false"}).status, 0);
  EXPECT_THAT(files_in("."), ElementsAre("out/classic.0001.png"));
}

}  // namespace
}  // namespace spindrift
