#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "host/io/files.h"
#include "host/io/material.h"
#include "host/io/model.h"
#include "host/io/png.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/gltf.h"

namespace spindrift {
namespace {

class Mtl : public InFolder {
 protected:
  static Model read(const std::string& library, const std::string& header = "mtllib m.mtl\nusemtl a") {
    write_file("m.mtl", library);
    write_file("m.obj", header + "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nf 1/1 2/1 \\\n 3/1\n");
    return read_model("m.obj");
  }
  static const Material& material(const Model& model) { return model.materials[model.triangles[0].material]; }
};

TEST_F(Mtl, ColoursAreReadAsTheyAreTyped) {
  for (const char* line : {"Kd 0.5", "Kd 0,5 0,5 0,5", "kd\t+0.5 .5 5e-1 # grey", "  KD 0.5 0.5 0.5\r"}) {
    const Model model = read(fmt::format("newmtl a\n{}\n", line));
    EXPECT_TRUE(model.vertices[0].colour == grey(0.5f)) << line;
    EXPECT_THAT(model.warnings, IsEmpty()) << line;
  }
  EXPECT_THAT(read("newmtl a\nKd spectral red.rfl\nmap_Ks a.png\n").warnings,
              ElementsAre(AllOf(HasSubstr("Kd spectral"), HasSubstr("map_Ks"))));
}

TEST_F(Mtl, LibrariesAndNamesMayHaveSpacesQuotesAndBackslashes) {
  std::filesystem::create_directory("Parts");
  write_file("Parts/my paints.mtl", "newmtl hull 1\nKd 0 1 0\nnewmtl hull 2\nKd 1 0 0\n");
  for (const char* names : {"Parts/my paints.mtl", R"("parts\MY PAINTS.MTL")", R"(m.mtl  .\Parts\my paints.mtl)",
                            "m.mtl\nmtllib\tParts/my paints.mtl"})
    EXPECT_TRUE(read("", fmt::format("mtllib {}\nusemtl hull 2", names)).vertices[0].colour == (Vec3f{1, 0, 0}))
        << names;
  EXPECT_THAT(read("", "mtllib m.mtl\nusemtl rust").warnings, ElementsAre(HasSubstr("\"rust\"")));
  EXPECT_THAT(read("", "mtllib gone.mtl\nusemtl rust").warnings, ElementsAre(HasSubstr("gone.mtl")));
}

TEST_F(Mtl, TexturesAreFoundAndPlacedByTheirOptions) {
  write_png("my hull.png", picture_of(2, 1, {255, 0, 0, 0, 0, 255}).view(), Encoding::kSrgb);
  const Model model =
      read("newmtl a\nmap_kd -s 2 2 1 -o 0.25 0 0 -clamp on C:\\Users\\me\\MY HULL.PNG\nmap_d \"my hull.png\"\n");
  EXPECT_THAT(model.warnings, IsEmpty());
  ASSERT_TRUE(material(model).colour_map && material(model).coverage_map);
  EXPECT_EQ(material(model).wrap[0], TextureWrap::kClamp);
  EXPECT_TRUE(model.vertices[0].uv == (Vec2f{1.25f, 0.5f}));
  EXPECT_THAT(model.dependencies, testing::Contains(std::filesystem::absolute("my hull.png")));
}

TEST_F(Mtl, ABumpMapIsUsedOnlyIfItHoldsNormals) {
  write_png("normals.png", picture_of(1, 1, {128, 128, 255}).view(), Encoding::kSrgb);
  write_png("heights.png", picture_of(1, 1, {90, 90, 90}).view(), Encoding::kSrgb);
  const Model glass = read("newmtl a\nmap_Bump -bm 0.5 normals.png\nd 0.25\nKe 0 2 0\n");
  EXPECT_TRUE(material(glass).normal_map);
  EXPECT_EQ(material(glass).normal_scale, 0.5f);
  EXPECT_EQ(material(glass).opacity, 0.25f);
  EXPECT_EQ(material(glass).emission.y, 2);
  EXPECT_THAT(read("newmtl a\nbump heights.png\n").warnings, ElementsAre(HasSubstr("bump maps")));
}

TEST_F(Mtl, Utf16AndBareKeywordsChangeNothing) {
  const std::uint64_t plain = read("newmtl a\nKd 1 0 0\n").hash;
  std::string wide = "\xFF\xFE";
  for (const char letter : contents("m.obj") + "f\nv\n") wide += {letter, '\0'};
  write_file("wide.obj", wide);
  EXPECT_EQ(read_model("wide.obj").hash, plain);
}

}  // namespace
}  // namespace spindrift
