#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/png.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class CompareFiles : public InFolder {
 protected:
  static void save(const std::filesystem::path& path, int level, int width = 10) {
    Image picture(width, 10);
    std::ranges::fill(picture.pixels, level);
    prepare_to_write(path, {});
    write_png(path, picture.view(), Encoding::kSrgb);
  }
};

TEST_F(CompareFiles, PsnrIsItsClosedFormAndDecidesTheStatus) {
  save("a.png", 100);
  save("b.png", 105);
  const Outcome outcome = run({"compare", "a.png", "b.png", "--json", "-o", "maps"});
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(outcome.status, 4);
  EXPECT_EQ(report.at("pass"), false);
  EXPECT_EQ(report.at("max_difference"), 5);
  EXPECT_NEAR(report.at("psnr").get<double>(), 34.1514, 1e-4);  // 20 log10(255 / 5)
  EXPECT_GT(pixel_at(read_image("maps/a.difference.png"), 0, 0).y, 0);
  EXPECT_EQ(run({"compare", "a.png", "b.png", "--min-psnr", "34"}).status, 0);
  EXPECT_EQ(Json::parse(run({"compare", "a.png", "a.png", "--json"}).out).at("psnr"), 100);
}

TEST_F(CompareFiles, MissingCutAndUnequalFramesAreNamed) {
  for (const char* name : {"a/s.1.png", "b/s.1.png", "a/s.2.png", "b/s.3.png", "a/s.4.png", "a/s.5.png"}) save(name, 9);
  save("b/s.4.png", 9, 12);
  write_file("b/s.5.png", contents("a/s.5.png").substr(0, 60));
  const Outcome outcome = run({"compare", "a", "b"});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("pass  s.1.png"), HasSubstr("s.2.png: missing from \"b\""),
                                 HasSubstr("s.3.png: missing from \"a\""), HasSubstr("\"b/s.4.png\" is 12x10"),
                                 HasSubstr("can't read \"b/s.5.png\""), HasSubstr("1 of 5")));
  EXPECT_EQ(run({"compare", "a", "b", "-f", "1"}).status, 0);
  EXPECT_THAT(run({"compare", "a", "b", "-f", "1,9"}).out, HasSubstr("frame 9: missing from both"));
}

TEST_F(CompareFiles, NothingToCompareIsNeverAPass) {
  std::filesystem::create_directory("empty");
  save("a.png", 1);
  write_file("text.png", "no picture");
  for (const Words& words :
       {Words{"compare", "empty", "empty"}, Words{"compare", "a.png", "empty"}, Words{"compare", "a.png", "b.png"},
        Words{"compare", "a.png", "text.png"}, Words{"compare", "a.png", "a.png", "--min-psnr", "nan"}})
    EXPECT_EQ(run(words).status, 2) << words.back();
}

}  // namespace
}  // namespace spindrift
