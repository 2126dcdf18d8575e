#include "peers/llvmpipe.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/stages/raster_stage.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "reference/ray_cast.h"
#include "support/meshes.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// Of the pixels of all the lists judged, the share on which both rasterisers pick the same triangle.
class Judge : public testing::Test {
 protected:
  void judge(const TriangleList& list, const std::vector<int>& ours) {
    const Llvmpipe llvmpipe(list, Llvmpipe::Output::kIds);
    ASSERT_THAT(Llvmpipe::name(), testing::HasSubstr("llvmpipe"));
    llvmpipe.draw();
    const std::vector<int> theirs = llvmpipe.read();
    ASSERT_GT(std::set(theirs.begin(), theirs.end()).size(), 2U);
    pixels_ += std::ssize(ours);
    for (int pixel = 0; pixel < std::ssize(ours); ++pixel) {
      if (ours[pixel] == theirs[pixel]) continue;
      ++disputed_;
      if (reference::is_a_close_call(list, pixel, ours[pixel], theirs[pixel])) continue;
      // llvmpipe cuts a clipped triangle into a fan, and can misjudge depth along a sliver of that fan. Such a pixel is
      // on no edge that we know of, so a ray in double precision must take our side.
      ++on_their_edges_;
      const auto is_clipped = [&](int vertex) { return (list.screen[vertex].w & kNeedsClipping) != 0; };
      EXPECT_TRUE(theirs[pixel] != kSkyId && std::ranges::any_of(list.triangles[theirs[pixel]], is_clipped)) << pixel;
      EXPECT_EQ(ours[pixel], reference::nearest_triangle(list, pixel)) << pixel;
    }
  }

  void judge_family(TriangleList (*family)(unsigned)) {
    for (unsigned seed = 1; seed <= 20; ++seed) judge(family(seed), rasterise(*open_cpu_device(), family(seed)).ids);
  }

  void TearDown() override {
    fmt::print("llvmpipe differs on {} of {} pixels; {} of them within triangles that it clipped\n", disputed_, pixels_,
               on_their_edges_);
    EXPECT_LE(disputed_ * 10'000, pixels_);
  }

 private:
  long pixels_ = 0;
  long disputed_ = 0;
  long on_their_edges_ = 0;
};

TEST_F(Judge, AgreesOnSeaMeshes) {
  for (const SceneDescription& scene :
       {scene_with("open-sea"), scene_with("classic"),
        scene_with("sunset", {"camera.roll=33", "camera.fov=110", "wind.speed=12", "output.width=1001"})}) {
    const World world(scene);
    PassRenderer renderer(world, open_cpu_device());
    const Pass pass = whole_frame(scene, 1, ViewMode::kId);
    draw(renderer, pass);
    judge(TriangleList::of_sea(world, pass, renderer), renderer.stage<RasterStage>().visibility().read());
  }
}

TEST_F(Judge, AgreesOnSlivers) { judge_family(slivers); }
TEST_F(Judge, AgreesOnHugeTriangles) { judge_family(huge_triangles); }
TEST_F(Judge, AgreesAcrossTheNearPlane) { judge_family(triangles_through_near_plane); }

TEST_F(Judge, AgreesOnSharedEdges) {
  judge_family([](unsigned seed) { return flat_mesh(seed, 30, 20); });
}

}  // namespace
}  // namespace spindrift
