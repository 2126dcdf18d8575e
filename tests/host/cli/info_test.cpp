#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "host/frame/pass.h"
#include "host/io/json.h"
#include "host/render/pass_renderer.h"
#include "host/stages/vertex_stage.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class Info : public InFolder {
 protected:
  static Json info(const Keys& keys, const std::string& scene = "open-sea") {
    Words words{"info", scene, "--json"};
    for (const std::string& key : keys) words.insert(words.end(), {"--set", key});
    return Json::parse(run(words).out);
  }
};

TEST_F(Info, GivesBackTheForecast) {
  const Json sea = info({"waves.local={height=2.5,period=9,from=270}"}).at("sea");
  EXPECT_NEAR(sea.at("significant_height").get<double>(), 2.5, 1e-3);
  EXPECT_NEAR(sea.at("peak_period").get<double>(), 9, 1e-3);
  EXPECT_EQ(sea.at("mean_from"), 270);
  EXPECT_EQ(sea.at("beaufort"), 5);
  EXPECT_EQ(info({"wind.speed=0"}).at("sea").at("significant_height"), 0);
}

TEST_F(Info, CountsTheSlopesAndTrianglesThatAreDrawn) {
  const Json report = info({"output.width=640", "output.height=360", "output.frames=1"});
  const World world(scene_with("open-sea", {"output.width=640", "output.height=360"}));
  PassRenderer renderer(world, open_cpu_device());
  draw(renderer, whole_frame(world.scene, 1));
  EXPECT_EQ(report.at("job").at("triangles"), renderer.stage<VertexStage>().triangle_count());
  EXPECT_NEAR(report.at("sea").at("mean_square_slope").get<double>() / world.ocean.sea->mean_square_slope, 1, 0.03);
}

TEST_F(Info, WarnsOfWhatWillLookWrongAndOfNothingElse) {
  for (const char* scene : {"open-sea", "calm", "swell", "crossing", "loop"})
    EXPECT_EQ(info({}, scene).at("warnings"), Json::array()) << scene;
  EXPECT_THAT(info({"waves.local={height=6,period=5}"}).at("warnings").dump(), HasSubstr("too steep"));
  EXPECT_THAT(info({"sea.tiles=[100,10]"}).at("warnings").dump(), HasSubstr("too small"));
  EXPECT_THAT(info({"time.loop=4"}).at("warnings").dump(), HasSubstr("the loop is too short"));
  EXPECT_THAT(info({"time.loop=30.01"}).at("warnings").dump(), HasSubstr("not a whole number"));
}

TEST_F(Info, PlotsTheSpectrumEvenOfAFlatSea) {
  for (const char* key : {"wind.speed=0", "waves.swell.type=swell", "waves.local.type=gerstner-fan"}) {
    EXPECT_EQ(run({"info", "open-sea", "--set", key, "--plot", "sea.svg"}).status, 0);
    EXPECT_THAT(contents("sea.svg"), AllOf(HasSubstr("Where waves come from"), testing::Not(HasSubstr("nan"))));
  }
}

}  // namespace
}  // namespace spindrift
