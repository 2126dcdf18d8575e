#include "host/io/model.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/mesh_file.h"
#include "host/io/png.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/objects.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST_F(Objects, AMeshLooksTheSameInEachFormatAndAsPeopleWriteIt) {
  const TriangleMesh square_mesh{
      {{-1, 0, 0}, {1, 0, 0}, {1, 2, 0}, {-1, 2, 0}}, std::vector<Vec3f>(4, {0, 0, 1}), {{0, 1, 2}, {0, 2, 3}}};
  const auto picture = [](const std::string& name) {
    return draw(on_glass({fmt::format("objects.a={{mesh='{}',position=[0,0,-6]}}", name), "sun.azimuth=160"}));
  };
  for (const std::string format : {".obj", ".gltf", ".glb"}) write_mesh("a" + format, format, square_mesh, "");
  write_file("B.OBJ",
             "\xEF\xBB\xBFv -1 0 0\r\nmtllib gone.mtl\r\nv 1 0 0\r\nv 1 2 0\r\nv -1 2 0\r\nusemtl x\r\nf -4 -3 -2 -1");
  const Image expected = picture("a.obj");
  EXPECT_LT(measure_difference(expected, draw(on_glass({"sun.azimuth=160"}))).psnr, 35);
  for (const char* name : {"a.gltf", "a.glb", "B.OBJ"})
    EXPECT_GT(measure_difference(picture(name), expected).psnr, 60) << name;
  EXPECT_THAT(scene_with("open-sea", {"objects.a.mesh=B.OBJ"}).diagnostics, ElementsAre(HasSubstr("material file")));
  EXPECT_THAT(scene_with("open-sea", {"objects.a={mesh='a.obj',scale=1000}"}).diagnostics,
              ElementsAre(HasSubstr("1 for metres")));
  EXPECT_THAT(scene_with("open-sea", {"objects.a={mesh='a.obj',scale=0.001}"}).diagnostics,
              ElementsAre(HasSubstr("check its scale")));

  Json moved = Json::parse(contents("a.gltf"));
  moved["nodes"].push_back({{"children", {0}},
                            {"translation", {0, 0, 5}},
                            {"rotation", {0, 0.7071068, 0, 0.7071068}},
                            {"scale", {2, 1, 1}}});
  moved["scenes"][0]["nodes"] = {1};
  write_file("moved.gltf", moved.dump());
  const Model model = read_model("moved.gltf");
  EXPECT_NEAR(model.vertices[1].position.z, 3, 1e-5);
  EXPECT_NEAR(model.vertices[1].normal.x, 1, 1e-5);
}

TEST_F(Objects, AGltfFilesPartsAreKnownByTheirNamesOnDisk) {
  write_mesh("a.gltf", ".gltf", {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<Vec3f>(3, {0, 0, 1}), {{0, 1, 2}}}, "");
  write_png("old paint.png", Image(2, 2).view(), Encoding::kSrgb);
  Json file = Json::parse(contents("a.gltf"));
  file["images"] = {{{"uri", "old%20paint.png"}}};
  write_file("a.gltf", file.dump());
  EXPECT_THAT(read_model("a.gltf").dependencies, testing::Contains(std::filesystem::absolute("old paint.png")));
}

TEST_F(Objects, AConcaveFaceKeepsItsNotchFromWhicheverCornerItStarts) {
  const std::string outline = "v 5 0 5\nv 8 0 5\nv 8 0 8\nv 7 0 8\nv 7 0 6\nv 6 0 6\nv 6 0 8\nv 5 0 8\nf";
  for (int first = 0; first < 8; ++first) {
    std::string face;
    for (int i = 0; i < 8; ++i) face += fmt::format(" {}", (first + i) % 8 + 1);
    write_file("u.obj", fmt::format("{}{}\n", outline, face));
    const Model model = read_model("u.obj");
    float area = 0;
    for (const ModelTriangle& triangle : model.triangles) {
      const auto at = [&](int corner) { return model.vertices[triangle.corners[corner]].position; };
      area += abs(cross(at(1) - at(0), at(2) - at(0)).y) / 2;
    }
    EXPECT_EQ(area, 7) << first;
  }
}

TEST_F(Objects, ATextureIsTheRightWayUp) {
  Image flag(2, 2);
  flag.pixels = {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0};
  write_png("flag.png", flag.view(), Encoding::kSrgb);
  write_file("a b.mtl", "newmtl m\nNs 0\nmap_Kd flag.png\n");
  write_file(
      "a.obj",
      "mtllib a b.mtl\nv -2 1 0\nv 2 1 0\nv 2 5 0\nv -2 5 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 "
      "3/3 4/4\n");
  const Light light(on_glass({"objects.a={mesh='a.obj',floats=false,position=[0,0,-10]}", "sun.azimuth=180"}));
  EXPECT_GT(light.at(180, 130).x, 3 * max(light.at(180, 130).y, light.at(180, 130).z));
  EXPECT_GT(light.at(220, 130).y, 3 * max(light.at(220, 130).x, light.at(220, 130).z));
  EXPECT_GT(light.at(180, 170).z, 3 * max(light.at(180, 170).x, light.at(180, 170).y));
}

TEST_F(Objects, ABrokenMeshIsNamed) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  EXPECT_THAT(refusal([] { scene_with("open-sea", {"objects.a.mesh=none.obj"}); }), HasSubstr("none.obj"));
  for (const char* face : {"f 1 2 4\n", "f 1 2 3 9\n", "f 1 2 -7\n", "f 1//5 2//5 3//5\n"})
    EXPECT_THAT(refusal_of("a.obj", corners + face), AllOf(HasSubstr("a.obj"), HasSubstr("index"))) << face;
  for (const char* end : {"", "f 1 2", "v 1 1 1\nf 1 2 3"})
    EXPECT_THAT(refusal_of("a.obj", corners + end), HasSubstr("cut off")) << end;
  EXPECT_THAT(refusal_of("a.obj", corners + "v 0 nan 0\nf 1 2 4\n"), HasSubstr("line 4: \"v 0 nan 0\""));
  EXPECT_THAT(refusal_of("a.obj", "v 5e5 0 0\nv 5e5 9 0\nv 5e5 0 9\nf 1 2 3\n"), HasSubstr("from its origin"));
  write_mesh("a.glb", ".glb", {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<Vec3f>(3), {{0, 1, 3}}}, "");
  const std::string glb = contents("a.glb");
  EXPECT_THAT(refusal_of("a.glb", glb), HasSubstr("the index 3"));
  for (std::size_t size = 0; size < glb.size(); size += 7)
    EXPECT_THAT(refusal_of("a.glb", glb.substr(0, size)), HasSubstr("cut off"));
  write_mesh("a.glb", ".glb", {{{0, 0, 0}, {1, NAN, 0}, {0, 1, 0}}, std::vector<Vec3f>(3), {{0, 1, 2}}}, "");
  EXPECT_THAT(refusal_of("a.glb", contents("a.glb")), HasSubstr("nan"));
}

}  // namespace
}  // namespace spindrift
