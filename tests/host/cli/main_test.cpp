#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "host/io/exr.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/png.h"
#include "kernels/device/cpu/instruction_set.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

using Files = std::map<std::string, std::string>;

// The real program, with one of its calls made to fail. See support/fault_injector.cpp.
class Faults : public InFolder {
 protected:
  static Words tiny(const char* command, const Words& words) {
    return Words{SPINDRIFT_PROGRAM,   command,     "classic", "-f",        "1",  "--set",
                 "sea.resolution=32", "--threads", "1",       "--backend", "cpu"} +
           words;
  }

  static Outcome run_in_shell(const std::string& prelude, const Words& job) {
    std::filesystem::remove_all("out");
    std::filesystem::create_directory("out");
    const int status = wait_status(start_program(Words{"sh", "-c", prelude + R"( exec "$@" 2>stderr)", "sh"} + job));
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents("stdout"), contents("stderr")};
  }

  static Outcome run_with_fault(const std::string& fault, const Words& job) {
    return run_in_shell("", Words{"env", "LD_PRELOAD=" SPINDRIFT_FAULT_INJECTOR, "FAULT=" + fault} + job);
  }

  static Files written() {
    Files files;
    for (const std::string& name : files_in("out")) files[name] = contents("out/" + name);
    return files;
  }

  // A job may get by without the memory that it was refused, but then it must write all that it would have.
  static void expect_error_and_whole_files(const Outcome& outcome, const Files& clean, const char* cause) {
    const Files files = written();
    for (const auto& [name, bytes] : files) EXPECT_TRUE(clean.contains(name) && clean.at(name) == bytes) << name;
    if (outcome.status == 0) {
      EXPECT_EQ(files.size(), clean.size());
      return;
    }
    EXPECT_THAT(outcome.status, testing::AnyOf(1, 2));
    EXPECT_THAT(outcome.log, AllOf(HasSubstr(cause), Not(HasSubstr("damaged"))));
  }

  // Fails call after call, until the job makes no more. Returns how many of those runs ended in an error.
  static int fail_in_turn(const char* kind, int least_bytes, const std::function<int()>& step, const Words& job) {
    EXPECT_EQ(run_in_shell("", job).status, 0);
    const Files clean = written();
    const bool is_disk = std::string(kind) == "file";
    int errors = 0;
    for (int call = 1; !HasFailure(); call += step()) {
      const std::string fault = fmt::format("{} {} {}", kind, call, least_bytes);
      SCOPED_TRACE(fault);
      const Outcome outcome = run_with_fault(fault, job);
      if (outcome.log.find("fault injected") == std::string::npos) break;
      EXPECT_TRUE(outcome.status != 0 || !is_disk);
      expect_error_and_whole_files(outcome, clean, is_disk ? "No space left on device" : "spindrift: out of memory");
      errors += outcome.status != 0 ? 1 : 0;
    }
    return errors;
  }
};

struct OutputKind {
  const char* name;
  const char* command;
  Words words;
  int longest_file_step = 1;    // among its calls on files. OpenEXR writes a header a few bytes at a time.
  int longest_small_step = 40;  // among its small allocations

  friend std::ostream& operator<<(std::ostream& out, const OutputKind& kind) { return out << kind.name; }
};

class FailedWrite : public Faults, public testing::WithParamInterface<OutputKind> {
 protected:
  Words job_ = tiny(GetParam().command, GetParam().words);
  Dice dice_{1};
};

TEST_P(FailedWrite, OnAFullDiskIsAnErrorAndLeavesNoPartialFile) {
  EXPECT_GE(fail_in_turn(
                "file", 0, [&] { return dice_.whole(1, GetParam().longest_file_step); }, job_),
            4);
  // And for real, which also reaches ffmpeg. The limit is in blocks of 512 bytes, and holds for the log too.
  run_in_shell("", job_);
  const Files clean = written();
  std::size_t largest = 0;
  for (const auto& [name, bytes] : clean) largest = std::max(largest, bytes.size());
  const int blocks = static_cast<int>(largest - 1) / 512;
  ASSERT_GE(blocks, 2);
  for (const int limit : {dice_.whole(2, blocks), blocks}) {
    const Outcome outcome = run_in_shell(fmt::format("ulimit -f {};", limit), job_);
    EXPECT_EQ(outcome.status, 1) << limit;
    expect_error_and_whole_files(outcome, clean, "File too large");
  }
}

TEST_P(FailedWrite, ForWantOfMemoryIsCalledThatAndLeavesNoPartialFile) {
  const int errors = fail_in_turn(
      "write", 8192, [] { return 1; }, job_);
  EXPECT_GE(errors + fail_in_turn(
                         "write", 0, [&] { return dice_.whole(1, GetParam().longest_small_step); }, job_),
            8);
}

