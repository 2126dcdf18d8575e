#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "host/io/files.h"
#include "host/scene/scene.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

using HullWarnings = InFolder;

std::vector<std::string> warnings_about(const std::string& keys) {
  return scene_with("open-sea", {fmt::format("objects.a={{{}}}", keys)}).diagnostics;
}

// 60 m long, 10 m wide and 6 m deep, with a mast 14 m high. Its keel is at y = `keel`.
void write_barge(double keel) {
  std::string text;
  for (const double y : {keel, keel + 6})
    text += fmt::format("v -5 {0} -30\nv 5 {0} -30\nv 5 {0} 30\nv -5 {0} 30\n", y);
  write_file("a.obj", text + fmt::format("v 0 {0} 0\nv 1 {0} 0\nv 0 {1} 0\n", keel + 6, keel + 20) +
                          "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 9 10 11\n");
}

TEST_F(HullWarnings, AHullThatFloatsTooDeepOrTooHighIsOfferedHalfItsDepth) {
  write_barge(-10);
  EXPECT_THAT(warnings_about("mesh='a.obj'"),
              ElementsAre(AllOf(HasSubstr("deep"), testing::ContainsRegex("draft = (2.9|3)"))));
  for (const char* meant : {"draft=10", "floats=false", "position=[0,7,0]"})
    EXPECT_THAT(warnings_about(fmt::format("mesh='a.obj',{}", meant)), IsEmpty());
  write_barge(-0.3);
  EXPECT_THAT(warnings_about("mesh='a.obj'"), ElementsAre(HasSubstr("high")));
  write_barge(-2);
  EXPECT_THAT(warnings_about("mesh='a.obj'"), IsEmpty());
  for (const char* mesh : {"sphere", "box", "buoy", "boat", "speedboat", "ship"})
    EXPECT_THAT(warnings_about(fmt::format("mesh='{}'", mesh)), IsEmpty());
}

TEST_F(HullWarnings, OfferOnlyTheUnitsThatGiveALikelySize) {
  write_file("a.obj", "v 0 0 0\nv 0 900 0\nv 0 0 6000\nf 1 2 3\n");
  EXPECT_THAT(warnings_about("mesh='a.obj'"), ElementsAre(AllOf(HasSubstr("0.01 for centimetres (60 m)"),
                                                                HasSubstr("inches"), Not(HasSubstr("feet")))));
}

TEST_F(HullWarnings, AHullThatMovesBroadsideOnIsOfferedABow) {
  const std::string moving = "mesh='box',scale=[9,1,2],position=[{time=0,value=[0,0,0]},{time=1,value=[0,0,5]}]";
  EXPECT_THAT(warnings_about(moving), ElementsAre(HasSubstr("bow = 90")));
  EXPECT_THAT(warnings_about(moving + ",bow=0"), IsEmpty());
}

}  // namespace
}  // namespace spindrift
