#include "host/io/model.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/compare/picture_difference.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/material.h"
#include "host/io/mesh_file.h"
#include "host/io/png.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/gltf.h"
#include "support/mesh_texts.h"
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

// Seeded mutations of sound files, under the sanitizers. SPINDRIFT_FUZZ_RUNS asks for more of each kind.
class MeshFuzz : public InFolder {
 protected:
  void TearDown() override {
    fmt::print("{} accepted, {} refused\n", accepted_, refused_);
    EXPECT_GT(accepted_, 0);
    EXPECT_GT(refused_, 0);
  }

  static int runs(int usual) {
    const char* wanted = std::getenv("SPINDRIFT_FUZZ_RUNS");
    return wanted != nullptr ? std::stoi(wanted) : usual;
  }

  // Any other exception fails the test.
  void try_to_read(const std::string& file) {
    try {
      const Model model = read_model(file);
      ++accepted_;
      for (const ModelTriangle& triangle : model.triangles) ASSERT_LT(triangle.material, model.materials.size());
      for (const Material& material : model.materials) ASSERT_TRUE(material.opacity >= 0 && material.roughness <= 1);
      ASSERT_TRUE(std::isfinite(model.waterplanes.size_at(0).x));
    } catch (const InputError& error) {
      ++refused_;
      EXPECT_THAT(error.what(), HasSubstr(file));
    }
  }

  template <class Items>
  auto pick(const Items& items) {
    return *std::next(items.begin(), dice_.whole(0, static_cast<int>(items.size()) - 1));
  }

  std::string mutated(std::string text) {
    const std::vector<std::string> words{"-1", "0",  "1e39", "nan", "4294967296",  "\\\n", "\"",
                                         " ",  "\n", "/",    "//",  "-2147483648", "\xFF"};
    for (int change = dice_.whole(1, 3); change > 0 && !text.empty(); --change) {
      const int place = dice_.whole(0, static_cast<int>(text.size()) - 1);
      switch (dice_.whole(0, 3)) {
        case 0: text[place] = static_cast<char>(dice_.whole(0, 255)); break;
        case 1: text.replace(place, dice_.whole(0, 2), pick(words)); break;
        case 2: text.erase(place, dice_.whole(1, 20)); break;
        default: text.insert(place, text.substr(dice_.whole(0, place), dice_.whole(1, 20)));
      }
    }
    return text;
  }

  Dice dice_{1};

 private:
  int accepted_ = 0, refused_ = 0;
};

TEST_F(MeshFuzz, GltfValues) {
  const Json values = Json::parse(R"([-1, 0, 1, 2, 3, 4, 5, 255, 5120, 5125, 5130, 65536, 2147483647, -2147483648,
    18446744073709551615, 0.5, -1e300, 1e300, null, true, "", "VEC4", "MAT4", "SCALAR", "MASK", "INDICES", "OCTAHEDRAL", [], {}, [0], [1, 1]])");
  const std::array seeds{elaborate_board(), elaborate_board(), meshopt_board(), draco_board()};
  for (int run = 0; run < runs(400); ++run) {
    GltfBoard board = pick(seeds);
    for (int change = dice_.whole(1, 3); change > 0; --change) {
      const Json leaves = board.json.flatten();
      Json::json_pointer place(std::next(leaves.begin(), dice_.whole(0, static_cast<int>(leaves.size()) - 1)).key());
      if (dice_.whole(0, 5) == 0 && place.parent_pointer().to_string().size() > 10) place.pop_back();
      board.json[place] = pick(values);
    }
    if (!board.json["buffers"][0].is_object()) continue;
    SCOPED_TRACE(board.json.dump());
    board.save("a.gltf");
    try_to_read("a.gltf");
  }
}

TEST_F(MeshFuzz, GlbBytes) {
  std::vector<std::string> seeds;
  for (const GltfBoard& board : {elaborate_board(), meshopt_board(), draco_board()}) {
    board.save("a.glb");
    seeds.push_back(contents("a.glb"));
  }
  for (int run = 0; run < runs(300); ++run) {
    std::string bytes = pick(seeds);
    // Mostly in the header or the binary chunk, since the JSON has a test of its own.
    const int last = static_cast<int>(bytes.size()) - 1;
    for (int change = dice_.whole(1, 4); change > 0; --change)
      bytes[dice_.whole(0, 9) == 0 ? dice_.whole(0, 19) : last - dice_.whole(0, 350)] =
          static_cast<char>(dice_.whole(0, 255));
    write_file("a.glb", bytes);
    SCOPED_TRACE(run);
    try_to_read("a.glb");
  }
}

TEST_F(MeshFuzz, ObjAndMtlText) {
  write_png("t.png", picture_of(1, 1, {100, 120, 250, 128}).view(), Encoding::kSrgb);
  const std::string mesh =
      "mtllib a.mtl b.mtl\nv 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nvt 0 1\nvn 0 0 1\nusemtl a\nf 1/1/1 2/1/1 3/1/1 "
      "-1//1\nf 1 2 4\n";
  const std::string library =
      "newmtl a\nKd 1 0,5 0\nNs 9\nd 0.5\nillum 3\nmap_Kd -s 2 2 1 -o 1 1 1 -clamp on t.png\nmap_d t.png\nbump -bm 2 "
      "t.png\nmap_Pr t.png\n";
  for (int run = 0; run < runs(400); ++run) {
    write_file("a.obj", run % 2 == 0 ? mutated(mesh) : mesh);
    write_file("a.mtl", run % 2 == 0 ? library : mutated(library));
    SCOPED_TRACE(contents("a.obj") + contents("a.mtl"));
    try_to_read("a.obj");
  }
}

TEST_F(MeshFuzz, AssimpsFormats) {
  for (int run = 0; run < runs(60); ++run) {
    const auto [file, text] = pick(kAssimpTriangles);
    write_file(file, mutated(std::string(text)));
    SCOPED_TRACE(contents(file));
    try_to_read(std::string(file));
  }
}

}  // namespace
}  // namespace spindrift
