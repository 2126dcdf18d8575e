#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

#include "host/io/exr.h"
#include "host/io/json.h"
#include "support/command_line.h"

namespace spindrift {
namespace {

class ExrComparison : public InFolder {
 protected:
  static void write(const std::string& name, std::vector<float> red, float id = 300) {
    const std::vector<float> ids(red.size(), id);
    const std::vector<float> depths(red.size(), INFINITY);
    write_exr(name, {10, 10}, {{"R", red.data(), 1}, {"Z", depths.data(), 1}, {"id.Y", ids.data(), 1}});
  }

  static Json compared(const std::string& a, const std::string& b) {
    const Outcome outcome = run({"compare", a, b, "--json"});
    EXPECT_EQ(outcome.log, "");
    return Json::parse(outcome.out);
  }
};

TEST_F(ExrComparison, ScoresTheWorstChannelByItsRelativeErrorInAnyUnits) {
  for (const float unit : {1e-4f, 1e4f}) {
    std::vector<float> red(100, unit);
    write("a.exr", red);
    EXPECT_EQ(compared("a.exr", "a.exr")["psnr"], 100);
    red[7] = 3 * unit;  // 255 (3 - 1) / (3 + 1) levels, in one pixel of 100
    write("b.exr", red);
    const Json report = compared("a.exr", "b.exr");
    EXPECT_NEAR(report["psnr"], 20 * std::log10(20.0), 1e-3);
    EXPECT_EQ(report["frames"][0]["worst_channel"], "R");
    EXPECT_EQ(report["frames"][0]["share_within_2_levels"], 0.99);
    EXPECT_EQ(report["pass"], false);
  }
  write("b.exr", std::vector<float>(100, 1e4f), 301);
  EXPECT_EQ(compared("a.exr", "b.exr")["psnr"], 0);
  write("b.exr", std::vector<float>(100, NAN));
  EXPECT_EQ(compared("a.exr", "b.exr")["psnr"], 0);
}

TEST_F(ExrComparison, PairsFoldersAndNamesWhatCannotBeCompared) {
  for (const char* folder : {"a/#.exr", "b/#.exr", "a/#.png", "b/#.png", "c/#.png"})
    run_small("render", "classic", {"-f", "1-2", "-o", folder});
  EXPECT_THAT(run({"compare", "a", "b", "-o", "maps"}).out, HasSubstr("4 of 4"));
  EXPECT_EQ(files_in("maps").size(), 4U);
  EXPECT_EQ(run({"compare", "a", "c"}).status, 0);
  EXPECT_EQ(run({"compare", "a/1.exr", "a/2.exr"}).status, 4);
  EXPECT_THAT(run({"compare", "a/1.exr", "a/1.png"}).log, HasSubstr("only one is an EXR file"));
  run_small("render", "classic", {"-f", "1", "-o", "b/1.exr", "--aov", "id"});
  std::filesystem::resize_file("b/2.exr", 2000);
  EXPECT_THAT(run({"compare", "a", "b"}).out,
              AllOf(HasSubstr("has A, B, G, R, Z, id.Y"), HasSubstr("can't read \"b/2.exr\"")));
}

}  // namespace
}  // namespace spindrift
