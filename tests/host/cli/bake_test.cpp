#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <tiny_gltf.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "host/io/gltf_accessor.h"
#include "host/io/gltf_file.h"
#include "host/io/json.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class Bake : public InFolder {
 protected:
  static Outcome bake(Words words) {
    words.insert(words.begin(),
                 {"bake", "crossing", "--set", "sea.resolution=64", "--set", "sea.repeat=true", "-f", "7"});
    return run(words);
  }

  // The sum over the cascades, looked up as the description says.
  static Vec3d sum_of_maps(const std::string& map, const Vec2d& rest) {
    Vec3d sum{};
    const Json description = Json::parse(contents("out/crossing.json"));
    for (const Json& cascade : description.at("cascades")) {
      std::string name = cascade.at(map);
      const ExrFile file("out/" + name.replace(name.find("####"), 4, "0007"));
      const Vec2d texel = rest * (file.width / cascade.at("tile_size").get<double>());
      for (int corner = 0; corner < 4; ++corner) {
        const Vec2<int> at{static_cast<int>(std::floor(texel.x)) + corner % 2,
                           static_cast<int>(std::floor(texel.y)) + corner / 2};
        sum = sum + file.rgb(at.x & 63, at.y & 63) * ((1 - std::abs(texel.x - at.x)) * (1 - std::abs(texel.y - at.y)));
      }
    }
    return sum;
  }
};

TEST_F(Bake, MapsOnAPlaneGiveTheMeshAndTheProbesVelocity) {
  ASSERT_EQ(bake({"--maps", "displacement,velocity", "--mesh", "90,3"}).status, 0);
  const std::string text = contents("out/crossing.0007.obj");
  std::istringstream obj(text.substr(text.find("\nv ")));
  ProbedSea sea(scene_with("crossing", {"sea.resolution=64", "sea.repeat=true"}));
  for (int vertex = 0; vertex < 16; ++vertex) {
    const Vec2d rest = convert<double>(Vec2{vertex % 4, vertex / 4}) * 30.0 - Vec2d{45, 45};
    std::string tag;
    Vec3d position{};
    obj >> tag >> position.x >> position.y >> position.z;
    const Vec3d miss = Vec3d{rest.x, 0, rest.y} + sum_of_maps("displacement", rest) - position;
    const Vec3d slip = sum_of_maps("velocity", rest) - sea.at(0.2, {rest}, Prober::Points::kRest)[0].velocity;
    EXPECT_LT(std::sqrt(dot(miss, miss)), 1e-3) << vertex;
    EXPECT_LT(std::sqrt(dot(slip, slip)), 1e-3) << vertex;
  }
}

TEST_F(Bake, NormalMapsLeanAwayFromTheRiseOfTheirHeights) {
  ASSERT_EQ(
      bake({"--set", "sea.choppiness=0", "--set", "sea.tiles=[300]", "--set", "waves.local.enabled=false"}).status, 0);
  const ExrFile heights("out/crossing.displacement0.0007.exr");
  const ExrFile normals("out/crossing.normal0.0007.exr");
  for (int i = 1; i < 63; ++i) {
    EXPECT_NEAR(normals.rgb(i, 9).x, (heights.rgb(i - 1, 9).y - heights.rgb(i + 1, 9).y) * 32 / 300, 0.03);
    EXPECT_NEAR(normals.rgb(9, i).z, (heights.rgb(9, i - 1).y - heights.rgb(9, i + 1).y) * 32 / 300, 0.03);
  }
}

TEST_F(Bake, FoamMapsHoldTheCoverOfTheWind) {
  ASSERT_EQ(bake({"--maps", "foam", "--set", "wind.speed=12", "--set", "sea.resolution=128"}).status, 0);
  const std::vector<float> cover = ExrFile("out/crossing.foam1.0007.exr").channels.at("R");
  EXPECT_NEAR(std::log(std::accumulate(cover.begin(), cover.end(), 0.0) / (128 * 128) / (3.84e-6 * std::pow(12, 3.41))),
              0, std::log(1.5));
}

