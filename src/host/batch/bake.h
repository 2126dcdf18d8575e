// The sea for other programs: each cascade's periodic tile as maps, and a patch of the whole sea as a mesh.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/batch/output_pattern.h"
#include "host/batch/resume.h"
#include "host/io/json.h"
#include "host/scene/scene.h"
#include "host/simulation/foam_simulation.h"
#include "host/simulation/prober.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"

namespace spindrift {

enum class BakedMap { kDisplacement, kNormal, kFoam, kVelocity };
inline constexpr std::array kBakedMapNames{"displacement", "normal", "foam", "velocity"};

struct MeshPatch {
  double size;  // m a side
  int cells;    // a side
  Vec2d centre{};
  std::optional<int> followed_object = {};  // from which the centre then counts
};

struct BakeJob {
  std::vector<BakedMap> maps;
  std::optional<MeshPatch> patch;
  OutputPattern pattern;

  [[nodiscard]] OutputPattern map_files(BakedMap map, std::size_t cascade) const;
  [[nodiscard]] OutputPattern mesh_files() const;
  [[nodiscard]] std::vector<FileSeries> files(const World& world) const;
  // The most memory that making and writing one mesh takes.
  [[nodiscard]] std::size_t mesh_bytes() const;
  // The files, the tiles' sizes and the axes.
  [[nodiscard]] Json description(const World& world) const;
  void bake(const World& world, Prober& prober, int frame) const;

 private:
  [[nodiscard]] std::uint64_t mesh_hash(const SceneDescription& scene) const;
  void bake_foam(const World& world, FoamSimulation& foam, int frame) const;
};

}  // namespace spindrift
