#include "host/frame/cell_blocks.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/world/world.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/spray/spray_cells.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr CellQuery kQuery{130, 0.06, 4, 0, {}, {3, 2}};

struct Selection {
  Camera camera;
  std::vector<CellBlock> blocks;
  CellLod lod{};

  explicit Selection(const Keys& keys) {
    const World world(scene_with("classic", keys));
    const Extent picture{world.scene.output.width, world.scene.output.height};
    camera = place_camera(world.scene, world.ocean, whole_frame(world.scene, 1));
    select_cell_blocks(kQuery, camera, picture, 1, blocks);
    lod = cell_lod(kQuery, camera, picture);
  }
};

TEST(CellBlocks, TheirLevelsAddUpToOneSeaAtEveryDistance) {
  const Selection view({"camera={projection='perspective',position=[1000.3,3,-77],heading=0,pitch=-10,fov=50}"});
  const SprayCells cells{view.blocks.data(), static_cast<int>(view.blocks.size()), view.lod};
  for (float ahead = 5; ahead < 340; ahead *= 1.13f) {
    const Vec2f point = horizontal(view.camera.view.eye) + Vec2f{0.21f * ahead, -ahead};
    double sum = 0;
    for (int i = 0; i < cells.block_count * kBlockCells; ++i) {
      const Cell<float> cell = cells.cell(Items<float>{i % kBlockCells, i / kBlockCells, 1});
      const Vec2f within = (point - cell.corner) * (1 / cell.size);
      if (std::floor(within.x) == 0 && std::floor(within.y) == 0) sum += cell.within_range * cell.past_finer;
    }
    EXPECT_NEAR(sum, 1, 0.07) << ahead;
  }
}

TEST(CellBlocks, AreBoundedForAnyLensAndSize) {
  for (const double fov : {1.0, 3.0, 10.0, 50.0, 160.0}) {
    for (const double pitch : {0, -5, -90}) {
      const Selection view(
          {fmt::format("camera={{projection='perspective',position=[0,1,0],pitch={},fov={}}}", pitch, fov),
           "output={width=7680,height=4320}"});
      EXPECT_LT(view.blocks.size(), 7000U) << fov << " " << pitch;
    }
  }
}

}  // namespace
}  // namespace spindrift
