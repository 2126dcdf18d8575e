#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "support/command_line.h"
#include "support/programs.h"

namespace spindrift {
namespace {

class SeveralOutputs : public InFolder {
 protected:
  static Outcome render(const Words& words) {
    return run_small("render", "buoy", Words{"-f", "1-2", "--backend=cpu"} + words);
  }
};

TEST_F(SeveralOutputs, AreEachWhatTheyWouldBeAlone) {
  for (const Words& keys :
       {Words{"--set", "render={transparent=true,samples=2}"}, Words{"--set", "render.bloom=0.1"}}) {
    const Outcome all = render(keys + Words{"-o", "all/", "-o", "all/#.exr", "-o", "all/a.mov", "--aov", "id"});
    ASSERT_EQ(all.status, 0) << all.log;
    EXPECT_THAT(all.out, HasSubstr("all/buoy.####.png and all/#.exr and all/a.mov"));
    render(keys + Words{"-o", "each/"});
    render(keys + Words{"-o", "each/#.exr", "--aov", "id"});
    render(keys + Words{"-o", "each/a.mov"});

    ASSERT_EQ(files_in("all"), files_in("each"));
    for (const std::string& name : files_in("each"))
      EXPECT_TRUE(contents("all/" + name) == contents("each/" + name)) << name;
  }
}

TEST_F(SeveralOutputs, ComeInBandsToo) {
  const Words large{"-s", "8200x530", "-f", "1", "--backend=cpu", "--set", "render.triangle_size=64"};
  ASSERT_EQ(run_small("render", "classic", large + Words{"-o", "a.exr", "-o", "a.png"}).status, 0);
  run_small("render", "classic", large + Words{"-o", "b.png"});
  EXPECT_TRUE(contents("a.png") == contents("b.png"));
}

TEST_F(SeveralOutputs, ResumeWhereAnyIsMissing) {
  const Words both{"-o", "out/", "-o", "out/#.exr", "--aov", "id"};
  render({"-o", "out/"});
  EXPECT_THAT(render(both + Words{"--skip-existing"}).log, HasSubstr("Found 0 of 2"));
  std::filesystem::remove("out/buoy.0002.png");
  EXPECT_EQ(render(both + Words{"--check"}).out, "Missing 1 of 2 frames: 2\n");
}

TEST_F(SeveralOutputs, NeverShareAFile) {
  EXPECT_THAT(render({"-o", "a/#.png", "-o", "./a/%d.png"}).log, HasSubstr("would write the same files"));
  EXPECT_THAT(render({"-o", "a.mp4", "-o", "./a.mp4"}).log, HasSubstr("would write the same files"));
  EXPECT_THAT(render({"-o", "a/", "-o", "a.mp4", "--shard", "0/2"}).log, HasSubstr("a video is written whole"));
  EXPECT_THAT(files_in("."), IsEmpty());
  EXPECT_EQ(render({"-o", "a/", "-o", "a/"}).status, 0);
}

}  // namespace
}  // namespace spindrift
