#include "host/scene/scene_text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "host/io/files.h"
#include "host/io/input_cache.h"
#include "host/scene/build.h"
#include "host/scene/load.h"
#include "host/scene/presets.h"
#include "host/scene/scene.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

using SavedScene = InFolder;

TEST_F(SavedScene, LoadsWithTheSameCameraWhateverLayersMadeIt) {
  write_file("lens.chan", "1 0 5 0 0 0 0 30\n9 0 6 0 0 0 0 40\n");
  write_file("plain.chan", "1 0 5 0 0 0 0\n");
  const Words layers{"camera.file=lens.chan",
                     "camera.file=plain.chan",
                     "camera.fov=50",
                     "camera.fov=20",
                     "camera.vertical_fov=25",
                     "camera.follow=surface",
                     "camera.look_at=[9,0,9]",
                     "camera.pitch=3",
                     "camera.projection=orthographic",
                     "unset=['camera.fov']",
                     "sun.azimuth=[{time=0,value=999999},{time=1,value=0}]",
                     "seabed.depth=40",
                     "seabed.island={}",
                     "water.absorption=[1,1,1]",
                     "water.type=turbid",
                     "objects.a.category=12",
                     "time.loop=4"};
  Dice dice(1);
  InputCache files;
  for (int trial = 0; trial < 200; ++trial) {
    Settings settings;
    apply_scene(std::string(presets()[trial % presets().size()].name), settings);
    for (int layer = 0; layer < 4; ++layer) {
      Settings next = settings;
      const std::string& setting = layers[dice.whole(0, static_cast<int>(layers.size()) - 1)];
      if (setting.starts_with("time.loop") && build_scene(settings, "", files).sea_tracks) continue;
      if (refusal([&] { apply_overrides({{setting}}, next); }) == "accepted") settings = next;
    }
    const SceneDescription shown = build_scene(settings, "", files);
    write_file("saved.toml", scene_text(settings, shown));
    SCOPED_TRACE(contents("saved.toml"));
    const SceneDescription saved = load_scene("saved.toml");
    ASSERT_EQ(saved.camera.lens, shown.camera.lens);
    ASSERT_TRUE(saved.camera.lens_size == shown.camera.lens_size && saved.camera.position == shown.camera.position);
    ASSERT_EQ(saved.camera.follows_surface, shown.camera.follows_surface);
    ASSERT_EQ(saved.camera.followed_object, shown.camera.followed_object);
    ASSERT_EQ(saved.output.frames, shown.output.frames);
  }
}

}  // namespace
}  // namespace spindrift
