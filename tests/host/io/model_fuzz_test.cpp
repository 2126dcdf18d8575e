#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/json.h"
#include "host/io/material.h"
#include "host/io/model.h"
#include "host/io/png.h"
#include "support/command_line.h"
#include "support/gltf.h"
#include "support/mesh_texts.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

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
