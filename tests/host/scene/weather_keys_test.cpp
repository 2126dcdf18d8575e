#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "host/scene/scene.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(WeatherKeys, GoByFramesOrByTimeInEitherDirection) {
  for (const double speed : {2.0, -0.5}) {
    const SceneDescription scene =
        scene_with("open-sea", {fmt::format("time={{start=7,speed={}}}", speed),
                                "wind.speed=[{frame=1,value=2},{frame=11,value=22}]",
                                "sky.visibility=[{frame=1,value=900},{frame=11,value=100}]"});
    const SceneDescription then = scene.at(scene.instant(4).time);
    EXPECT_NEAR(then.wind.speed, 8, 1e-9);
    EXPECT_NEAR(then.sky.visibility, 660, 1e-6);
    EXPECT_EQ(std::pair(scene.wind.speed, scene.sky.visibility), std::pair(22.0, 100.0));
  }
}

TEST(WeatherKeys, ThatCannotBeShownAreRefused) {
  const std::string rising = "wind.speed=[{frame=1,value=2},{frame=11,value=22}]";
  Keys crowd;
  for (int i = 0; i < 1000; ++i) crowd.push_back(fmt::format("lights.l{}.intensity=1", i));
  const std::vector<std::pair<Keys, std::string>> mistakes{
      {{"rain.rate=[{time=2,value=1},{time=1,value=5}]"}, "must ascend"},
      {{rising, "time.speed=0"}, "time stands still"},
      {{rising, "time.loop=9"}, "remove time.loop"},
      {{"waves.local={type='gerstner-fan',height=[{time=0,value=1},{time=1,value=2}]}"}, "can't be keyed"},
      {{"waves.hero.type=focused"}, "needs waves.hero.crest"},
      {{"sun.at=2026-06-21T18:00:00Z"}, "needs sun.place"},
      {{"sun.place=[20,30]"}, "needs sun.at"},
      {{"sun={at=2026-06-21T18:00:00,place=[20,30]}"}, "its zone"},
      {{"sun={at=2026-06-21T18:00:00Z,place=[120,30]}"}, "the latitude comes first"},
      {{"sun={at=2026-06-21T18:00:00Z,place=[20,30],elevation=4}"}, "contradicts"},
      {{"lights.a.mount=ferry"}, "the name of an object"},
      {crowd, "limit of 64 lights"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(refusal([&] { scene_with("open-sea", mistake.first); }), HasSubstr(mistake.second));
}

}  // namespace
}  // namespace spindrift
