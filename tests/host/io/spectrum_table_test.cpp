#include "host/io/spectrum_table.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "host/io/files.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class SpectrumTables : public InFolder {
 protected:
  static SpectrumTable read(const std::string& text) {
    write_file("a.csv", text);
    return read_spectrum_table("a.csv");
  }
};

TEST_F(SpectrumTables, AreTheSameHoweverTheyWereSaved) {
  const SpectrumTable expected{{0.1, 0.2}, {0, 270}, {0.5, 1, 0.25, 0}};
  for (const char* text :
       {"frequency,from,density\n0.1,0,0.5\n0.1,270,1\n0.2,0,0.25\n0.2,270,0\n",
        "0.2,-90,0\n0.1,360,0.5\n0.1,0,0.5\n0.1,-90,1\n0.2,0,0.25",
        "\uFEFFFrom (deg);Frequency [Hz];Density\r\n0;0,1;0,5\r\n270;0,1;1\r\n0;0,2;0,25\r\n270;0,2;0\r\n;;\r\n",
        ",freq,dir,time,efth\n0,0.1,0,now,0.5\n1,0.1,270,now,1\n2,0.2,0,now,0.25\n3,0.2,270,now,0\n",
        "# dir,freq,efth\n0,0.1,0.5\n270,0.1,1\n360,0.1,0.50000001\n0,0.2,0.25\n270,0.2,0\n360,0.2,0.25\n",
        "# NumPy's\n1e-1 0 5e-1\n1e-1 270 1\n2e-1 0 2.5e-1\n2e-1 270 0\n"})
    EXPECT_TRUE(read(text) == expected) << text;
}

TEST_F(SpectrumTables, AMistakeIsNamed) {
  const std::string three = "0.1,0,1\n0.1,90,1\n0.2,0,1\n";
  std::string radians;
  for (int i = 0; i < 24; ++i)
    radians += std::to_string(0.1 + 0.1 * (i % 2)) + "," + std::to_string(0.25 * (i - i % 2)) + ",1\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "this has 0"},
      {three, "0.2 Hz from 90 degrees has no density"},
      {three + "0.2,90", "a.csv:4: a row is"},
      {three + "0.2,90,nan", "\"nan\" is not a number"},
      {three + "0.2,90,-1", "a.csv:4: a density"},
      {three + "0.2,0,2", "has two densities"},
      {"period,from,density\n" + three, "\"frequency\""},
      {"frequency (rad/s),from,density\n" + three, "in radians"},
      {three + "0,0,1", "no wave has"},
      {radians, "look like radians"}};
  for (const auto& bad : cases) EXPECT_THAT(refusal([&] { read(bad.first); }), HasSubstr(bad.second));
  const auto refusal_of = [](const std::string& keys) {
    return refusal([&] { scene_with("open-sea", {"waves.a={type='table'" + keys + "}"}); });
  };
  EXPECT_THAT(refusal_of(""), HasSubstr("needs waves.a.file"));
  EXPECT_THAT(refusal_of(",spectrum=[[0.1,0]]"), HasSubstr("rows of three"));
  EXPECT_THAT(refusal_of(",spectrum=[[0.1,0,99],[0.1,180,99],[0.2,0,99],[0.2,180,99]]"),
              HasSubstr("past the limit of 50"));
}

}  // namespace
}  // namespace spindrift
