#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/scene/scene.h"
#include "kernels/device/cuda/cuda_device.h"
#include "kernels/film/view_mode.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class Render : public InFolder {
 protected:
  static Outcome render(const Words& words) { return run_small("render", "sunset", words); }
};

TEST_F(Render, WritesTheRenderersPixelsAsPngMarkedSrgb) {
  const Outcome outcome = render({"-f", "3", "--backend", "cpu"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.log, AllOf(HasSubstr("on cpu"), HasSubstr("1/1 frames")));
  EXPECT_THAT(outcome.out, HasSubstr("out/sunset.0003.png"));
  const SceneDescription scene = scene_with("sunset", {"output.width=64", "output.height=36", "sea.resolution=32"});
  EXPECT_TRUE(read_image("out/sunset.0003.png") == draw(scene, ViewMode::kBeauty, 3));
  EXPECT_THAT(contents("out/sunset.0003.png"), HasSubstr("sRGB"));
  render({"-f", "3", "--view", "normal", "-o", "normal.png"});
  EXPECT_THAT(contents("normal.png"), testing::Not(HasSubstr("sRGB")));
}

TEST_F(Render, NamesFilesByEveryKindOfPattern) {
  for (const char* output : {"a/b/sea.##.png", "c/%03d.png", "d", "e/"})
    EXPECT_EQ(render({"-f", "-1,7", "-o", output}).status, 0);
  EXPECT_THAT(files_in("."),
              ElementsAre("a/b/sea.-1.png", "a/b/sea.07.png", "c/-01.png", "c/007.png", "d/sunset.-001.png",
                          "d/sunset.0007.png", "e/sunset.-001.png", "e/sunset.0007.png"));
}

TEST_F(Render, AFrameIsTheSameBytesAloneInARunAndOnAnyNumberOfThreads) {
  const auto frame_five = [](const char* frames, const char* threads) {
    const TemporaryFolder folder(".");
    render({"-s", "700x300", "--set", "sea.resolution=128", "-f", frames, "--threads", threads, "-o", folder.path()});
    return contents(folder.path() / "sunset.0005.png");
  };
  const std::string alone = frame_five("5", "1");
  EXPECT_TRUE(frame_five("5", "2") == alone);
  EXPECT_TRUE(frame_five("1-8", "1") == alone);
  EXPECT_TRUE(frame_five("1-8", "2") == alone);
  EXPECT_TRUE(frame_five("9,2,5,1", "7") == alone);
}

TEST_F(Render, BadInputGetsOneMessageAndStatusTwoBeforeAnyWork) {
  write_file("file", "");
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--set", "wind.sped=3"}, "the nearest is speed"},
      {{"--set", "wind.speed=nan"}, "from 0 to 60"},
      {{"--set", "wind.speed"}, "KEY=VALUE"},
      {{"-s", "0x10"}, "from 1 to 16384"},
      {{"-s", "16385x10"}, "from 1 to 16384"},
      {{"-s", "big"}, "WxH"},
      {{"-f", "9-1"}, "runs backward"},
      {{"-f", "1-2", "-o", "one.png"}, "names one file, but there are 2 frames"},
      {{"-o", "sea.####.gif"}, "can't tell a format"},
      {{"-o", "file/sea.####.png"}, "can't make the folder"},
      {{"--threads", "0"}, "--threads"},
      {{"--view", "fancy"}, "--view must be one of"},
      {{"--backend", "metal"}, "--backend must be one of"},
      {{"--outptu", "x"}, "the nearest is --output"},
      {{"extra"}, "no use for \"extra\""}};
  for (const auto& [words, message] : cases) {
    const Outcome outcome = run(Words{"render", "sunset"} + words);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.log, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(outcome.log, '\n'), 1) << outcome.log;
  }
  EXPECT_THAT(run({"render", "missing.toml"}).log, HasSubstr("no scene file \"missing.toml\""));
  EXPECT_THAT(run({"rendre"}).log, HasSubstr("the nearest is render"));
  EXPECT_THAT(files_in("."), ElementsAre("file"));
}

// Lowers a limit of this process for as long as it lives.
class ProcessLimit {
 public:
  ProcessLimit(decltype(RLIMIT_AS) resource, rlim_t value) : resource_(resource) {
    getrlimit(resource, &before_);
    const rlimit lowered{value, before_.rlim_max};
    setrlimit(resource, &lowered);
  }
  ~ProcessLimit() { setrlimit(resource_, &before_); }

 private:
  decltype(RLIMIT_AS) resource_;
  rlimit before_{};
};

TEST_F(Render, AFullDiskLeavesOnlyWholeFramesAndSparesOldOnes) {
  render({"-f", "1"});
  const std::string old_frame = contents("out/sunset.0001.png");
  std::signal(SIGXFSZ, SIG_IGN);
  const ProcessLimit full(RLIMIT_FSIZE, 1000);
  const Outcome outcome = render({"-f", "1-4", "--set", "sea.seed=2"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.log, HasSubstr("can't write \"out/sunset.000"));
  EXPECT_THAT(files_in("out"), ElementsAre("sunset.0001.png"));
  EXPECT_TRUE(contents("out/sunset.0001.png") == old_frame);
}

TEST_F(Render, AJobThatCannotFitIsRefusedWithItsSize) {
  const ProcessLimit small(RLIMIT_AS, rlim_t{8} << 30);
  const Outcome outcome = render({"--backend", "cpu", "--set", "sea.resolution=8192"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.log, AllOf(HasSubstr("MB of memory"), HasSubstr("lower sea.resolution")));
}

TEST_F(Render, AnInterruptStopsTheJobAndLeavesWholeFrames) {
  const std::jthread user([] {
    while (!std::filesystem::exists("out/sunset.0002.png")) std::this_thread::yield();
    std::raise(SIGINT);
  });
  EXPECT_EQ(render({"-f", "1-100000"}).status, 128 + SIGINT);
  for (const std::string& name : files_in("out")) EXPECT_EQ(read_image("out/" + name).width, 64);
}

TEST_F(Render, QuietPrintsNothing) {
  const Outcome outcome = render({"-q", "-f", "1"});
  EXPECT_EQ(outcome.out + outcome.log, "");
  EXPECT_EQ(files_in("out").size(), 1U);
}

TEST_F(Render, CudaWithoutAGpuIsAnErrorAndAutoSaysWhy) {
  const GpuSurvey survey = survey_gpus();
  if (!survey.gpus.empty()) GTEST_SKIP() << "this machine has a GPU";
  for (const Outcome& outcome : {render({"--backend", "cuda"}), run({"compare", "open-sea"})}) {
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.log, HasSubstr(survey.problem));
  }
  EXPECT_THAT(files_in("."), IsEmpty());
  EXPECT_THAT(render({"-f", "1"}).log, HasSubstr(survey.problem));
  EXPECT_EQ(Json::parse(run({"devices", "--json"}).out)["cuda"]["reason"], survey.problem);
}

}  // namespace
}  // namespace spindrift
