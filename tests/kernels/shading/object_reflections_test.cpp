#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/gltf.h"
#include "support/objects.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// The RMS of what a pixel differs from its four neighbours by, in the light that objects add, over that light's RMS.
TEST_F(Objects, AnImageInRippledWaterHasNoSpeckleAtOneSample) {
  const Keys sea{"wind.speed=5", "waves.local={height=0.2,period=2}", "sea.resolution=256",
                 "camera={position=[0,3,0],pitch=-15,fov=40}", "sun.azimuth=180"};
  const std::string wall =
      "objects.a={{mesh='box',floats=false,color=[{0},{0},{0}],scale=[4,0.6,0.1],position=[0,1.5,-16]}}";
  const Light white(on_glass(sea + Keys{fmt::format(fmt::runtime(wall), 1)}));
  const Light black(on_glass(sea + Keys{fmt::format(fmt::runtime(wall), 0)}));
  const auto image = [&](int x, int y) { return white.at(x, y).y - black.at(x, y).y; };
  Vec2d squares{};
  for (int y = 120; y < 290; ++y) {
    for (int x = 140; x < 260; ++x) {
      const float around = (image(x - 1, y) + image(x + 1, y) + image(x, y - 1) + image(x, y + 1)) / 4;
      squares = squares + Vec2d{square(image(x, y) - around), square(image(x, y))};
    }
  }
  fmt::print("a speckle of {:.3f}\n", std::sqrt(squares.x / squares.y));
  EXPECT_LT(std::sqrt(squares.x / squares.y), 0.15);
}

TEST_F(Objects, PolishedMetalMirrorsTheSeaWithItsWaves) {
  GltfBoard board;
  board.material()["pbrMetallicRoughness"] = {{"roughnessFactor", 0}};
  board.save("a.glb");
  const Keys sea{"waves.one={type='gerstner',amplitude=0.08,wavelength=6,steepness=0,from=0}",
                 "water.scattering=[0,0,0]"};
  const Light mirror(on_glass(sea + Keys{"objects.a={mesh='a.glb',floats=false,scale=0.1,position=[0,2.9,-0.1]}"}));
  const Light behind(on_glass(sea + Keys{"camera={position=[0,3,-0.2],heading=180,pitch=0,fov=90}"}));
  Vec3d products{};
  for (int y = 175; y < 260; ++y) {
    const Vec2d change{std::log(mirror.at(200, y + 3).z / mirror.at(200, y).z),
                       std::log(behind.at(200, y + 3).z / behind.at(200, y).z)};
    products = products + Vec3d{change.x * change.y, square(change.x), square(change.y)};
  }
  EXPECT_GT(products.x / std::sqrt(products.y * products.z), 0.8);
  EXPECT_NEAR(mirror.mean(180, 260).z / behind.mean(180, 260).z, 1, 0.3);
  EXPECT_NEAR(mirror.mean(20, 130).z / behind.mean(20, 130).z, 1, 0.03);
}

}  // namespace
}  // namespace spindrift