TEST_F(Bake, GltfHoldsThePatchFacingUp) {
  ASSERT_EQ(bake({"--mesh", "10,2", "-o", "patch.GLB"}).status, 0);
  EXPECT_THAT(files_in("."), ElementsAre("patch.GLB"));
  tinygltf::Model model;
  std::string problem;
  ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &problem, &problem, "patch.GLB")) << problem;
  const tinygltf::Primitive& primitive = model.meshes.at(0).primitives.at(0);
  const auto data = [&](int accessor) {
    return &model.buffers.at(0).data.at(model.bufferViews.at(model.accessors.at(accessor).bufferView).byteOffset);
  };
  const auto* positions = reinterpret_cast<const Vec3f*>(data(primitive.attributes.at("POSITION")));
  ASSERT_EQ(model.accessors.at(primitive.indices).count, 24U);
  for (const Vec3<unsigned>& t : std::span(reinterpret_cast<const Vec3<unsigned>*>(data(primitive.indices)), 8))
    EXPECT_NEAR(cross(positions[t.y] - positions[t.x], positions[t.z] - positions[t.x]).y, 25, 12);
}

TEST_F(Bake, APatchFollowsAnObjectAndCarriesTheWaterThere) {
  const Keys keys{"wind.speed=20", "objects.a.position=[{frame=0,value=[0,0,0]},{frame=7,value=[50003,0,-21]}]"};
  ASSERT_EQ(
      bake({"--set", keys[0], "--set", keys[1], "--mesh", "160,20", "--follow", "a", "--center", "1,2", "-o", "a.glb"})
          .status,
      0);
  std::vector<std::filesystem::path> files;
  const tinygltf::Model model = load_gltf("a.glb", files);
  EXPECT_THAT(model.nodes.at(0).translation, ElementsAre(50001, 0, -22));
  const auto attribute = [&](const char* name) {
    return GltfAccessor(model, model.meshes.at(0).primitives.at(0).attributes.at(name));
  };
  ASSERT_EQ(attribute("_FOAM").component_count(), attribute("_VELOCITY").component_count());  // for Blender's importer
  std::vector<Vec2d> rest(441);
  for (int i = 0; i < 441; ++i) rest[i] = Vec2{i % 21, i / 21} * 8.0 + Vec2d{49921, -102};
  const std::vector<WaterSample> water =
      ProbedSea(scene_with("crossing", keys + Keys{"sea={resolution=64,repeat=true}"}))
          .at(0.2, rest, Prober::Points::kRest);
  double foam = 0;
  for (int i = 0; i < 441; ++i) {
    ASSERT_NEAR(attribute("POSITION").value(i, 0), rest[i].x - 50001 + water[i].displacement.x, 1e-4);
    ASSERT_NEAR(attribute("_VELOCITY").value(i, 2), water[i].velocity.z, 1e-4);
    ASSERT_NEAR(attribute("_FOAM").value(i, i % 3), water[i].foam, 1e-4);
    ASSERT_NEAR(attribute("TEXCOORD_0").value(i, 1), (rest[i].y - 2) / 160 + 0.5, 1e-5);
    foam += water[i].foam;
  }
  EXPECT_GT(foam, 1);
  ASSERT_EQ(bake({"--mesh", "2,1", "--center", "-9000,0", "-o", "a.obj"}).status, 0);
  EXPECT_THAT(contents("a.obj"),
              AllOf(HasSubstr("\nv -"), HasSubstr("\nvt 0.000000 1.000000\n"), HasSubstr("\nf 1/1/1 ")));
}

TEST_F(Bake, RefusesWhatItCannotDo) {
  for (const Words& words :
       {Words{"--maps", "colour"}, Words{"--mesh", "5"}, Words{"--mesh", "-5,4"}, Words{"-o", "a.obj"},
        Words{"-o", "a.png"}, Words{"--center", "1,2"}, Words{"--mesh", "5,4", "--follow", "a"}})
    EXPECT_EQ(bake(words).status, 2) << words[1];
  EXPECT_THAT(run({"bake", "classic"}).log, HasSubstr("--mesh bakes any sea"));
  EXPECT_THAT(files_in("."), IsEmpty());
}

}  // namespace
}  // namespace spindrift
