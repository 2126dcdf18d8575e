#include "host/scene/load.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "host/io/exr.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/mesh_file.h"
#include "host/io/png.h"
#include "host/scene/presets.h"
#include "host/scene/scene.h"
#include "host/scene/scene_text.h"
#include "host/scene/variations.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class SceneFiles : public InFolder {
 protected:
  static SceneDescription load(std::string_view text, const Keys& keys = {}) {
    write_file("scene.toml", text);
    return small_scene("scene.toml", keys);
  }
};

TEST_F(SceneFiles, AnEmptyFileIsTheOpenSea) { EXPECT_TRUE(draw(load("")) == draw(small_scene("open-sea"))); }

TEST_F(SceneFiles, LayersWrittenAsOneFileMakeTheSameScene) {
  const auto expect_same = [](const std::string& name, const std::vector<Override>& layer) {
    Settings settings;
    apply_scene(name, settings);
    apply_overrides(layer, settings);
    write_file("flat.toml", scene_text(settings, load_scene(name, layer)));
    EXPECT_EQ(load_scene("flat.toml").fingerprint.value(), load_scene(name, layer).fingerprint.value())
        << contents("flat.toml");
  };
  for (const Preset& preset : presets()) expect_same(std::string(preset.name), {});
  expect_same("open-sea",
              {{"output.fps='24000/1001'"}, {"objects.'a \"b\"'={scale=2,category='é\\'}"}, {"seabed.island={}"}});
  expect_same("open-sea", {});
  EXPECT_EQ(contents("flat.toml"), "version = 1\n\n[waves.local]\n");
}

TEST_F(SceneFiles, APrintedPresetIsThatPreset) {
  for (const Preset& preset : presets()) {
    const std::string name(preset.name);
    EXPECT_TRUE(draw(load(run({"presets", name}).out)) == draw(small_scene(name))) << name;
  }
}

TEST_F(SceneFiles, AByteOrderMarkAndWindowsLineEndsChangeNothing) {
  EXPECT_EQ(load("\xEF\xBB\xBF[wind]\r\nspeed = 7 # a breeze\r\n\r\n").wind.speed, 7);
}

TEST_F(SceneFiles, LayersApplyInOrderAndMergeKeyByKey) {
  std::filesystem::create_directory("shots");
  write_file("shots/base.toml", "extends = 'sunset'\n[wind]\nspeed = 3\n[sea]\nseed = 5\n");
  write_file("shots/near.toml", "extends = 'base.toml'\n[sea]\nseed = 6\ngravity = 3\n");
  const SceneDescription scene = load("extends = 'shots/near.toml'\n", {"sea.gravity=4"});
  EXPECT_EQ(scene.wind.from, 285);
  EXPECT_EQ(scene.wind.speed, 3);
  EXPECT_EQ(scene.sea.seed, 6);
  EXPECT_EQ(scene.sea.gravity, 4);
}

TEST_F(SceneFiles, ALaterKeyDropsTheAlternativeThatItInherits) {
  EXPECT_TRUE(load("extends = 'classic'").camera.look_at);
  EXPECT_FALSE(load("extends = 'classic'", {"camera.heading=10"}).camera.look_at);
  EXPECT_EQ(load("extends = 'classic'\n[camera]\nfov = 30").camera.lens, CameraSettings::Lens::kHorizontalFov);
  EXPECT_TRUE(std::holds_alternative<GerstnerFan>(
      load("extends = 'open-sea'", {"waves.local.type=gerstner-fan"}).waves[0].shape));
}

TEST_F(SceneFiles, UnsetAndEnabledRemoveWhatIsInherited) {
  const SceneDescription scene =
      load("extends = 'classic'\nunset = ['waves.first', 'sun.elevation']\nwaves.second.enabled = false");
  EXPECT_EQ(scene.waves.size(), 3U);
  EXPECT_EQ(scene.sun.elevation.at({}), 15);
}

TEST_F(SceneFiles, AFramesTimeFollowsStartSpeedAndRate) {
  const SceneDescription scene = load("output.fps = '24000/1001'\ntime = { start = 2, speed = 0.5 }");
  EXPECT_DOUBLE_EQ(scene.instant(25).time, 2 + 24 * 0.5 * 1001 / 24000);
}

