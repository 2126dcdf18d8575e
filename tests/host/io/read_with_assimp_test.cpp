#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "host/io/files.h"
#include "host/io/model.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/mesh_texts.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

using Assimp = InFolder;

TEST_F(Assimp, EachFormatGivesMetresWithYUpAndItsColour) {
  for (const auto& [file, text] : kAssimpTriangles) {
    SCOPED_TRACE(file);
    write_file(file, text);
    const Model model = read_model(file);
    EXPECT_EQ(model.triangles.size(), 1U);
    EXPECT_NEAR(model.high.x, 2, 1e-5);
    EXPECT_NEAR(model.high.y, 1, 1e-5);
    EXPECT_TRUE(model.vertices[0].colour == (file == "a.stl" ? grey(kDefaultAlbedo) : Vec3f{1, 0, 0}));
    EXPECT_THAT(model.warnings, IsEmpty());
  }
  EXPECT_EQ(scene_with("open-sea", {"objects.a={mesh='a.stl',up='z'}"}).objects[0].model->low.z, -1);
}

TEST_F(Assimp, AFileThatIsCutOffAnywhereIsRefused) {
  for (const auto& [file, text] : kAssimpTriangles) {
    for (std::size_t size = 0; size + 2 < text.size(); size += text.size() / 24) {
      write_file(file, text.substr(0, size));
      EXPECT_THAT(refusal([name = file] { read_model(name); }), AllOf(HasSubstr(file), HasSubstr("cut off"))) << size;
    }
  }
}

TEST_F(Assimp, ACountThatNoFileCouldHoldIsRefused) {
  write_file("a.ply",
             "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty float x\nelement face 1\n"
             "property list int int vertex_indices\nend_header\n1234\xFF\xFF\xFF\x3F....");
  // Without the sanitizer, which would end the child itself.
  const int status =
      wait_status(start_program({SPINDRIFT_PROGRAM, "info", "classic", "--set", "objects.a.mesh=a.ply"}));
  EXPECT_EQ(WEXITSTATUS(status), 2);
}

}  // namespace
}  // namespace spindrift
