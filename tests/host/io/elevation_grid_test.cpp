#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "gmock/gmock.h"
#include "host/coast/terrain.h"
#include "host/io/files.h"
#include "host/io/subprocess.h"
#include "host/scene/scene.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class Charts : public InFolder {
 protected:
  // 20 by 10 cells that rise by 2 m with each to the east, and by 3 m with each to the north, from 0 in the middle.
  static void write_grid(const std::string& name, const Vec2d& corner, double cell, bool has_gap = false) {
    std::string text = fmt::format("ncols 20\nnrows 10\nxllcorner {}\nyllcorner {}\ncellsize {}\nNODATA_value 999\n",
                                   corner.x, corner.y, cell);
    for (int i = 0; i < 200; ++i) {
      const int row = i / 20;
      text += fmt::format("{:.1f}{}", has_gap && i == 66 ? 999 : 2 * (i % 20 - 9.5) + 3 * (4.5 - row),
                          i % 20 == 19 ? '\n' : ' ');
    }
    write_file(name, text);
  }

  static void convert(const Words& words) { Subprocess(Words{"gdal_translate"} + words, "gdal-bin").finish(); }

  // `cell` is in metres, and `middle` is where the grid's own middle lies.
  static void expect_slopes(const SceneDescription& scene, const Vec2d& cell, const Vec2d& middle = {}) {
    const Terrain terrain(*scene.seabed, 200);
    for (const Vec2d& cells : {Vec2d{-3.5, 1.5}, Vec2d{4, -2}, Vec2d{3, 3}})
      EXPECT_NEAR(terrain.height(middle + Vec2d{cells.x * cell.x, -cells.y * cell.y}), 2 * cells.x + 3 * cells.y, 0.03);
  }
};

TEST_F(Charts, AGridInMetresHasItsOwnExtentAndItsGapsFilled) {
  write_grid("-a b;.asc", {5e5, 4e6}, 25, true);
  const SceneDescription scene = scene_with("open-sea", {"seabed={file='-a b;.asc',center=[70,0]}"});
  EXPECT_EQ(std::get<HeightMap>(scene.seabed->shape).size, (Vec2d{500, 250}));
  EXPECT_THAT(scene.diagnostics, ElementsAre(HasSubstr("lacks 1 of its heights"),
                                             HasSubstr("500 by 250 m, with heights from -32.5 to 32.5")));
  expect_slopes(scene, {25, 25}, {70, 0});
  EXPECT_THAT(files_in("."), ElementsAre("-a b;.asc"));
}

// At 60 degrees north, a degree is 55,800 m along the parallel and 111,412 m along the meridian.
TEST_F(Charts, AGridInDegreesIsProjectedAndCanBeCut) {
  write_grid("a.asc", {199.99, 59.995}, 0.001);
  EXPECT_THAT(refusal([] { scene_with("open-sea", {"seabed.file=a.asc"}); }), HasSubstr("in degrees or in metres"));
  expect_slopes(scene_with("open-sea", {"seabed={file='a.asc',place=[60.001,-159.998],size=[700,760]}"}),
                {55.8, 111.412}, {-111.6, 111.412});
  // Packed into integers, as most NetCDF files are.
  convert({"-a_srs", "EPSG:4326", "-ot", "Int16", "-scale", "0", "1", "0", "10", "-a_scale", "0.1", "a.asc", "a.nc"});
  expect_slopes(scene_with("open-sea", {"seabed.file=a.nc"}), {55.8, 111.412});
  EXPECT_THAT(refusal([] { scene_with("open-sea", {"seabed={file='a.nc',place=[20,60]}"}); }),
              HasSubstr("no heights at latitude 20"));
}

// There, Mercator's projection doubles lengths. Its sphere makes them 0.08% longer along the meridian.
TEST_F(Charts, AProjectedGridHasTheSizeOfTheGround) {
  write_grid("a.asc", {-500, 8399737.9 - 250}, 50);
  convert({"-a_srs", "EPSG:3857", "a.asc", "a.tif"});
  expect_slopes(scene_with("open-sea", {"seabed.file=a.tif"}), {25.05, 25.02});
}

// Left to itself, gdalwarp would move heights from the geoid to the ellipsoid, and convert their unit a second time.
TEST_F(Charts, AVerticalSystemGivesOnlyItsUnit) {
  write_grid("a.asc", {-160.01, 59.995}, 0.001);
  convert({"-a_srs", "EPSG:4326+5773", "a.asc", "geoid.tif"});
  convert({"-a_srs", "EPSG:4326+6360", "-scale", "0", "0.3048", "0", "1", "a.asc", "feet.tif"});
  convert({"-a_srs", "EPSG:4326+6360", "-scale", "0", "0.3048", "0", "1", "a.asc", "feet.vrt"});
  for (const std::string file : {"geoid.tif", "feet.tif", "feet.vrt"}) {
    SCOPED_TRACE(file);
    for (const char* cut : {"", ",place=[60,-160],size=[700,760]"})
      expect_slopes(scene_with("open-sea", {fmt::format("seabed={{file='{}'{}}}", file, cut)}), {55.8, 111.412});
  }
}

TEST_F(Charts, AnAxisOfDepthGetsAWarningIfTheSeaComesOutDry) {
  write_grid("a.asc", {-160.01, 59.995}, 0.001);
  convert({"-a_srs", "EPSG:4326+5866", "-scale", "0", "1", "20", "19", "a.asc", "depths.tif"});
  EXPECT_THAT(scene_with("open-sea", {"seabed.file=depths.tif"}).diagnostics, Contains(HasSubstr("-scale 0 1 0 -1")));
  convert({"-ot", "Float32", "-scale", "0", "1", "0", "-1", "depths.tif", "heights.tif"});
  EXPECT_THAT(scene_with("open-sea", {"seabed.file=heights.tif"}).diagnostics,
              ElementsAre(HasSubstr("heights from -52.5 to 12.5")));
}

TEST_F(Charts, WhatCannotBeReadIsNamed) {
  write_file("text.tif", "no chart");
  write_grid("world.asc", {0, 0}, 1e5);
  const auto refusal_of = [](const std::string& key) { return refusal([&] { scene_with("open-sea", {key}); }); };
  EXPECT_THAT(refusal_of("seabed.file=text.tif"), AllOf(HasSubstr("text.tif"), HasSubstr("not recognized")));
  EXPECT_THAT(refusal_of("seabed.file=world.asc"), HasSubstr("cut a part with seabed.place"));
  EXPECT_THAT(refusal_of("seabed={file='world.asc',place=[120,30]}"), HasSubstr("LATITUDE"));
  EXPECT_THAT(refusal_of("seabed={file='world.asc',layer='z'}"), HasSubstr("remove seabed.layer"));
  const std::string path = std::getenv("PATH");
  setenv("PATH", "/nowhere", 1);
  EXPECT_THAT(refusal_of("seabed.file=world.asc"), HasSubstr("apt-get install gdal-bin"));
  setenv("PATH", path.c_str(), 1);
}

}  // namespace
}  // namespace spindrift
