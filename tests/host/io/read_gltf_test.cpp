#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/model.h"
#include "host/io/png.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/gltf.h"
#include "support/programs.h"

namespace spindrift {
namespace {

using Gltf = InFolder;

// Two triangles, whose v falls by a half for each metre of height.
void expect_plain_board(const Model& model) {
  EXPECT_EQ(model.triangles.size(), 2U);
  EXPECT_TRUE(model.low == (Vec3f{-1, 0, 0}) && model.high == (Vec3f{1, 2, 0}));
  for (const ModelVertex& vertex : model.vertices) EXPECT_NEAR(vertex.uv.y, 1 - vertex.position.y / 2, 1e-4);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(Gltf, CompressedAndQuantizedDataGiveThePlainMesh) {
  expect_plain_board(draco_board().read());
  expect_plain_board(meshopt_board().read());
  GltfBoard board;
  const int corners = board.add_accessor(std::vector<std::int16_t>{-256, 0, 0, 256, 0, 0, 256, 512, 0, -256, 512, 0},
                                         "VEC3", GltfBoard::kShort);
  const int uvs = board.add_accessor(std::vector<std::uint8_t>{0, 255, 255, 255, 255, 0, 0, 0}, "VEC2",
                                     GltfBoard::kUnsignedByte, true);
  board.primitive()["attributes"] = {{"POSITION", corners}, {"TEXCOORD_0", uvs}};
  board.json["nodes"][0]["scale"] = std::vector(3, 1.0 / 256);
  board.json["extensionsRequired"] = {"KHR_mesh_quantization"};
  expect_plain_board(board.read());
}

TEST_F(Gltf, SparseDataAndMorphTargetsMoveTheirVertices) {
  GltfBoard board;
  const std::vector<std::uint8_t> which{1, 3};
  const std::vector<float> values{0, 0, 2, 0, 0, 6};
  const Json sparse{
      {"count", 2},
      {"indices", {{"bufferView", board.add_view(std::as_bytes(std::span(which)))}, {"componentType", 5121}}},
      {"values", {{"bufferView", board.add_view(std::as_bytes(std::span(values)))}}}};
  board.json["accessors"].push_back({{"count", 4}, {"type", "VEC3"}, {"componentType", 5126}, {"sparse", sparse}});
  board.primitive()["targets"] = {{{"POSITION", 3}}};
  board.json["meshes"][0]["weights"] = {0.5};
  std::vector<float> depths;
  for (const ModelVertex& vertex : board.read().vertices) depths.push_back(vertex.position.z);
  EXPECT_THAT(depths, ElementsAre(0, 1, 0, 3));
}

TEST_F(Gltf, InstancesAreMovedWithinTheirNode) {
  GltfBoard board;
  const Json attributes{{"TRANSLATION", board.add_accessor(std::vector<float>{0, 0, 0, 5, 0, 0}, "VEC3")},
                        {"SCALE", board.add_accessor(std::vector<float>{1, 1, 1, 1, 3, 1}, "VEC3")}};
  board.json["nodes"][0].update(
      {{"scale", {2, 1, 1}}, {"extensions", {{"EXT_mesh_gpu_instancing", {{"attributes", attributes}}}}}});
  const Model model = board.read();
  EXPECT_EQ(model.triangles.size(), 4U);
  EXPECT_TRUE(model.high == (Vec3f{12, 6, 0}));
}

TEST_F(Gltf, ASkinFollowsItsJointsAndNotItsOwnNode) {
  GltfBoard board;
  const Json attributes{
      {"JOINTS_0", board.add_accessor(std::vector<std::uint8_t>{0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, "VEC4",
                                      GltfBoard::kUnsignedByte)},
      {"WEIGHTS_0",
       board.add_accessor(std::vector<float>{1, 0, 0, 0, 1, 0, 0, 0, 0.75f, 0.25f, 0, 0, 0, 1, 0, 0}, "VEC4")}};
  board.primitive()["attributes"].update(attributes);
  const int binds = board.add_accessor(std::vector<float>{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1,
                                                          1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                       "MAT4");
  board.json["skins"] = {{{"joints", {1, 2}}, {"inverseBindMatrices", binds}}};
  board.json["nodes"] = {
      {{"mesh", 0}, {"skin", 0}, {"scale", {9, 9, 9}}}, {{"scale", {0.5, 0.5, 0.5}}}, {{"translation", {0, 0, 4}}}};
  board.json["scenes"][0]["nodes"] = {0, 1, 2};
  const Model model = board.read();
  EXPECT_TRUE(model.vertices[1].position == (Vec3f{1, 0, 0}));
  EXPECT_TRUE(model.vertices[2].position == (Vec3f{1, 2, 1}));
}

// The extension's own example: a quarter turn, an offset of (0, 1) and a scale of a half use the lower left quarter.
TEST_F(Gltf, ATextureTransformScalesThenTurnsThenMoves) {
  GltfBoard board;
  const int second_set = board.add_accessor(std::vector<float>{0, 0, 1, 0, 1, 1, 0, 1}, "VEC2");
  board.primitive()["attributes"]["TEXCOORD_1"] = second_set;
  const Json transform{{"offset", {0, 1}}, {"rotation", kPi / 2}, {"scale", {0.5, 0.5}}, {"texCoord", 1}};
  const int texture = board.add_texture(Image(1, 1));
  board.material()["pbrMetallicRoughness"]["baseColorTexture"] = {
      {"index", texture}, {"extensions", {{"KHR_texture_transform", transform}}}};
  const Model model = board.read();
  EXPECT_NEAR(model.vertices[1].uv.x, 0, 1e-6);
  EXPECT_NEAR(model.vertices[1].uv.y, 0.5, 1e-6);
  EXPECT_NEAR(model.vertices[3].uv.x, 0.5, 1e-6);
  EXPECT_NEAR(model.vertices[3].uv.y, 1, 1e-6);
}

TEST_F(Gltf, SpecularAndGlossinessBecomeMetallicAndRoughness) {
  GltfBoard board;
  Json& glossy = board.material()["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  glossy = {{"diffuseFactor", {0, 0, 0, 1}}, {"specularFactor", {1, 0.77, 0.34}}, {"glossinessFactor", 0.75}};
  const Model gold = board.read();
  EXPECT_NEAR(gold.materials[0].metallic, 1, 1e-4);
  EXPECT_EQ(gold.materials[0].roughness, 0.25f);
  EXPECT_NEAR(gold.vertices[0].colour.z, 0.34, 1e-4);
  glossy = {{"diffuseFactor", {0.5, 0.2, 0.1, 1}}, {"specularFactor", {0.04, 0.04, 0.04}}};
  const Model paint = board.read();
  EXPECT_NEAR(paint.materials[0].metallic, 0, 1e-4);
  EXPECT_NEAR(paint.vertices[0].colour.x, 0.5, 1e-4);
}

TEST_F(Gltf, TransmissionClearsOnlyPlainGlassAndLeavesItsGlow) {
  GltfBoard board;
  board.material()["emissiveFactor"] = {1, 0, 0};
  board.material()["extensions"]["KHR_materials_transmission"]["transmissionFactor"] = 0.75;
  EXPECT_EQ(board.read().materials[0].opacity, 0.25f);
  EXPECT_EQ(board.read().materials[0].emission.x, 1);
  GltfBoard metal = board;
  metal.material()["pbrMetallicRoughness"]["metallicFactor"] = 1;
  EXPECT_EQ(metal.read().materials[0].opacity, 1);
  board.material()["extensions"]["KHR_materials_transmission"]["transmissionTexture"]["index"] = 0;
  EXPECT_EQ(board.read().materials[0].opacity, 1);
}

TEST_F(Gltf, APlusInANameAndAnUntaggedMeshoptBufferAreRead) {
  GltfBoard board = meshopt_board();
  board.json["buffers"][1].erase("extensions");
  board.save("a+b.gltf");
  expect_plain_board(read_model("a+b.gltf"));
  std::filesystem::remove("a+b.gltf.bin");
  EXPECT_THAT(refusal([] { read_model("a+b.gltf"); }), HasSubstr("missing"));
  board.json["asset"]["version"] = "3.0";
  EXPECT_THAT(refusal([&] { static_cast<void>(board.read()); }), HasSubstr("glTF 3.0"));
}

TEST_F(Gltf, AWebPTextureIsPreferredToItsFallback) {
  write_png("a.png", picture_of(1, 1, {10, 200, 30}).view(), Encoding::kSrgb);
  output_of({"ffmpeg", "-v", "error", "-i", "a.png", "-lossless", "1", "a.webp"});
  GltfBoard board;
  board.add_texture(Image(1, 1));
  const int webp = board.add_texture(contents("a.webp"));
  board.json["textures"][0]["extensions"]["EXT_texture_webp"]["source"] = webp;
  board.material()["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
  EXPECT_THAT(board.read().materials[0].colour_map->pixels, ElementsAre(10, 200, 30));
}

TEST_F(Gltf, WhatIsNotDrawnIsNamed) {
  GltfBoard board;
  const int texture = board.add_texture(Image(1, 1));
  board.material().update(
      {{"occlusionTexture", {{"index", texture}}}, {"normalTexture", {{"index", texture}, {"texCoord", 1}}}});
  board.material()["pbrMetallicRoughness"]["baseColorTexture"]["index"] = board.add_texture(std::string("no picture"));
  board.json["extensionsUsed"] = {"KHR_materials_sheen", "KHR_texture_transform"};
  board.json["meshes"][0]["primitives"].push_back({{"mode", 1}, {"attributes", {{"POSITION", 0}}}});
  EXPECT_THAT(board.read().warnings,
              ElementsAre(HasSubstr("image 1"),
                          AllOf(HasSubstr("KHR_materials_sheen"), HasSubstr("occlusion maps"), HasSubstr("normal maps"),
                                HasSubstr("points and lines"), Not(HasSubstr("transform")))));
  board.json["extensionsRequired"] = {"EXT_unheard_of"};
  EXPECT_THAT(refusal([&] { static_cast<void>(board.read()); }), HasSubstr("EXT_unheard_of"));
}

TEST_F(Gltf, ASmallFileCannotAskForAnyAmount) {
  const auto refusal_with = [](GltfBoard board, const char* place, const Json& value) {
    board.json[Json::json_pointer(place)] = value;
    return refusal([&] { static_cast<void>(board.read()); });
  };
  EXPECT_THAT(refusal_with({}, "/accessors/0/count", 1LL << 40), HasSubstr("past the end"));
  EXPECT_THAT(refusal_with({}, "/accessors/0", {{"count", 1 << 30}, {"type", "VEC3"}, {"componentType", 5126}}),
              HasSubstr("no data"));
  EXPECT_THAT(refusal_with(meshopt_board(), "/bufferViews/0/extensions/EXT_meshopt_compression/count", 1 << 30),
              HasSubstr("impossible"));
  EXPECT_THAT(refusal_with({}, "/nodes/0/children", {0}), HasSubstr("not a tree"));
  GltfBoard crowd;
  crowd.json["accessors"].push_back({{"count", 1 << 20}, {"type", "VEC3"}, {"componentType", 5126}});
  crowd.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 3;
  EXPECT_THAT(refusal_with(crowd, "/meshes/0/primitives", std::vector(50, crowd.primitive())),
              HasSubstr("past the limit"));
  write_file("huge.png", "");
  std::filesystem::resize_file("huge.png", 9LL << 30);
  EXPECT_THAT(refusal_with({}, "/images/0/uri", "huge.png"), HasSubstr("8 GiB"));
  write_file("deep.gltf", R"({"extras":)" + std::string(100'000, '[') + std::string(100'000, ']') + "}");
  EXPECT_THAT(refusal([] { read_model("deep.gltf"); }), HasSubstr("levels"));
}

TEST_F(Gltf, RealModelsHaveTheirSizes) {
  const char* data = std::getenv("SPINDRIFT_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "SPINDRIFT_TEST_DATA is not set";
  // The second as Assimp measures it, and the first from the bounds in its JSON.
  for (const auto& [name, height] :
       {std::pair("pirate-meshopt.glb", 1.905), std::pair("container-ship/scene.gltf", 46.24)}) {
    const Model model = read_model(fmt::format("{}/models/{}", data, name));
    EXPECT_NEAR(model.high.y - model.low.y, height, 0.01) << name;
  }
}

}  // namespace
}  // namespace spindrift