TEST_F(SceneFiles, AMistakeIsNamedWithItsFileLineKeyAndRemedy) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"[wind]\nsped = 3", "unknown key wind.sped; the nearest is speed"},
      {"\n[wnd]\nspeed = 3", "the nearest is wind"},
      {"[camera]\nchoppiness = 3", "the nearest is sea.choppiness"},
      {"[wind]\nspeed = 'fast'", "wind.speed must be a number from 0 to 60 m/s"},
      {"[wind]\nspeed = nan", "not nan"},
      {"[wind]\nspeed = 61", "from 0 to 60"},
      {"[wind]\nspeed = 1,5", "not valid TOML"},
      {"[output]\nwidth = 0", "from 1 to 16384"},
      {"[output]\nwidth = 100.5", "a whole number"},
      {"[output]\nframes = '9-1'", "runs backward"},
      {"[output]\nfps = '30/0'", "output.fps"},
      {"[sea]\nresolution = 100", "a power of two"},
      {"[sea]\ntiles = [5, 5]", "different numbers"},
      {"[render]\ntonemap = 'flimic'", "the nearest is \"filmic\""},
      {"[waves.a]\nwavelength = 3", "only for \"gerstner\""},
      {"[waves]\ntype = 'phillips'", "such as [waves.local]"},
      {"[camera]\nlook_at = [0, 0, 1]\nheading = 3", "contradicts"},
      {"[camera]\nlook_at = [0, 6, 0]", "the camera's own position"},
      {"[camera]\nposition = [0, 6]", "three numbers"},
      {"[sun]\nazimuth = [{ time = 2, value = 1 }, { time = 1, value = 1 }]", "must ascend"},
      {"[sun]\nazimuth = [{ time = 1, value = 1 }, { frame = 2, value = 1 }]", "all go by time, or all by frame"},
      {"\nversion = 2", "version must be 1"},
      {"\nextends = 'scene.toml'", "cycle"},
      {"\nextends = 'sunest'", "the nearest built-in scene is sunset"},
      {"\nunset = ['wind.sped']", "the nearest is wind.speed"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(refusal([&] { load(mistake.first); }), AllOf(HasSubstr("scene.toml:2"), HasSubstr(mistake.second)));
}

TEST_F(SceneFiles, LimitsAreRefusedByName) {
  EXPECT_THAT(refusal([] { load(std::string((4 << 20) + 1, '#')); }), HasSubstr("4 MiB"));
  std::string systems;
  for (int i = 0; i < 1025; ++i) systems += fmt::format("waves.w{}.type = 'gerstner'\n", i);
  EXPECT_THAT(refusal([&] { load(systems); }), HasSubstr("1024 wave systems"));
  for (int i = 0; i < 20; ++i) write_file(fmt::format("{}.toml", i), fmt::format("extends = '{}.toml'", i + 1));
  EXPECT_THAT(refusal([] { scene_with("0.toml"); }), HasSubstr("16 deep"));
  EXPECT_THAT(refusal([] { load("time.speed = 1e6", {"output.frames=1000000"}); }),
              HasSubstr("past the limit of 1e+07 s"));
}

TEST_F(SceneFiles, KeyedValuesMoveSmoothlyWithoutOvershootAndHold) {
  const SceneDescription scene = load(R"(
    sun.elevation = [{ time = 0, value = 0 }, { time = 1, value = 40 }, { time = 5, value = 41 }, { time = 6, value = 0 }]
    sun.azimuth = [{ frame = 1, value = 350 }, { frame = 5, value = 30 }])");
  const auto elevation = [&](double time) { return scene.sun.elevation.at({0, time}); };
  for (int step = 0; step < 500; ++step) EXPECT_LE(elevation(step * 0.01), elevation((step + 1) * 0.01));
  EXPECT_NEAR(elevation(1) - elevation(0.9999), elevation(1.0001) - elevation(1), 1e-5);
  EXPECT_EQ(elevation(5), 41);
  EXPECT_EQ(elevation(-3) + elevation(99), 0);
  EXPECT_DOUBLE_EQ(scene.sun.azimuth.at({2, 99}), 360);
}

TEST_F(SceneFiles, EachStepOfTheTutorialIsAScene) {
  std::istringstream page(contents(SPINDRIFT_SOURCE "/docs/tutorial.md"));
  std::string text;
  int steps = 0;
  for (std::string line; std::getline(page, line);) {
    if (line != "```toml") continue;
    while (std::getline(page, line) && line != "```") text += line + '\n';
    EXPECT_EQ(refusal([&] { load(text); }), "accepted");
    ++steps;
  }
  EXPECT_GE(steps, 6);
  EXPECT_TRUE(load(text).diagnostics.empty());
}

