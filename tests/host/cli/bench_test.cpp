#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "host/io/files.h"
#include "host/io/json.h"
#include "support/command_line.h"

namespace spindrift {
namespace {

using Bench = InFolder;

TEST_F(Bench, ReportsWhatItRenderedAndWrote) {
  const Json report = Json::parse(
      run_small("bench", "open-sea", {"--json", "--backend", "cpu", "--threads", "2", "-f", "1", "-o", "kept"}).out);
  EXPECT_EQ(report.at("backend"), "cpu");
  EXPECT_EQ(report.at("width"), 64);
  EXPECT_EQ(report.at("height"), 36);
  EXPECT_EQ(report.at("threads"), 2);
  EXPECT_EQ(report.at("bytes_per_frame"), std::filesystem::file_size("kept/open-sea.0001.png"));
  EXPECT_DOUBLE_EQ(report.at("pixels_per_second").get<double>(), 64 * 36 * 1000 / report.at("render_ms").get<double>());
  for (const char* name : {"triangles", "frames_per_second", "peak_memory_bytes"})
    EXPECT_GT(report.at(name), 0) << name;
  for (const char* name : {"waves", "vertices", "raster", "shade", "encode"})
    EXPECT_GT(report.at("stages").at(name), 0) << name;
}

TEST_F(Bench, SweepsSizesAndPlotsNamesAsText) {
  write_file("<a&b>.toml", "");
  const Json report = Json::parse(
      run_small("bench", "<a&b>.toml",
                {"--json", "-f", "1", "--sizes", "32x18, 48x27", "--resolutions", "64,128", "--plot", "plot.svg"})
          .out);
  EXPECT_EQ(report.at("size_sweep").at(1).at("width"), 48);
  EXPECT_EQ(report.at("resolution_sweep").at(1).at("resolution"), 128);
  EXPECT_EQ(report.at("resolution_sweep").at(1).at("cascades"), 1);
  EXPECT_THAT(contents("plot.svg"),
              AllOf(HasSubstr("&#60;a&#38;b&#62; on"), HasSubstr("By FFT size"), testing::Not(HasSubstr("nan"))));
  EXPECT_THAT(files_in("."), ElementsAre("<a&b>.toml", "plot.svg"));
}

TEST_F(Bench, RefusesABadSweepOrPlotBeforeItMeasures) {
  for (const Words& words :
       {Words{"--resolutions", "64,100"}, Words{"--sizes", "720p,huge"}, Words{"--plot", "plot.png"}}) {
    const Outcome outcome = run_small("bench", "open-sea", words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.log, testing::StartsWith("spindrift: " + words[0]));
  }
}

}  // namespace
}  // namespace spindrift
