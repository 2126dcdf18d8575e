#include "host/render/frame_renderer.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/frame/camera_clearance.h"
#include "host/io/image.h"
#include "host/render/memory_plan.h"
#include "host/scene/keys.h"
#include "host/scene/scene.h"
#include "kernels/film/view_mode.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// A key that a prepared part reads, but does not count among its inputs, would leave that part stale.
TEST(FrameRenderers, AChangeOfAnyKeyGivesThePictureOfANewRenderer) {
  const Keys base{"output.width=48",
                  "output.height=27",
                  "sea.resolution=32",
                  "render.triangle_size=16",
                  "wind.speed=16",
                  "sky.clouds=0.3",
                  "foam.lifetime=1",
                  "camera={position=[0,4,0],pitch=-12}",
                  "ripples.local={time=-1,radius=1,height=0.5}",
                  "objects.local={mesh='box',scale=2,position=[{time=-9,value=[-20,0,-15]},{time=1,value=[3,0,-15]}]}"};
  const auto picture = [](FrameRenderer& renderer) { return renderer.render(9, ViewMode::kBeauty, {}).picture; };
  const std::set<std::string_view> costs{"output.width", "output.height", "sea.resolution", "render.samples",
                                         "render.triangle_size"};
  std::vector<std::pair<Keys, std::string>> changes{{{}, "output.width=50"},
                                                    {{}, "output.height=20"},
                                                    {{}, "sea.resolution=64"},
                                                    {{}, "render.samples=2"},
                                                    {{}, "render.triangle_size=9"}};
  Dice dice(1);
  for (const KeySpec& key : scene_keys()) {
    // An island takes seconds to solve, and its keys are compared with the rest of the seabed's.
    if (!key.affects_pixels || costs.contains(path_of(key)) || key.table == "seabed.island") continue;
    Keys setting;
    if (key.table.starts_with("seabed")) setting = {"seabed.beach={shore=[0,30],slope=0.1}"};
    if (key.table == "sky" && key.only_for == "gradient") setting = {"sky.type=gradient"};
    if (key.table == "waves.*" && !key.only_for.empty())
      setting = {fmt::format("waves.local.type={}", split_words(key.only_for).front())};
    if (key.only_for == "focused") setting = {"waves.local={type='focused',position=[0,-40],time=1,crest=3}"};
    for (int draw = 0; draw < 2; ++draw)
      changes.emplace_back(setting, fmt::format("{}={}", path_of(key), any_value(key, dice)));
  }

  FrameRenderer used({});
  int visible = 0;
  for (const auto& [setting, change] : changes) {
    const Keys keys = base + setting;
    SceneDescription after;
    JobCost cost{};
    const auto check = [&, &change = change] {
      cost = estimate_cost(after = scene_with("open-sea", keys + Keys{change}), {});
      CameraClearance().require(after);
    };
    if (refusal(check) != "accepted" || cost.triangles > 300'000) continue;
    used.load(scene_with("open-sea", keys));
    const Image before = picture(used);
    used.load(after);
    FrameRenderer fresh({});
    fresh.load(after);
    const Image expected = picture(fresh);
    EXPECT_TRUE(picture(used) == expected) << change;
    visible += expected == before ? 0 : 1;
  }
  fmt::print("{} of {} changes show\n", visible, changes.size());
  EXPECT_GT(visible, 100);
}

}  // namespace
}  // namespace spindrift