// It overwrites, removes or repeats a few bytes, or cuts the file short.
std::string damaged(std::string bytes, Dice& dice) {
  constexpr std::string_view kTelling("\0\xFF\x7F\n ,-9e\"[{#/", 14);
  for (int count = dice.whole(1, 3); count > 0 && !bytes.empty(); --count) {
    const std::size_t at = dice.whole(0, static_cast<int>(bytes.size()) - 1);
    switch (dice.whole(0, 6)) {
      case 0: bytes.resize(at); break;
      case 1: bytes.erase(at, dice.whole(1, 8)); break;
      case 2: bytes.insert(at, bytes.substr(at, dice.whole(1, 8))); break;
      case 3: bytes[at] = static_cast<char>(dice.whole(0, 255)); break;
      case 4: bytes[at] = static_cast<char>('0' + dice.whole(0, 9)); break;
      default: bytes[at] = kTelling[dice.whole(0, kTelling.size() - 1)];
    }
  }
  return bytes;
}

// The sanitizers judge this too. Any exception but InputError fails it.
TEST_F(SceneFiles, ADamagedFileOfAnyKindIsReadOrRefused) {
  const TriangleMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<Vec3f>(3, {0, 0, 1}), {{0, 1, 2}}};
  for (const std::string format : {".gltf", ".glb"}) write_mesh("a" + format, format, mesh, "");
  write_file(
      "a.obj",
      "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\nusemtl m\nf 1/1/1 2/1/1 3/1/1 -1/1/1\n");
  write_file("a.mtl", "newmtl m\nKd 0.5 0.2 0.1\nNs 30\nmap_Kd a.png\n");
  write_png("a.png", Image(4, 4).view(), Encoding::kData);
  const std::vector<float> values(32, 1);
  write_exr("a.exr", {8, 4}, {{"R", values.data(), 1}, {"G", values.data(), 1}, {"B", values.data(), 1}});
  write_file("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + std::string(32, '\201'));
  write_file("a.data_spec",
             "#YY MM DD hh mm Sep_Freq < spec_1 (freq_1) >\n2020 06 08 03 50 0.225 0.000 (0.050) 3.000 (0.100) 2.000 "
             "(0.150)\n");
  write_file("a.txt", "YYYY MM DD hh .05 .10 .15\n2000 01 01 00 .00 3.00 2.00\n2000 01 01 01 .10 2.00 1.00\n");
  write_file("a.chan", "1 0 6 0 -5 0 0 30\n2 1 6 0 -5 10 0 30\n");
  write_file("a.csv", "wind.speed,camera.position\n5,\"[0, 4, 0]\"\n9,\n");
  write_file("a.toml", run({"presets", "boat"}).out);

  const auto with = [](const char* key) { return [key] { scene_with("open-sea", {key}); }; };
  const std::vector<std::pair<std::string, std::function<void()>>> readers{
      {"a.gltf", with("objects.a.mesh=a.gltf")},
      {"a.glb", with("objects.a.mesh=a.glb")},
      {"a.obj", with("objects.a.mesh=a.obj")},
      {"a.mtl", with("objects.a.mesh=a.obj")},
      {"a.png", with("sea.mask.file=a.png")},
      {"a.png", with("seabed={file='a.png',range=[-9,-1],texture='a.png'}")},
      {"a.exr", with("seabed.file=a.exr")},
      {"a.exr", with("sky={type='hdri',file='a.exr'}")},
      {"a.hdr", with("sky={type='hdri',file='a.hdr'}")},
      {"a.data_spec", with("waves.local={type='buoy',file='a.data_spec'}")},
      {"a.txt", with("waves.local={type='buoy',file='a.txt'}")},
      {"a.chan", with("camera.file=a.chan")},
      {"a.csv",
       [] {
         const Variations table("open-sea", {}, "a.csv");
         for (const int frame : table.frames()) std::ignore = table.scene_of(frame);
       }},
      {"a.toml", [] { scene_with("a.toml"); }}};
  Dice dice(1);
  for (const auto& [file, read] : readers) {
    const std::string whole = contents(file);
    ASSERT_EQ(refusal(read), "accepted") << file;
    int refused = 0;
    for (int trial = 0; trial < 150; ++trial) {
      SCOPED_TRACE(fmt::format("{}, trial {}", file, trial));
      write_file(file, damaged(whole, dice));
      EXPECT_NO_THROW(refused += refusal(read) == "accepted" ? 0 : 1);
    }
    EXPECT_TRUE(refused > 0 || file == "a.mtl") << file;
    write_file(file, whole);
  }
}

}  // namespace
}  // namespace spindrift
