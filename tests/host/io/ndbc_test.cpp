#include "host/io/ndbc.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <regex>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/io/files.h"
#include "host/io/input_cache.h"
#include "host/io/ndbc_table.h"
#include "host/io/text.h"
#include "host/scene/scene.h"
#include "host/sea/sea_state.h"
#include "host/sea/spectrum.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

SceneDescription buoy_scene(const std::string& file, const std::string& more = "") {
  return scene_with("open-sea",
                    {fmt::format("waves.local={{type='buoy',file='{}'{}}}", file, more), "sea.resolution=128"});
}

class BuoyFiles : public InFolder {
 protected:
  BuoyFiles() {
    write_file("b.data_spec", kDensity);
    for (const auto& [ending, value] :
         {std::pair{"swdir", "250.0"}, {"swdir2", "240.0"}, {"swr1", "0.80"}, {"swr2", "0.55"}}) {
      const std::string bands = fmt::format(" 999.0 (0.050) {0} (0.100) {0} (0.150) 999.00 (0.200) \n", value);
      write_file(fmt::format("b.{}", ending),
                 fmt::format("#YY  MM DD hh mm r1_1 (freq_1) >\n2020 06 08 03 50{0}2020 06 08 02 50{0}", bands));
    }
  }

  static std::string refusal_of(std::string_view text, const std::string& name = "b.data_spec") {
    write_file(name, text);
    return refusal([&] { buoy_scene(name.starts_with("b.sw") ? "b.data_spec" : name); });
  }

  static inline const std::string kDensity =
      "#YY  MM DD hh mm Sep_Freq  < spec_1 (freq_1) spec_2 (freq_2) ... >\n"
      "2020 06 08 03 50 0.225 0.000 (0.050) 3.000 (0.100) 2.000 (0.150) 0.000 (0.200) \n"
      "2020 06 08 02 50 9.999 0.000 (0.050) 1.000 (0.100) 0.250 (0.150) 0.000 (0.200) \n";
};

TEST_F(BuoyFiles, TakesTheNewestOrTheNearestRecordAndSaysWhich) {
  EXPECT_NEAR(sea_state(buoy_scene("b.data_spec")).total.significant_height, 2, 0.002);
  const SceneDescription early = buoy_scene("b.data_spec", ",at=2020-06-08T05:10:00+02:00");
  EXPECT_NEAR(sea_state(early).total.significant_height, 1, 0.002);
  EXPECT_THAT(early.diagnostics, ElementsAre(HasSubstr("2020-06-08 02:50 UTC")));
  EXPECT_NEAR(probed_height(buoy_scene("b.data_spec", ",height=3")), 3, 0.09);
  EXPECT_THAT(refusal([] { buoy_scene("b.data_spec", ",at=2020-06-09"); }),
              AllOf(HasSubstr("b.data_spec:2"), HasSubstr("outside the file")));
}

TEST_F(BuoyFiles, TheSpreadingHasTheMomentsMeasured) {
  const Spectrum spectrum = make_spectra(buoy_scene("b.data_spec"))[0];
  for (const auto& [order, expected] :
       {std::pair{0, std::polar(1.0, 0.0)}, {1, std::polar(0.8, radians(250))}, {2, std::polar(0.55, radians(480))}}) {
    std::complex<double> moment;
    for (int bearing = 0; bearing < 360; ++bearing)
      moment += std::polar(spectrum.spreading(0.7, radians(bearing)) * kTurn / 360, order * radians(bearing));
    EXPECT_NEAR(std::abs(moment - expected), 0, 1e-6) << order;
  }
}

TEST_F(BuoyFiles, MissingDirectionsFallBackWithOneWarning) {
  std::filesystem::remove("b.swr1");
  const SceneDescription scene = buoy_scene("b.data_spec", ",from=40");
  EXPECT_THAT(scene.diagnostics, ElementsAre(HasSubstr("record"), AllOf(HasSubstr("warning"), HasSubstr("b.swr1"))));
  EXPECT_NEAR(*sea_state(scene).total.mean_from, 40, 0.1);
}

