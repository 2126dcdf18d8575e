#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include "host/base/angles.h"
#include "host/io/json.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"

namespace spindrift {
namespace {

using ProbeCommand = InFolder;

TEST_F(ProbeCommand, PrintsATrochoidByFrameThenByPoint) {
  std::istringstream csv(run({"probe", "open-sea", "-f", "1,31", "--at", "-3.5, 2", "--grid", "10,20,8,2", "--set",
                              "waves.local={type='gerstner',from=270,amplitude=1,wavelength=40,steepness=0.5}"})
                             .out);
  std::string line;
  std::getline(csv, line);
  EXPECT_EQ(line, "frame,time,x,z,height,normal_x,normal_y,normal_z,velocity_x,velocity_y,velocity_z,foam");
  const double k = kTurn / 40;
  const double w = std::sqrt(9.81 * k);
  for (const double time : {0, 1}) {
    for (const Vec2d& place : {Vec2d{-3.5, 2}, Vec2d{10, 20}, Vec2d{14, 20}, Vec2d{10, 24}, Vec2d{14, 24}}) {
      double phase = 0;
      for (int step = 0; step < 60; ++step) phase = k * place.x - 0.5 * std::cos(phase) - w * time;
      const double tilt = std::atan2(k * std::cos(phase), 1 - 0.5 * std::sin(phase));
      std::getline(csv, line);
      const std::vector<double> row = Json::parse("[" + line + "]");
      const std::vector<double> expected{1 + 30 * time,
                                         time,
                                         place.x,
                                         place.y,
                                         std::sin(phase),
                                         -std::sin(tilt),
                                         std::cos(tilt),
                                         0,
                                         0.5 / k * w * std::sin(phase),
                                         -w * std::cos(phase),
                                         0,
                                         0};
      EXPECT_THAT(row, testing::Pointwise(testing::DoubleNear(3e-4), expected));
    }
  }
  EXPECT_FALSE(std::getline(csv, line));
}

TEST_F(ProbeCommand, RefusesBadPoints) {
  for (const Words& words :
       {Words{"--at", "1"}, Words{"--at", "1,nan"}, Words{"--at", "1,2x"}, Words{"--at", "1e9,0"},
        Words{"--grid", "0,0,0,4"}, Words{"--grid", "0,0,5,2.5"}, Words{"--grid", "0,0,5,99999"}}) {
    const Outcome outcome = run({"probe", "open-sea", words[0], words[1]});
    EXPECT_EQ(outcome.status, 2) << words[1];
    EXPECT_THAT(outcome.log, HasSubstr(words[0]));
  }
}

}  // namespace
}  // namespace spindrift
