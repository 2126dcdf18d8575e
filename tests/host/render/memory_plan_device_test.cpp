#include <gtest/gtest.h>

#include <memory>

#include "host/frame/pass.h"
#include "host/render/memory_plan.h"
#include "host/render/pass_renderer.h"
#include "host/world/world.h"
#include "support/devices.h"
#include "support/forwarding_device.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

ON_EVERY_DEVICE(PlannedMemory);

// A GPU has buffers that the CPU lacks.
TEST_P(PlannedMemory, CoversWhatAFrameAllocates) {
  const World world(small_scene("buoy"));
  const auto device = std::make_shared<CountingDevice>(open());
  const RenderOptions options{.may_be_compressed = true};
  PassRenderer renderer(world, device);
  report_of(renderer, bands_of(world.scene, 1, options).front());

  EXPECT_LE(device->peak_bytes, renderer_memory(world, options, device->is_gpu()));
}

}  // namespace
}  // namespace spindrift
