#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/partial_file.h"
#include "host/io/png.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

class Resume : public InFolder {
 protected:
  static Outcome render(const Words& words) { return run_small("render", "classic", words); }

  static void expect_same_files(const fs::path& a, const fs::path& b) {
    ASSERT_EQ(files_in(a), files_in(b));
    for (const std::string& name : files_in(a)) EXPECT_TRUE(contents(a / name) == contents(b / name)) << name;
  }
};

TEST_F(Resume, FiftyKillsEndInTheBytesOfOneCleanRun) {
  const Words job{SPINDRIFT_PROGRAM, "render",          "classic",   "-q", "-s", "160x90", "-f",
                  "1-700",           "--skip-existing", "--threads", "2"};
  const Words killed = job + Words{"-o", "killed/f.####.exr", "--metadata", "killed/f.####.json"};
  fs::create_directory("killed");
  Dice dice(1);
  int partial_files = 0;
  for (int kills = 0; kills < 50; ++kills) {
    const auto pictures = [] {
      return std::ranges::count_if(files_in("killed"), [](auto& name) { return name.ends_with(".exr"); });
    };
    const auto before = pictures();
    const pid_t id = start_program(killed);
    while (kills % 5 != 0 && pictures() == before && before < 700) std::this_thread::yield();
    usleep(dice.whole(0, 10'000));
    kill(id, SIGKILL);
    wait_status(id);
    for (const std::string& name : files_in("killed")) partial_files += name.ends_with(".part") ? 1 : 0;
  }
  EXPECT_GT(partial_files, 0);
  output_of(killed);
  output_of(job + Words{"-o", "clean/f.####.exr", "--metadata", "clean/f.####.json"});
  expect_same_files("killed", "clean");
}

TEST_F(Resume, FourShardsAtOnceGiveTheBytesOfOneRun) {
  const Words job{SPINDRIFT_PROGRAM, "render", "classic", "-q", "-s", "64x36", "-f", "-3-90x2", "--skip-existing"};
  std::array<pid_t, 4> shards{};
  for (int i = 0; i < 4; ++i) shards[i] = start_program(job + Words{"-o", "shared", "--shard", fmt::format("{}/4", i)});
  for (const pid_t id : shards) EXPECT_EQ(wait_status(id), 0);
  output_of(job + Words{"-o", "clean"});
  expect_same_files("shared", "clean");

  render({"-f", "10-20x2", "--shard", "1/4", "-o", "one"});
  EXPECT_THAT(files_in("one"), ElementsAre("classic.0012.png", "classic.0020.png"));
  EXPECT_EQ(render({"-f", "1", "--shard", "3/4"}).status, 0);
  for (const char* shard : {"4/4", "1", "-1/2", "0/0", "a/b"}) EXPECT_EQ(render({"--shard", shard}).status, 2) << shard;
}

TEST_F(Resume, MakesOnlyWhatIsMissingOrCutShortAndClearsOnlyItsOwnPartialFiles) {
  for (const std::string format : {"png", "exr"}) {
    const auto path = [&](int frame) { return fmt::format("{0}/{1}.{0}", format, frame); };
    const Words job{"-f", "1-6", "-o", fmt::format("{0}/#.{0}", format)};
    render(job);
    fs::copy(format, "clean");
    fs::remove(path(2));
    fs::resize_file(path(3), fs::file_size(path(3)) - 5);
    fs::resize_file(path(5), 0);
    const std::string others = fmt::format("{0}/.7.{0}.0123abcd.part", format);
    write_file(fmt::format("{0}/.2.{0}.0123abcd.part", format), "half");
    write_file(others, "half");

    const Outcome check = render(job + Words{"--check"});
    EXPECT_EQ(check.status, 1);
    EXPECT_EQ(check.out, "Missing 3 of 6 frames: 2-3,5\n");
    EXPECT_THAT(render(job + Words{"--skip-existing"}).out, HasSubstr("Wrote 3 frames"));
    EXPECT_TRUE(fs::remove(others));
    expect_same_files(format, "clean");
    EXPECT_EQ(render(job + Words{"--check"}).status, 0);
    fs::remove_all("clean");
  }
}

TEST_F(Resume, RefusesFramesOfAnotherSceneButNotOfTheSameOneWrittenOtherwise) {
  Image mask(2, 2);
  write_png("mask.png", mask.view(), Encoding::kData);
  const Words job{"--set", "sea.mask.file=mask.png", "--skip-existing"};
  render(job + Words{"-f", "1"});
  for (const Words& change :
       std::vector<Words>{{"--set", "sea.seed=9"}, {"-s", "64x38"}, {"--view", "id"}, {"--set", "output.fps=25"}}) {
    const Outcome outcome = render(job + change + Words{"-f", "2"});
    EXPECT_EQ(outcome.status, 2) << change[1];
    EXPECT_THAT(outcome.log, HasSubstr("\"out/classic.0001.png\" is of a different scene"));
  }
  fs::copy("mask.png", "moved.png");
  EXPECT_EQ(render(job + Words{"-f", "1-2", "--threads", "1", "--set", "sea.mask.file=moved.png", "--set",
                               "render.samples=1.0"})
                .status,
            0);
  mask.pixels[0] = 255;
  write_png("mask.png", mask.view(), Encoding::kData);
  EXPECT_EQ(render(job + Words{"-f", "3"}).status, 2);

  write_png("mine.png", mask.view(), Encoding::kSrgb);
  EXPECT_THAT(render({"-f", "1", "-o", "mine.png", "--skip-existing"}).log, HasSubstr("has no stamp"));
  EXPECT_TRUE(read_image("mine.png") == mask);
  write_png("old.png", mask.view(), Encoding::kSrgb, "Spindrift 0.0.1 scene 0000000000000000 frame 1;");
  EXPECT_THAT(render({"-f", "1", "-o", "old.png", "--skip-existing"}).log, HasSubstr("made by Spindrift 0.0.1"));
}

TEST_F(Resume, AnInterruptEndsEvenALongFrameAndPrintsACommandThatAShellReadsBack) {
  const std::jthread user([] {
    while (!fs::exists("it's $HOME/classic.0001.png")) std::this_thread::yield();
    std::raise(SIGTERM);
  });
  write_file("rows.csv", "render.samples\n1\n4096\n");
  const Outcome outcome = render({"--vary", "rows.csv", "-o", "it's $HOME/", "--threads", "1"});
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(files_in("it's $HOME"), ElementsAre("classic.0001.png"));
  const std::string command = outcome.log.substr(outcome.log.find("To go on:\n") + 10);
  EXPECT_THAT(output_of({"sh", "-c", "printf '[%s]' " + command}),
              HasSubstr("[render][--skip-existing][classic][-s][64x36][--set][sea.resolution=32][--vary][rows.csv][-o]["
                        "it's $HOME/]"));
}

TEST_F(Resume, ABakeIsShardedAndTakenUpAgain) {
  for (const std::string format : {"obj", "gltf", "glb"}) {
    const Words job{"bake",   "open-sea", "--set",  "sea.resolution=32", "-f", "1-3",
                    "--mesh", "10,4",     "--maps", "normal,foam"};
    const Words parts = job + Words{"-o", fmt::format("{0}/b.#.{0}", format), "--skip-existing"};
    run(parts + Words{"--shard", "1/2"});
    EXPECT_EQ(run(parts + Words{"--check"}).out, "Missing 2 of 3 frames: 1,3\n");
    EXPECT_THAT(run(parts).log, HasSubstr("Baking 2 frames"));
    run(job + Words{"-o", fmt::format("clean-{0}/b.#.{0}", format)});
    expect_same_files(format, "clean-" + format);
    EXPECT_EQ(run(parts + Words{"--mesh", "10,5"}).status, 2);
  }
}

TEST_F(Resume, AMeshThatLostItsEndIsMadeAgain) {
  for (const std::string name : {"a.obj", "a.gltf", "a.glb"}) {
    const Words job{"bake", "classic", "-f", "1", "--mesh", "9,20", "-o", name};
    run(job);
    const std::string whole = contents(name);
    EXPECT_EQ(run(job + Words{"--check"}).status, 0);
    // The last is at the end of one of an OBJ file's lines.
    for (const std::size_t size : {whole.size() - 1, whole.size() / 2, whole.rfind('\n', whole.size() - 9) + 1}) {
      write_file(name, whole.substr(0, size));
      EXPECT_EQ(run(job + Words{"--check"}).status, 1) << name << size;
    }
    run(job + Words{"--skip-existing"});
    EXPECT_TRUE(contents(name) == whole);
  }
}

TEST_F(Resume, NeverTakesLabelsForMetadataNorLetsThemShareAFile) {
  render({"-f", "1", "--labels", "l/", "--metadata", "m/"});
  EXPECT_THAT(render({"-f", "1", "--metadata", "l/", "--skip-existing"}).log, HasSubstr("does not hold metadata"));
  EXPECT_THAT(render({"-f", "1", "--labels", "m/", "--check"}).log, HasSubstr("does not hold labels"));
  EXPECT_THAT(render({"-f", "1-10", "--labels", "#.json", "--metadata", "l/../##.json"}).log,
              HasSubstr("the same files"));
  EXPECT_THAT(render({"-f", "1,11", "--labels", "1#.json", "--metadata", "#.json"}).log, HasSubstr("the same files"));
}

TEST_F(Resume, SparesThePartialFilesOfAJobThatIsAlive) {
  for (const Words& job : {Words{"-o", "a.png", "--skip-existing"}, Words{"-o", "a.mp4"}}) {
    PartialFile live(job[1]);
    live.append("first");
    write_file(fmt::format(".{}.0123abcd.part", job[1]), "abandoned");
    EXPECT_EQ(render(job + Words{"-f", "1"}).status, 0);
    live.commit();
    EXPECT_EQ(contents(job[1]), "first");
  }
  EXPECT_THAT(files_in("."), ElementsAre("a.mp4", "a.png"));
}

}  // namespace
}  // namespace spindrift
