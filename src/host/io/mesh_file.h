// Triangle meshes as OBJ, glTF and GLB files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/math/vector.h"

namespace spindrift {

struct TriangleMesh {
  std::vector<Vec3f> positions;
  std::vector<Vec3f> normals;
  std::vector<Vec3<unsigned>> triangles;  // anticlockwise from the front
  Vec3d origin = {};            // that the positions count from, which keeps them precise far from the world's
  std::vector<Vec2f> uvs = {};  // with v down, as glTF has it
  // OBJ has no place for these two.
  std::vector<Vec3f> velocities = {};
  std::vector<float> foam = {};
};

// OBJ has no length or end of its own, by which a cut-off file could be told.
inline constexpr std::string_view kObjEnding = "# end\n";

// `format` is ".obj", ".gltf" or ".glb". Each is one file.
void write_mesh(const std::filesystem::path& path, std::string_view format, const TriangleMesh& mesh,
                const std::string& comment);

}  // namespace spindrift
