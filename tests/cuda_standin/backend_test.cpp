// The CUDA back end's host code, under conditions that only the stand-in can make.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "cuda_standin/standin.h"
#include "host/compare/picture_difference.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/render/pass_renderer.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/cuda/cuda_device.h"
#include "kernels/device/device.h"
#include "support/command_line.h"
#include "support/devices.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class CudaOnStandIn : public InFolder {
 protected:
  void SetUp() override {
    standin::reset();
    require_gpu_code();
    standin::reset();
  }
  void TearDown() override {
    EXPECT_EQ(standin::live_resources(), 0U);
    standin::reset();
  }
};

TEST_F(CudaOnStandIn, EveryCallMadeToFailGivesAClearErrorAndNoLeak) {
  const Words job{"render",
                  "open-sea",
                  "--backend",
                  "cuda",
                  "--threads",
                  "1",
                  "-q",
                  "-f",
                  "1",
                  "-s",
                  "8x8",
                  "-o",
                  "out/f.png",
                  "--set",
                  "sea={resolution=32,tiles=[40]}",
                  "--set",
                  "sky.type=gradient",
                  "--set",
                  "foam.lifetime=0.1",
                  "--set",
                  "waves.long.type=gerstner",
                  "--set",
                  "camera={position=[0,900,0],pitch=-90,fov=5}",
                  "--set",
                  "render.triangle_size=64"};
  ASSERT_EQ(run(job).status, 0);  // Thrust asks about the device only once
  const standin::Machine with_no_spare_gpu{.device_count = 1};
  standin::reset(with_no_spare_gpu);
  ASSERT_EQ(run(job).status, 0);
  const std::string picture = contents("out/f.png");
  const long calls = standin::counts().calls;
  std::set<std::string> reported;
  for (long call = 0; call < calls; ++call) {
    std::filesystem::remove("out/f.png");
    standin::reset(with_no_spare_gpu);
    standin::fail_call(call);
    const Outcome outcome = run(job);
    const std::string name = standin::counts().failed_call;
    SCOPED_TRACE(fmt::format("call {}, {}", call, name));
    ASSERT_EQ(standin::live_resources(), 0U);
    if (outcome.status == 0) {
      // Only clean-up may fail unreported, and it harms no frame.
      EXPECT_THAT(name, testing::AnyOf(HasSubstr("Free"), HasSubstr("Destroy"), "cudaStreamSynchronize",
                                       "cudaDeviceSynchronize", "cudaSetDevice"));
      EXPECT_TRUE(contents("out/f.png") == picture);
    } else {
      reported.insert(name);
      EXPECT_THAT(outcome.status, testing::AnyOf(1, 3));
      EXPECT_THAT(outcome.log, testing::ContainsRegex("^spindrift: .*(CUDA|cuFFT) failed to [a-z]+.*: .+"));
    }
  }
  EXPECT_THAT(reported,
              testing::IsSupersetOf({"cudaMalloc", "cudaHostAlloc", "cudaLaunchKernelExC", "cudaMemcpyAsync",
                                     "cudaEventSynchronize", "cudaStreamWaitEvent", "cufftPlanMany", "cufftExecC2R"}));
  RecordProperty("calls", static_cast<int>(calls));
}

TEST_F(CudaOnStandIn, ASteadyFrameAllocatesNothingAndWaitsOnlyAtItsEnd) {
  const World world(small_scene("open-sea", {"waves.long.type=gerstner"}));
  PassRenderer renderer(world, open_cuda_device(0));
  for (const bool is_compressed : {false, true}) {
    const auto frame = [&](int number) {
      return bands_of(world.scene, number, {.may_be_compressed = is_compressed}).front();
    };
    const HostBuffer<std::uint8_t> result(renderer.device(), most_result_bytes(frame(1)));
    renderer.render(frame(1), result.data());
    const standin::Counts before = standin::counts();
    renderer.render(frame(2), result.data());
    EXPECT_EQ(standin::counts().allocations, before.allocations);
    EXPECT_EQ(standin::counts().host_waits, before.host_waits + 1);
  }
}

