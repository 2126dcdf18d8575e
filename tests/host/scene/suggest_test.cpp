#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/scene/keys.h"
#include "support/command_line.h"

namespace spindrift {
namespace {

class Mistakes : public InFolder {
 protected:
  static std::string complaint_about(const std::string& setting) { return run({"info", "boat", "--set", setting}).log; }
};

TEST_F(Mistakes, GetASuggestionOnlyIfItIsNear) {
  for (const char* far :
       {"snow.rate=3", "camera.aperture=2", "sky.type=night", "camera.follow=ferry", "unset=['wind.gust']"})
    EXPECT_THAT(complaint_about(far), AllOf(HasSubstr("spindrift: "), Not(HasSubstr("nearest")))) << far;
  for (const Words& far :
       {Words{"paint"}, Words{"info", "typhoon"}, Words{"info", "boat", "--verbose"}, Words{"info", "boat", "-v"}})
    EXPECT_THAT(run(far).log, AllOf(HasSubstr("spindrift: "), Not(HasSubstr("nearest")))) << far.back();
  const std::vector<std::pair<std::string, std::string>> near{
      {"seabed.centre=[0,0]", "center"}, {"sun.elev=3", "elevation"}, {"Wind.speed=3", "wind"}, {"sea.sede=3", "seed"}};
  for (const auto& [typed, meant] : near) EXPECT_THAT(complaint_about(typed), HasSubstr("the nearest is " + meant));
}

TEST_F(Mistakes, AListForAKeyThatCannotBeKeyedIsCalledThat) {
  for (const char* setting : {"sea.seed=[{time=0,value=1},{time=1,value=2}]", "sea.gravity=[5,9]",
                              "water.type=[{frame=1,value='ocean'}]", "water.absorption=[{time=0,value=[1,1,1]}]"})
    EXPECT_THAT(complaint_about(setting), HasSubstr("can't be keyed")) << setting;
  EXPECT_THAT(complaint_about("sun.elevation=[5,9]"), HasSubstr("keyframes are written"));
}

TEST_F(Mistakes, AFileOfTheWrongFormatIsToldTheFormatsThatItsKeyTakes) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> keys{
      {"sea.mask.file='{}'", "PNG, JPEG"},
      {"seabed.file='{}'", "a grid that GDAL reads"},
      {"seabed={{depth=3,texture='{}'}}", "PNG, JPEG"},
      {"sky={{type='hdri',file='{}'}}", "Radiance (.hdr), or OpenEXR"},
      {"objects.a.mesh='{}'", "OBJ, glTF, GLB, STL"},
      {"objects.a.file='{}'", ".chan"},
      {"camera.file='{}'", ".chan"},
      {"waves.a={{type='buoy',file='{}'}}", "NDBC"},
      {"waves.a={{type='table',file='{}'}}", "CSV with"}};
  for (const char* name : {"a.tif", "a.exr", "a.glb"}) {
    write_file(name, "II*\0\x08\0\0\0 a TIFF file"s);
    for (const auto& [setting, formats] : keys)
      EXPECT_THAT(complaint_about(fmt::format(fmt::runtime(setting), name)),
                  AllOf(HasSubstr(" takes "), HasSubstr(formats)));
  }
  EXPECT_EQ(std::ranges::count(scene_keys(), KeyKind::kFile, &KeySpec::kind), std::ssize(keys));
}

}  // namespace
}  // namespace spindrift
