#include "host/world/world.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "host/io/input_cache.h"
#include "host/scene/build.h"
#include "host/scene/load.h"
#include "host/scene/settings.h"

namespace spindrift {
namespace {

// The parts of a world that are prepared again when one key changes.
std::string parts_remade_by(const std::string& key) {
  InputCache files;
  const auto scene = [&](const std::vector<Override>& more) {
    Settings settings;
    apply_scene("boat", settings);
    apply_overrides({{"sea.resolution=32"}, {"seabed.beach.shore=[0,900]"}}, settings);
    apply_overrides(more, settings);
    return build_scene(settings, "boat", files);
  };
  const World before(scene({}));
  const World after(scene({{key}}), &before);
  std::vector<std::string_view> parts;
  if (after.ocean.sea != before.ocean.sea) parts.emplace_back("sea");
  if (after.ocean.coast != before.ocean.coast) parts.emplace_back("coast");
  if (after.ocean.wakes != before.ocean.wakes) parts.emplace_back("wakes");
  if (after.whitecaps != before.whitecaps) parts.emplace_back("whitecaps");
  if (after.sky.air != before.sky.air) parts.emplace_back("air");
  if (after.meshes != before.meshes) parts.emplace_back("meshes");
  return fmt::format("{}", fmt::join(parts, " "));
}

TEST(Worlds, OnlyWhatDependsOnAKeyIsPreparedAgain) {
  for (const char* key :
       {"camera.fov=30", "sun.elevation=50", "render.exposure=1", "water.type=turbid", "output.width=64"})
    EXPECT_EQ(parts_remade_by(key), "") << key;
  EXPECT_EQ(parts_remade_by("sea.seed=9"), "sea coast whitecaps");
  EXPECT_EQ(parts_remade_by("seabed.beach.slope=0.1"), "coast");
  EXPECT_EQ(parts_remade_by("foam.lifetime=2"), "whitecaps");
  EXPECT_EQ(parts_remade_by("sky.visibility=900"), "air");
  EXPECT_EQ(parts_remade_by("ripples.a.height=1"), "wakes");
  EXPECT_EQ(parts_remade_by("objects.launch.mesh=box"), "wakes meshes");
}

}  // namespace
}  // namespace spindrift