TEST_F(BuoyFiles, A999NeverEntersASum) {
  write_file("old.txt",
             "YY MM DD hh .050 .100 .150 .200 .250\n98 01 01 00 .00 2.50 999.00 2.50 .00\n98 01 01 01 999.00 999.00 "
             "999.00 999.00 999.00\n");
  const SceneDescription scene = buoy_scene("old.txt");
  EXPECT_THAT(scene.diagnostics.front(), HasSubstr("1998-01-01 00:00"));
  EXPECT_NEAR(make_spectra(scene)[0].variance(0.01, kTurn * 0.25), 0.375, 0.001);
}

TEST_F(BuoyFiles, LineEndsAByteOrderMarkAndBlankLinesChangeNothing) {
  const double clean = sea_state(buoy_scene("b.data_spec")).total.significant_height;
  for (const char* line_end : {"\r\n", "\r", "\n\n \t\n"}) {
    write_file("b.data_spec", "\xEF\xBB\xBF" + std::regex_replace(kDensity, std::regex("\n"), line_end));
    EXPECT_EQ(sea_state(buoy_scene("b.data_spec")).total.significant_height, clean);
  }
}

TEST_F(BuoyFiles, ABadFileIsNamedWithItsLine) {
  EXPECT_THAT(refusal_of("#YY MM DD hh mm (freq_1)\n2020 06 08 03 50 1 (0.050) 1 (0.110)\n", "b.swr2"),
              HasSubstr("b.swr2:2: the frequencies don't match"));
  EXPECT_THAT(refusal_of(std::regex_replace(contents("b.swr1"), std::regex("2020"), "2021"), "b.swr1"),
              HasSubstr("b.data_spec:2: \"b.swr1\" doesn't match"));
  for (const int cut : {4, 10, 16, 70})
    EXPECT_THAT(refusal_of(kDensity.substr(0, kDensity.size() - cut)), HasSubstr("b.data_spec:3: the row is cut off"))
        << cut;
  EXPECT_THAT(refusal_of("#YY  MM DD hh mm WVHT  SwH\n", "b.spec"), HasSubstr("b.spec:1: this is NOAA's summary"));
  EXPECT_THAT(refusal_of(contents("b.swdir")), HasSubstr("b.data_spec:1: this file holds directions"));
  EXPECT_THAT(refusal_of("YYYY MM DD hh .05 .1\n2000 01 01 00 1 x\n"),
              HasSubstr("b.data_spec:2: \"x\" is not a number"));
  EXPECT_THAT(refusal_of("YYYY MM DD hh .05 .1\n2000 02 30 00 1 1\n"),
              HasSubstr("b.data_spec:2: the row does not start with a date"));
  EXPECT_THAT(refusal_of(""), HasSubstr("b.data_spec:1"));
  EXPECT_THAT(refusal_of("\x1F\x8B\x08", "cut.gz"), HasSubstr("cut.gz"));
  EXPECT_THAT(refusal([] { buoy_scene("absent.txt"); }), HasSubstr("absent.txt"));
}

class NoaaRecords : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("SPINDRIFT_TEST_DATA") == nullptr) GTEST_SKIP() << "SPINDRIFT_TEST_DATA is not set";
  }

  static std::string path_of(const char* name) {
    return fmt::format("{}/ndbc/{}", std::getenv("SPINDRIFT_TEST_DATA"), name);
  }

  static SceneDescription scene_at(const char* name, std::time_t time) {
    return buoy_scene(path_of(name), ",at=" + utc_text(time).substr(0, 16) + ":00Z");
  }
};

TEST_F(NoaaRecords, AllLoadAndNoSpreadingIsNegative) {
  int records = 0;
  for (const char* name : {"41010.data_spec", "41010w2019part.txt.gz", "44004w2000.txt"}) {
    for (const NdbcTable::Row& row : read_ndbc_table(path_of(name)).rows) {
      const Spectrum spectrum = make_spectra(scene_at(name, row.time)).at(0);
      for (int i = 0; i < 3600; ++i)
        ASSERT_GT(spectrum.spreading(0.1 + i * 1e-3, radians(i * 7)), 0) << name << ":" << row.line;
      ++records;
    }
  }
  EXPECT_EQ(records, 149 + 99 + 3);
}