TEST_F(CudaOnStandIn, ANewSeedWindSunOrCameraAllocatesNothingAndMakesNoPlan) {
  const Keys base{"output.width=64", "output.height=36", "sky.clouds=0.2"};
  auto world = std::make_unique<const World>(small_scene("open-sea", base));
  PassRenderer renderer(*world, open_cuda_device(0));
  const HostBuffer<std::uint8_t> result(renderer.device(), most_result_bytes(whole_frame(world->scene, 1)));
  renderer.render(whole_frame(world->scene, 1), result.data());
  const long before = standin::counts().allocations;
  // Each looks down, and so needs no more triangles than the first.
  for (const char* row : {"sea.seed=2", "wind.speed=9.5", "sun.elevation=40", "sky.visibility=9000"}) {
    auto next =
        std::make_unique<const World>(small_scene("open-sea", base + Keys{"camera.pitch=-30", row}), world.get());
    renderer.load(*next);
    world = std::move(next);
    renderer.render(whole_frame(world->scene, 2), result.data());
    EXPECT_EQ(standin::counts().allocations, before) << row;
  }
}

TEST_F(CudaOnStandIn, WorkThatEndsSoonIsPolledForWithNoSleep) {
  const std::unique_ptr<Device> device = open_cuda_device(0);
  Buffer<int> zeros(*device);
  HostBuffer<int> found(*device, 1);
  standin::reset({.is_done_when_polled = true});
  device->download(found.data(), zeros.fill_with_zeros(1), sizeof(int));
  device->wait();
  EXPECT_EQ(*found.data(), 0);
  EXPECT_EQ(standin::counts().host_waits, 0);
}

TEST_F(CudaOnStandIn, ADriverThatIsTooOldIsNamedAsTheCause) {
  // One that can't start this runtime, and one that only can't compile its PTX.
  for (const int version : {CUDART_VERSION - 1000, CUDART_VERSION}) {
    standin::reset({.driver_version = version, .compiles_ptx = false});
    const auto says_why =
        AllOf(HasSubstr(fmt::format("driver supports CUDA {}.", version / 1000)), HasSubstr("update the driver"));
    const Outcome forced = run_small("render", "classic", {"-f", "1", "--backend", "cuda"});
    EXPECT_EQ(forced.status, 3);
    EXPECT_THAT(forced.log, says_why);
    EXPECT_THAT(run_small("render", "classic", {"-f", "1"}).log, AllOf(HasSubstr("on cpu"), says_why));
  }
}

TEST_F(CudaOnStandIn, ARunThroughPinnedBuffersAndTwoStreamsGivesTheCpusFrames) {
  EXPECT_THAT(run_small("render", "sunset", {"-f", "1-5", "-o", "gpu"}).log, HasSubstr("on cuda"));
  run_small("render", "sunset", {"-f", "1-5", "-o", "cpu", "--backend", "cpu"});
  EXPECT_THAT(run({"compare", "cpu", "gpu"}).out, HasSubstr("5 of 5 pictures match"));
  standin::reset({.runs_ahead = true});
  run_small("render", "sunset", {"-f", "1-2", "-o", "ahead"});
  EXPECT_EQ(run({"compare", "gpu", "ahead", "-f", "1-2", "--min-psnr", "100"}).status, 0);
}

TEST_F(CudaOnStandIn, BothEncodersKeepTheSamePixelsAndStampInFilesOfLikeSize) {
  for (const std::string look : {"render.transparent=false", "render.transparent=true"}) {
    for (const std::string encoder : {"auto", "cpu"})
      ASSERT_EQ(
          run_small("render", "open-sea", {"--set", look, "--encoder", encoder, "-f", "1", "-o", encoder + ".png"})
              .status,
          0);
    EXPECT_TRUE(read_image("auto.png") == read_image("cpu.png"));
    EXPECT_FALSE(contents("auto.png") == contents("cpu.png"));
    EXPECT_LT(contents("auto.png").size(), contents("cpu.png").size() * 6 / 5);
    const auto before_pixels = [](const std::string& file) { return file.substr(0, file.find("IDAT") - 4); };
    EXPECT_EQ(before_pixels(contents("auto.png")), before_pixels(contents("cpu.png")));
  }
}