INSTANTIATE_TEST_SUITE_P(Outputs, FailedWrite,
                         testing::Values(OutputKind{"PngAndJson",
                                                    "render",
                                                    {"-s", "32x18", "--set", "objects.a.mesh=box", "--metadata",
                                                     "out/m.json", "--labels", "out/l.json"}},
                                         OutputKind{"Exr", "render", {"-s", "32x18", "-o", "out/a.exr"}, 12},
                                         OutputKind{"Video", "render", {"-s", "64x36", "-o", "out/a.mp4"}},
                                         OutputKind{"Obj", "bake", {"--mesh", "9,4", "-o", "out/a.obj"}, 6, 2},
                                         OutputKind{"Gltf", "bake", {"--mesh", "9,30", "-o", "out/a.gltf"}},
                                         OutputKind{"Glb", "bake", {"--mesh", "9,30", "-o", "out/a.glb"}},
                                         OutputKind{"Maps",
                                                    "bake",
                                                    {"--set", "waves.a={}", "--set", "sea.tiles=[50]", "--set",
                                                     "foam.amount=0", "--maps", "normal"},
                                                    12},
                                         OutputKind{"Plot", "info", {"--plot", "out/a.svg"}}),
                         testing::PrintToStringParamName());

TEST_F(Faults, AHeatMapOrABenchmarkThatCannotBeWrittenIsAnError) {
  write_png("a.png", Image(200, 200).view(), Encoding::kSrgb);
  const Words compare{SPINDRIFT_PROGRAM, "compare", "a.png", "a.png", "-o", "out", "--threads", "1"};
  EXPECT_GE(fail_in_turn(
                "file", 0, [] { return 1; }, compare),
            4);
  EXPECT_GE(fail_in_turn(
                "any", 8192, [] { return 1; }, compare),
            4);
  EXPECT_GE(fail_in_turn(
                "file", 0, [] { return 1; }, tiny("bench", {"-s", "32x18", "-o", "out"})),
            4);
}

TEST_F(Faults, ASoundFileThatThereIsNoMemoryForIsNeverCalledDamaged) {
  Image noise(128, 64);
  Dice dice(1);
  for (std::uint8_t& level : noise.pixels) level = dice.whole(0, 255);
  write_png("a.png", noise.view(), Encoding::kSrgb);
  const std::vector<float> values(noise.pixels.begin(), noise.pixels.end());
  write_exr("a.exr", {512, 16}, {{"Y", values.data(), 1}});
  write_exr("sky.exr", {128, 64}, {{"R", values.data(), 3}, {"G", values.data(), 3}, {"B", values.data(), 3}});
  write_file("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 128\n" + std::string(32768, '\201'));
  run({"bake", "classic", "-f", "1", "--mesh", "9,30", "-o", "a.gltf"});
  write_file("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 1\nusemtl m\nf 1/1 2/1 3/1\n");
  write_file("a.mtl", "newmtl m\nmap_Kd a.png\n");
  write_file("a.txt", "YYYY MM DD hh .05 .10 .15\n2000 01 01 00 .00 3.00 2.00\n");
  // Each job fails after its file is read, on a later one that is missing, so that only the reading is tried.
  for (const char* key : {"sea.mask.file=a.png", "seabed.file=a.exr", "sky={type='hdri',file='sky.exr'}",
                          "sky={type='hdri',file='a.hdr'}", "objects.a.mesh=a.gltf", "objects.a.mesh=a.obj",
                          "waves.a={type='buoy',file='a.txt'}"}) {
    const Words job = tiny("info", {"--set", key, "--set", "waves.z={type='buoy',file='missing'}"});
    int reports = 0;
    for (int call = 1;; ++call) {
      const Outcome outcome = run_with_fault(fmt::format("any {} 16384", call), job);
      if (outcome.log.find("fault injected") == std::string::npos) break;
      EXPECT_THAT(outcome.log, testing::AnyOf(HasSubstr("out of memory"), HasSubstr("can't read \"missing\""))) << key;
      reports += outcome.log.find("out of memory while reading") != std::string::npos ? 1 : 0;
    }
    EXPECT_GE(reports, 1) << key;
  }
}

TEST_F(Faults, EachCommandThatRunsOutOfMemoryGivesItsOwnRemedy) {
  EXPECT_THAT(run_with_fault("any 1 1000000", tiny("probe", {"--grid", "0,0,9,300"})).log,
              HasSubstr("out of memory; ask for fewer points"));
  EXPECT_THAT(run_with_fault("any 1 1000000", tiny("bake", {"--mesh", "9,300"})).log,
              HasSubstr("out of memory; lower the N of --mesh"));
  for (const Words& job : {tiny("probe", {"--grid", "0,0,9,2048"}), tiny("bake", {"--mesh", "9,2048"})}) {
    const Outcome outcome = run_in_shell("ulimit -v 900000;", job);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.log, HasSubstr("this job needs"));
  }
}

TEST_F(Faults, TheEnvironmentCanChooseOnlyAnInstructionSetThatTheProcessorHas) {
  const Words job = tiny("bench", {"--size", "16x16"});
  const std::string narrowest = usable_instruction_sets().back()->name;
  EXPECT_THAT(run_in_shell("export SPINDRIFT_INSTRUCTION_SET=" + narrowest + ";", job).out, HasSubstr(narrowest));
  const Outcome refused = run_in_shell("export SPINDRIFT_INSTRUCTION_SET=MMX;", job);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.log, HasSubstr("SPINDRIFT_INSTRUCTION_SET must be one"));
}

TEST_F(Faults, ALoneFileIsSyncedBeforeItGetsItsName) {
  const Words job = tiny("info", {"--plot", "out/a.svg"});
  EXPECT_EQ(fail_in_turn(
                "file", 0, [] { return 1; }, job),
            6);  // a trial, open, write, flush, sync and rename
}

}  // namespace
}  // namespace spindrift
