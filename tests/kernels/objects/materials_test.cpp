#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "host/io/image.h"
#include "host/io/json.h"
#include "host/scene/scene.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/gltf.h"
#include "support/objects.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class Materials : public Objects {
 protected:
  // The board spans pixels 150 to 250 across, and 100 to 200 down. The sun is behind the camera.
  static SceneDescription scene_of(const GltfBoard& board, const Keys& keys = {}) {
    board.save("a.glb");
    return on_glass(Keys{"objects.a={mesh='a.glb',floats=false,position=[0,2,-4]}", "sun.azimuth=180"} + keys);
  }

  static GltfBoard painted(const Image& picture, const Json& more = Json::object()) {
    GltfBoard board;
    const int texture = board.add_texture(picture);
    board.material()["pbrMetallicRoughness"]["baseColorTexture"]["index"] = texture;
    board.material().update(more);
    return board;
  }
};

TEST_F(Materials, ACutOutShowsWhatIsBehindItAndLetsTheSunThrough) {
  const GltfBoard board = painted(picture_of(2, 1, {255, 0, 0, 255, 255, 0, 0, 100}), {{"alphaMode", "MASK"}});
  const Keys wall{"objects.wall={mesh='box',floats=false,scale=[9,9,0.01],position=[0,3,-5.5]}", "sun.elevation=20"};
  const Light with(scene_of(board, wall));
  const Light without(on_glass(wall + Keys{"sun.azimuth=180"}));
  EXPECT_LT(with.at(175, 130).y, 0.1f * without.at(175, 130).y);
  EXPECT_NEAR(with.at(225, 170).y / without.at(225, 170).y, 1, 0.1);
  // Its shadow reaches below it.
  EXPECT_LT(with.at(182, 203).y, 0.5f * without.at(182, 203).y);
  EXPECT_NEAR(with.at(218, 203).y / without.at(218, 203).y, 1, 0.1);
  const Image ids = draw(scene_of(board, wall), ViewMode::kId);
  EXPECT_TRUE(pixel_at(ids, 225, 130) == pixel_at(ids, 270, 130));
  EXPECT_FALSE(pixel_at(ids, 175, 130) == pixel_at(ids, 270, 130));
}

TEST_F(Materials, BlendedLayersEachPassTheirShareEvenOverAWallInTheirOwnPlane) {
  GltfBoard board;
  board.material() = {{"alphaMode", "BLEND"},
                      {"pbrMetallicRoughness", {{"metallicFactor", 0}, {"baseColorFactor", {0, 0, 0, 0.25}}}},
                      {"extensions", {{"KHR_materials_specular", {{"specularFactor", 0}}}}}};
  const float sky = Light(on_glass({"sun.azimuth=180"})).at(200, 130).z;
  EXPECT_NEAR(Light(scene_of(board)).at(200, 130).z / sky, 0.75, 0.005);
  EXPECT_NEAR(Light(scene_of(board, {"objects.b={mesh='a.glb',floats=false,position=[0,2,-5]}"})).at(200, 130).z / sky,
              0.5625, 0.005);

  board.json["materials"].push_back({{"pbrMetallicRoughness", {{"baseColorFactor", {0, 0, 0, 1}}}}});
  Json wall = board.primitive();
  wall["material"] = 1;
  board.json["meshes"][0]["primitives"].push_back(wall);
  const Light decal(scene_of(board, {"objects.a.heading=20"}));
  for (int x = 170; x < 230; ++x) ASSERT_LT(decal.at(x, 130).z, 0.02f * sky) << x;
}

TEST_F(Materials, ASamplerRepeatsClampsOrMirrors) {
  GltfBoard board = painted(picture_of(2, 1, {255, 0, 0, 0, 255, 0}));
  board.material()["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"] = {
      {"scale", {2, 1}}};
  board.json["textures"][0]["sampler"] = 0;
  for (const auto& [mode, expected] : {std::pair(10497, "rgrg"), std::pair(33071, "rggg"), std::pair(33648, "rggr")}) {
    board.json["samplers"] = {{{"wrapS", mode}, {"magFilter", 9728}}};
    const Light light(scene_of(board));
    std::string found;
    for (const int x : {172, 178, 222, 228}) {
      const Vec3f colour = light.at(x, 130);
      found += colour.x > 5 * colour.y ? 'r' : colour.y > 5 * colour.x ? 'g' : '?';
    }
    EXPECT_EQ(found, expected);
  }
}

TEST_F(Materials, ANormalMapLightsABoardAsIfItWereTurned) {
  // Each is 30 degrees: to the right, and up.
  for (const auto& [levels, turn] : {std::pair(std::vector{191, 128, 238}, "objects.a.heading=-30"),
                                     std::pair(std::vector{128, 191, 238}, "objects.a.pitch=-30")}) {
    GltfBoard bumpy;
    const int texture = bumpy.add_texture(picture_of(1, 1, levels));
    bumpy.material()["normalTexture"]["index"] = texture;
    const float turned = Light(scene_of({}, {"sun.azimuth=130", turn})).at(200, 170).y;
    EXPECT_NEAR(Light(scene_of(bumpy, {"sun.azimuth=130"})).at(200, 170).y / turned, 1, 0.03) << turn;
    EXPECT_LT(Light(scene_of({}, {"sun.azimuth=130"})).at(200, 170).y / turned, 0.85) << turn;
  }
}

TEST_F(Materials, AnEmissiveMapGlowsInTheDarkAndInTheWater) {
  GltfBoard board;
  const int texture = board.add_texture(picture_of(2, 1, {255, 0, 0, 0, 0, 0}));
  board.material().update({{"emissiveFactor", {1, 1, 1}}, {"emissiveTexture", {{"index", texture}}}});
  board.material()["pbrMetallicRoughness"]["baseColorFactor"] = {0, 0, 0, 1};
  const Light light(scene_of(board, {"objects.a={position=[0,0.5,-10],scale=2.5}"}));
  EXPECT_GT(light.at(175, 130).x, 20 * light.at(225, 130).x);
  EXPECT_GT(light.at(175, 250).x, 3 * light.at(225, 250).x);
}

}  // namespace
}  // namespace spindrift
