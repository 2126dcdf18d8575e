#include "host/render/memory_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <memory>
#include <string>

#include "host/frame/pass.h"
#include "host/io/json.h"
#include "host/render/pass_renderer.h"
#include "host/scene/presets.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "support/command_line.h"
#include "support/forwarding_device.h"
#include "support/linear_rows.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

void expect_true_plan(const std::string& name, const Keys& keys, const RenderOptions& options = {}) {
  const World world(scene_with(name, Keys{"output={width=960,height=540,frames=1}"} + keys));
  const auto device = std::make_shared<CountingDevice>(open_cpu_device());
  PassRenderer renderer(world, device);
  for (const int frame : world.scene.output.frames) {
    for (const Pass& band : bands_of(world.scene, frame, options)) report_of(renderer, band);
  }

  const double ratio = static_cast<double>(renderer_memory(world, options, false)) / device->peak_bytes;
  fmt::print("{} {}: {:.2f} times {} MB\n", name, keys, ratio, device->peak_bytes / 1'000'000);
  EXPECT_GE(ratio, 1) << name;
  // Buffers may grow by a quarter. The plan also allows for light shafts and gusts, which a scene may turn out to lack.
  EXPECT_LE(ratio, 1.25 + 8e6 / device->peak_bytes) << name;
}

TEST(MemoryPlan, CoversWhatEachBuiltInSceneAllocatesWithLittleToSpare) {
  for (const Preset& preset : presets()) {
    // The plan is for the worst weather of the shot.
    expect_true_plan(std::string(preset.name), preset.name == "gathering-storm" ? Keys{"output.frames=1200"} : Keys{});
  }
}

TEST(MemoryPlan, FollowsEachKeyThatCostsMemory) {
  for (const char* key : {"sea.resolution=1024", "render.triangle_size=2", "foam.lifetime=30",
                          "render={samples=2,bloom=0.1,transparent=true}", "output={width=8200,height=1100}"})
    expect_true_plan("open-sea", {key});
  // The mesh grows as the camera tilts down.
  expect_true_plan("open-sea", {"render.triangle_size=2", "output.frames='1-2'",
                                "camera.pitch=[{time=0,value=10},{time=0.03,value=-20}]"});
  expect_true_plan("boat", {"render.samples=2"}, kEveryPass);
}

using MemoryEstimate = InFolder;

TEST_F(MemoryEstimate, CoversTheWholeProcess) {
  for (const char* name : {"open-sea", "boat"}) {
    const Words job{name, "--size", "1080p", "--frames", "1-6", "--backend", "cpu", "--threads", "2"};
    const Json report = Json::parse(run(Words{"info", "--json"} + job).out);
    rusage usage{};
    int status = 0;
    wait4(start_program(Words{SPINDRIFT_PROGRAM, "render", "--quiet"} + job), &status, 0, &usage);
    ASSERT_EQ(status, 0);

    const double ratio = report.at("job").at("memory_bytes").get<double>() / (1024.0 * usage.ru_maxrss);
    fmt::print("{}: {:.2f} times {} MB\n", name, ratio, usage.ru_maxrss / 1000);
    EXPECT_GE(ratio, 1) << name;
    EXPECT_LE(ratio, 1.6) << name;
  }
}

}  // namespace
}  // namespace spindrift
