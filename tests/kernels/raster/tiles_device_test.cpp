#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <memory>
#include <set>
#include <vector>

#include "host/stages/rasteriser.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/raster/binning.h"
#include "kernels/raster/mesh.h"
#include "reference/ray_cast.h"
#include "support/devices.h"
#include "support/meshes.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

ON_EVERY_DEVICE(Raster);

// Were a pixel in two triangles, it would go to the other when their ids are reversed.
TEST_P(Raster, AFlatMeshCoversEachPixelExactlyOnce) {
  const std::unique_ptr<Device> device = open();
  for (const int cells : {2, 9, 50}) {
    TriangleList list = flat_mesh(cells, cells, cells);
    const std::vector<int> forward = rasterise(*device, list).ids;
    std::ranges::reverse(list.triangles);
    const std::vector<int> backward = rasterise(*device, list).ids;
    for (std::size_t pixel = 0; pixel < forward.size(); ++pixel) {
      ASSERT_NE(forward[pixel], kSkyId) << pixel;
      ASSERT_EQ(forward[pixel] + backward[pixel], std::ssize(list.triangles) - 1) << pixel;
    }
  }
}

TEST_P(Raster, OfEquallyNearTrianglesTheLeastIdWins) {
  TriangleList list = TriangleList::empty(40, 40);
  for (int copy = 0; copy < 200; ++copy)
    list.add(list.behind({-5, -5}, 2), list.behind({90, -5}, 3), list.behind({-5, 90}, 4));
  EXPECT_EQ(rasterise(*open(), list).ids, std::vector<int>(1600, 0));
}

TEST_P(Raster, AgreesWithRayCastingOnHugeAndClippedTriangles) {
  const std::unique_ptr<Device> device = open();
  for (const TriangleList& list : {huge_triangles(1), triangles_through_near_plane(1)}) {
    const std::vector<int> ids = rasterise(*device, list).ids;
    EXPECT_GT(std::set(ids.begin(), ids.end()).size(), 4U);
    for (int pixel = 0; pixel < std::ssize(ids); ++pixel) {
      const int nearest = reference::nearest_triangle(list, pixel);
      ASSERT_TRUE(ids[pixel] == nearest || reference::is_a_close_call(list, pixel, ids[pixel], nearest)) << pixel;
    }
  }
}

// In one slanted plane, so that the last bit of each depth picks the winner.
TEST_P(Raster, RoundsDepthExactlyAsTheCpuDoes) {
  Dice dice(5);
  TriangleList list = TriangleList::empty(90, 60);
  const auto on_plane = [&] {
    const Vec2d pixel{dice.between(0, 90), dice.between(0, 60)};
    const Vec2d snapped{std::round(pixel.x), std::round(pixel.y)};
    return list.behind(snapped, 1 / (0.1 + 0.007 * snapped.x + 0.003 * snapped.y));
  };
  for (int i = 0; i < 100; ++i) {
    const std::array corners{on_plane(), on_plane(), on_plane()};
    list.add(corners[0], corners[1], corners[2]);
  }
  EXPECT_TRUE(rasterise(*open(), list).ids == rasterise(*open_cpu_device(*usable_instruction_sets().back()), list).ids);
}

// A GPU draws such tiles apart, with memory that it must leave clear for the next picture.
TEST_P(Raster, HeavyTilesGiveExactlyTheCpusPixels) {
  const std::unique_ptr<Device> device = open();
  const std::unique_ptr<Device> baseline = open_cpu_device(*usable_instruction_sets().back());
  Dice dice(4);
  for (const double top : {70, 140}) {
    TriangleList list = TriangleList::empty(333, 201);
    for (int i = 0; i < 85 * 2 * kLightTileEntries; ++i) {
      const Vec2d centre{dice.between(200, 333), top + dice.between(0, 9)};
      const auto corner = [&] {
        return list.behind(centre + Vec2d{dice.between(-6, 6), dice.between(-2, 2)}, dice.between(2, 3));
      };
      const std::array corners{corner(), corner(), corner()};
      list.add(corners[0], corners[1], corners[2]);
    }
    EXPECT_TRUE(rasterise(*device, list).ids == rasterise(*baseline, list).ids);
  }
}

TEST_P(Raster, BinsForcedTinyGrowAndGiveTheSamePicture) {
  const std::unique_ptr<Device> device = open();
  for (const TriangleList& list : {slivers(1), triangles_through_near_plane(2)}) {
    const Rasterised cramped = rasterise(*device, list, Rasteriser::Capacity{1, 1});
    const Rasterised roomy = rasterise(*device, list, Rasteriser::Capacity{100'000, 1000});
    EXPECT_GT(cramped.attempts, 1);
    EXPECT_EQ(roomy.attempts, 1);
    EXPECT_TRUE(cramped.ids == roomy.ids);
  }
}

TEST_P(Raster, GivesExactlyTheCpusPixelsForAwkwardTriangles) {
  const std::unique_ptr<Device> device = open();
  const std::unique_ptr<Device> baseline = open_cpu_device(*usable_instruction_sets().back());
  for (const TriangleList& list : {slivers(3), huge_triangles(3), triangles_through_near_plane(3)})
    EXPECT_TRUE(rasterise(*device, list).ids == rasterise(*baseline, list).ids);
}

}  // namespace
}  // namespace spindrift