TEST_F(NoaaRecords, AgreeWithNoaasOwnHeights) {
  std::ifstream summary(path_of("41010.spec"));
  double worst = 0;
  int records = 0;
  for (std::string line; std::getline(summary, line);) {
    std::tm time{};
    double height = 0;
    if (!(std::istringstream(line) >> std::get_time(&time, "%Y %m %d %H %M") >> height)) continue;
    worst = std::max(worst,
                     std::abs(sea_state(scene_at("41010.data_spec", timegm(&time))).total.significant_height - height));
    ++records;
  }
  fmt::print("largest difference: {:.3f} m\n", worst);
  EXPECT_EQ(records, 149);
  EXPECT_LT(worst, 0.15);
}

TEST_F(NoaaRecords, AreTheSeaThatIsProbed) {
  const auto ratio = [](const char* name, const char* at, double height) {
    return probed_height(buoy_scene(path_of(name), at)) / height;
  };
  EXPECT_NEAR(ratio("41010.data_spec", "", 1.119), 1, 0.05);
  EXPECT_NEAR(ratio("41010w2019part.txt.gz", ",at=2019-02-06T00:40:00Z", 1.902), 1, 0.05);
  EXPECT_NEAR(ratio("44004w2000.txt", ",at=2000-01-01", 1.289), 1, 0.05);
  EXPECT_NEAR(*sea_state(buoy_scene(path_of("41010.data_spec"))).total.peak_from, 196, 1);
}

TEST_F(BuoyFiles, AreToldApartAndFoundInEitherCase) {
  const auto historical = [](const char* values) {
    return fmt::format("YYYY MM DD hh .05 .10\n2000 01 01 00 {}\n", values);
  };
  for (const char* letter : {"D", "I", "J", "K"})
    EXPECT_THAT(refusal_of(historical("40 60"), fmt::format("41010{}2000.TXT", letter)), HasSubstr("holds directions"));
  write_file("41010W2000.TXT", historical("1.00 2.00"));
  EXPECT_NEAR(sea_state(buoy_scene("41010W2000.TXT")).total.mean_from.value(), 55, 6);
  for (const std::string ending : {"DATA_SPEC", "SWDIR", "SWDIR2", "SWR1", "SWR2"})
    std::filesystem::copy("b." + lower_case(ending), "B." + ending);
  EXPECT_NEAR(sea_state(buoy_scene("B.DATA_SPEC")).total.mean_from.value(), 250, 1);

  // A name that only looks like a direction file's is read as before, and one that hides it gets a warning.
  EXPECT_EQ(refusal_of(historical("1.00 2.00"), "STORMD2000.txt"), "accepted");
  write_file("renamed.txt", historical("40 60"));
  EXPECT_THAT(buoy_scene("renamed.txt").diagnostics, testing::Contains(HasSubstr("only whole numbers")));
}

TEST_F(BuoyFiles, TheSearchForTheNearestRecordAgreesWithAScan) {
  std::string text = "YYYY MM DD hh .05 .10\n";
  const std::vector<int> hours{9, 2, 20, 6, 14, 3};
  for (const int hour : hours) text += fmt::format("1970 01 01 {:02} 1.0 2.0\n", hour);
  write_file("a.txt", text + "1970 01 01 17 MM 2.0\n");
  InputCache files;
  for (std::time_t at = 3600; at <= 21 * 3600; at += 1800) {
    const int nearest =
        std::ranges::min(hours, {}, [&](int hour) { return std::pair(std::abs(hour * 3600 - at), hour); });
    EXPECT_EQ(read_buoy_record("a.txt", at, files).time, nearest * 3600) << at;
  }
}

}  // namespace
}  // namespace spindrift
