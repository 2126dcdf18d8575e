#include "kernels/surface/cull_clusters.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/stages/vertex_stage.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/device/kernel.h"
#include "kernels/film/view_mode.h"
#include "kernels/raster/projection.h"
#include "support/forwarding_device.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class DeviceThatCullsNothing final : public ForwardingDevice {
 public:
  using ForwardingDevice::ForwardingDevice;

  void dispatch(const KernelCall& call) override {
    if (call.code != &kKernelCode<CullClusters>) return ForwardingDevice::dispatch(call);
    clear(static_cast<const CullClusters*>(call.parameters)->outcodes, call.extent.width * sizeof(int));
  }
};

std::vector<ScreenVertex> vertices_of(const World& world, int frame, std::unique_ptr<Device> device) {
  PassRenderer renderer(world, std::move(device));
  draw(renderer, whole_frame(world.scene, frame, ViewMode::kId));
  return renderer.stage<VertexStage>().screen().read();
}

TEST(ClusterCulling, SkipsOnlyVerticesThatWouldLieOutsideThePictureAndMostOfThose) {
  std::size_t outside = 0;
  std::size_t skipped = 0;
  for (int seed = 1; seed <= 60; ++seed) {
    Dice dice(seed);
    const double fov = dice.log_between(5, 100);
    Keys keys{fmt::format("camera.position=[0,{},0]", dice.log_between(0.5, 60)),
              fmt::format("camera.fov={}", fov),
              fmt::format("camera.pitch={}", seed % 2 == 0 ? dice.between(-90, 0) : dice.between(-0.3, 0.3) * fov),
              fmt::format("camera.heading={}", dice.between(0, 360)),
              fmt::format("camera.roll={}", dice.between(-180, 180)),
              fmt::format("sea.choppiness={}", dice.between(0, 2)),
              fmt::format("wind.speed={}", dice.between(2, 14)),
              "render.triangle_size=2",
              "sky.type=gradient"};
    if (seed % 3 == 0) keys = keys + Keys{"waves.steep={type='gerstner',amplitude=0.6,wavelength=9}", "wind.speed=1"};
    const World world(small_scene(seed % 10 == 0 ? "boat" : "open-sea", keys));
    const std::vector<ScreenVertex> culled = vertices_of(world, seed, open_cpu_device());
    const std::vector<ScreenVertex> all =
        vertices_of(world, seed, std::make_unique<DeviceThatCullsNothing>(open_cpu_device()));
    for (std::size_t i = 0; i < all.size(); ++i) {
      outside += (all[i].w & kOutsideAny) != 0 ? 1 : 0;
      if (culled[i].z == all[i].z) continue;
      ++skipped;
      const int sides = culled[i].w & kOutsideAny;
      ASSERT_TRUE(sides != 0 && (all[i].w & sides) == sides) << fmt::format("{}: {}", seed, fmt::join(keys, " "));
    }
  }
  EXPECT_GT(skipped, outside / 2);
}

}  // namespace
}  // namespace spindrift