TEST_F(CudaOnStandIn, CompareReportsEachStageAndSavesThePictures) {
  const Outcome outcome = run_small("compare", "open-sea", {"--json", "-o", "out"});
  EXPECT_EQ(outcome.status, 0);
  const Json report = Json::parse(outcome.out);
  Words stages;
  for (const Json& stage : report.at("stages")) stages.push_back(stage.at("name"));
  EXPECT_THAT(stages, ElementsAre("spectrum", "wave maps", "packed maps", "foam maps", "sky", "vertices", "visibility",
                                  "linear colour", "final pixels", "end to end"));
  EXPECT_EQ(report.at("psnr"),
            measure_difference(read_image("out/open-sea.0001.cpu.png"), read_image("out/open-sea.0001.cuda.png")).psnr);
  const Outcome strict = run_small("compare", "open-sea", {"-s", "200x100", "--min-psnr", "100"});
  EXPECT_EQ(strict.status, 4);
  EXPECT_THAT(strict.out, HasSubstr("The first stage that diverges is"));
}

TEST_F(CudaOnStandIn, TwoDevicesKeepTheirWorkApart) {
  const World world(small_scene("classic"));
  PassRenderer first(world, open_cuda_device(0));
  PassRenderer second(world, open_cuda_device(1));
  EXPECT_TRUE(draw(first, whole_frame(world.scene, 1)) == draw(second, whole_frame(world.scene, 1)));
  EXPECT_EQ(Json::parse(run({"devices", "--json"}).out)["cuda"]["devices"].size(), 2U);
}

TEST_F(CudaOnStandIn, TwoGpusShareARunAndGiveTheBytesOfOne) {
  const auto render = [](const std::string& devices) {
    standin::reset();
    return run_small("render", "classic", {"-f", "1-6", "--device", devices, "-o", devices + "/"});
  };
  render("1");
  EXPECT_THAT(standin::counts().launches, ElementsAre(testing::Key(1)));
  for (const std::string devices : {"all", "1,0"}) {
    EXPECT_EQ(render(devices).status, 0);
    EXPECT_THAT(standin::counts().launches, ElementsAre(testing::Key(0), testing::Key(1)));
    for (const std::string& name : files_in("1"))
      EXPECT_TRUE(contents("1/" + name) == contents(std::filesystem::path(devices) / name));
  }
  EXPECT_EQ(render("2").status, 3);
  EXPECT_EQ(render("0,0").status, 2);
}

TEST_F(CudaOnStandIn, AGpuLostInMidRunLeavesWholeFramesThatAResumeFinishes) {
  const auto render = [](const char* folder) {
    return run_small("render", "classic", {"-f", "1-8", "--device", "all", "--skip-existing", "-o", folder});
  };
  standin::reset();
  render("clean");
  const long calls = standin::counts().calls;
  standin::reset({.lost_at_call = calls * 3 / 5});
  const Outcome outcome = render("out");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.log, AllOf(HasSubstr("failed to"), HasSubstr("To go on")));
  EXPECT_LT(files_in("out").size(), 8U);
  standin::reset();
  EXPECT_EQ(render("out").status, 0);
  EXPECT_EQ(files_in("out"), files_in("clean"));
  for (const std::string& name : files_in("out")) EXPECT_TRUE(contents("out/" + name) == contents("clean/" + name));
}

TEST_F(CudaOnStandIn, AJobTooLargeForTheGpuIsRefusedBeforeItStarts) {
  standin::reset({.device_memory = 20 << 20});
  const Outcome outcome = run({"render", "open-sea", "--set", "sea.resolution=1024"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.log, AllOf(HasSubstr("MB of GPU memory"), HasSubstr("lower sea.resolution")));
  EXPECT_EQ(standin::counts().allocations, 0);
}

}  // namespace
}  // namespace spindrift
