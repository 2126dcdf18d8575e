#include "host/stages/shade_stage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/memory_plan.h"
#include "host/render/pass_renderer.h"
#include "host/scene/keys.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/math/lanes.h"
#include "support/command_line.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

struct Levels {
  double mean, deviation;
};

Levels levels_of(const Image& picture, int first_row, int end_row) {
  const std::span<const std::uint8_t> bytes(row_of(picture.pixels.data(), first_row, 3 * picture.width),
                                            row_of(picture.pixels.data(), end_row, 3 * picture.width));
  double mean = 0;
  double mean_square = 0;
  for (const double level : bytes) {
    mean += level / static_cast<double>(bytes.size());
    mean_square += level * level / static_cast<double>(bytes.size());
  }
  return {mean, std::sqrt(mean_square - mean * mean)};
}

TEST(Pictures, ClassicIsWithinFifteenPercentOfItsPublishedStatistics) {
  const Image picture = draw(scene_with("classic"));
  EXPECT_NEAR(levels_of(picture, 0, 512).mean / 92, 1, 0.15);
  EXPECT_NEAR(levels_of(picture, 0, 512).deviation / 53, 1, 0.15);
  EXPECT_NEAR(levels_of(picture, 0, 128).mean / 134, 1, 0.15);
  EXPECT_NEAR(levels_of(picture, 384, 512).mean / 51, 1, 0.15);
}

TEST(Pictures, ExtremeScenesHaveFiniteLightAndAreNeitherBlackNorWhite) {
  for (const Keys& keys : std::vector<Keys>{{"wind.speed=0"},
                                            {"wind.speed=60", "waves.local.fetch=1e8"},
                                            {"wind.speed=60", "camera.position=[0,0.01,0]"},
                                            {"camera.pitch=-90"},
                                            {"camera.pitch=90"},
                                            {"camera.pitch=-90", "sun.elevation=90"},
                                            {"sun.elevation=-4"},
                                            {"sea.choppiness=4"},
                                            {"camera.fov=170"},
                                            {"output.width=1", "output.height=1"},
                                            {"camera.position=[1e7,6,-1e7]", "time.start=1e7"}}) {
    SCOPED_TRACE(fmt::format("{}", keys));
    const World world(small_scene("open-sea", keys));
    PassRenderer renderer(world, open_cpu_device());

    const Image picture = draw(renderer, whole_frame(world.scene, 1));
    for (const float light : renderer.stage<ShadeStage>().planes().read())
      ASSERT_TRUE(std::isfinite(light) && light >= 0);
    EXPECT_GT(levels_of(picture, 0, picture.height).mean, 10);
    if (picture.width == 1) continue;  // a lone pixel may be a highlight
    EXPECT_LT(levels_of(picture, 0, picture.height).mean, 236);
  }
}

TEST(RandomScenes, HaveFiniteLightAcrossEveryKeysRange) {
  const std::set<std::string_view> only_costs{"width", "height", "resolution", "samples", "triangle_size"};
  int rendered = 0;
  for (unsigned seed = 1; seed <= 300; ++seed) {
    Dice dice(seed);
    Keys keys{"output.width=33", "output.height=17", "sea.resolution=32", "render.triangle_size=32"};
    for (const KeySpec& key : scene_keys()) {
      if ((only_costs.contains(key.name) && key.table != "waves.*") || dice.whole(0, 2) > (key.is_selector ? 1 : 0))
        continue;
      // A map takes seconds to solve.
      if (key.table.starts_with("seabed") && seed % (key.table == "seabed.island" ? 100 : 5) != 0) continue;
      if ((key.table == "objects.*" || key.table == "ripples.*") && seed % 3 != 0) continue;
      keys.push_back(fmt::format("{}={}", path_of(key), any_value(key, dice)));
      if (refusal([&] { scene_with("open-sea", keys); }) != "accepted") keys.pop_back();
    }
    const SceneDescription scene = scene_with("open-sea", keys);
    // A mesh past the limit is refused, and one near it takes long.
    JobCost cost{};
    if (refusal([&] { cost = estimate_cost(scene, {}); }) != "accepted" || cost.triangles > 3'000'000) continue;
    ++rendered;
    for (const float value : Light(scene).planes)
      ASSERT_TRUE(std::isfinite(value)) << fmt::format("--set '{}'", fmt::join(keys, "' --set '"));
  }
  fmt::print("{} rendered\n", rendered);
  EXPECT_GT(rendered, 250);
}

}  // namespace
}  // namespace spindrift
