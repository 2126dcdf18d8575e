// The stand-in catches each kind of mistake that it is trusted to catch.
#include "cuda_standin/standin.h"

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "cuda_standin/test_kernels.h"

namespace standin {
namespace {

class StandIn : public testing::Test {
 protected:
  static constexpr int kCount = 64;
  static constexpr std::size_t kBytes = kCount * sizeof(int);

  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    reset();
    cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
    cudaMalloc(reinterpret_cast<void**>(&device_), kBytes);
    cudaHostAlloc(reinterpret_cast<void**>(&pinned_), kBytes, cudaHostAllocPortable);
    // An empty grid runs nothing. A strict run fails on such a build in the other GPU tests.
    if (launch(kNumberItems, 0, 1, device_) == cudaErrorInvalidPtx)
      GTEST_SKIP() << cudaGetErrorString(cudaErrorInvalidPtx);
  }

  void TearDown() override {
    cudaSetDevice(0);
    cudaFree(device_);
    cudaFreeHost(pinned_);
    cudaStreamDestroy(stream_);
    reset();
  }

  cudaError_t launch(TestKernel kernel, dim3 grid, dim3 block, int* memory, std::size_t shared_bytes = 0) {
    const cudaLaunchConfig_t config{grid, block, shared_bytes, stream_, nullptr, 0};
    return cudaLaunchKernelEx(&config, kernel, memory);
  }

  std::vector<int> run(TestKernel kernel, dim3 grid, dim3 block) {
    launch(kernel, grid, block, device_);
    cudaMemcpyAsync(pinned_, device_, kBytes, cudaMemcpyDeviceToHost, stream_);
    cudaStreamSynchronize(stream_);
    return {pinned_, pinned_ + kCount};
  }

  cudaStream_t stream_ = nullptr;
  int* device_ = nullptr;
  int* pinned_ = nullptr;
};

TEST_F(StandIn, AMissingBarrierIsFatal) {
  std::vector<int> expected(kCount, 1);
  std::fill(expected.begin() + kCount / 2, expected.end(), 2);
  EXPECT_EQ(run(kBroadcast, 2, kCount / 2), expected);
  EXPECT_DEATH(run(kBroadcastWithNoBarrier, 1, kCount), "a race in shared memory.*test_kernels.cu:[0-9]+: ld.shared");
}

TEST_F(StandIn, AMissingBarrierWithinAWarpIsFatal) {
  EXPECT_EQ(run(kPassToNextLane, 1, 32)[5], 4);
  EXPECT_DEATH(run(kPassToNextLaneWithNoBarrier, 1, 32), "no __syncwarp");
}

TEST_F(StandIn, ABarrierOrAShuffleThatSomeThreadsSkipIsFatal) {
  EXPECT_DEATH(run(kBarrierThatALaneSkips, 1, 2), "some threads of a warp skip");
  EXPECT_DEATH(run(kBarrierThatAWarpSkips, 1, kCount), "some warps of a block skip");
  EXPECT_DEATH(run(kShuffleThatALaneSkips, 1, 32), "the lanes that a mask names");
}

TEST_F(StandIn, AnOverrunOfOneItemIsFatal) {
  for (const TestKernel kernel : {kOverrunSharedArray, kOverrunLocalArray}) run(kernel, 1, 32);
  EXPECT_DEATH(run(kNumberItems, 1, kCount + 1), "outside the device's allocations");
  EXPECT_DEATH(run(kOverrunSharedArray, 1, 33), "outside shared memory");
  EXPECT_DEATH(run(kOverrunLocalArray, 1, 33), "outside local memory");
}

TEST_F(StandIn, AMisalignedVectorLoadIsFatal) {
  EXPECT_DEATH(run(kLoadMisalignedVector, 1, 1), "a misaligned address.*ld.global.v4");
}

TEST_F(StandIn, AHostReadOfDeviceMemoryIsFatal) {
  run(kNumberItems, 1, kCount);
  EXPECT_DEATH(pinned_[0] = device_[0], "SEGV");
}

TEST_F(StandIn, AKernelsUseOfTheHostsMemoryOrAnotherDevicesIsFatal) {
  std::vector<int> pageable(kCount);
  int* foreign = nullptr;
  cudaSetDevice(1);
  cudaMalloc(reinterpret_cast<void**>(&foreign), kBytes);
  cudaSetDevice(0);
  for (int* memory : {pageable.data(), pinned_, foreign}) {
    EXPECT_DEATH((launch(kNumberItems, 1, kCount, memory), cudaStreamSynchronize(stream_)),
                 "outside the device's allocations");
  }
  cudaFree(foreign);
}

TEST_F(StandIn, ACopyToPinnedMemoryThatWasFreedIsFatal) {
  cudaMemcpyAsync(pinned_, device_, kBytes, cudaMemcpyDeviceToHost, stream_);
  EXPECT_DEATH((cudaFreeHost(pinned_), cudaStreamSynchronize(stream_)), "use-after-free");
  cudaStreamSynchronize(stream_);
}

TEST_F(StandIn, WorkIsHeldBackUntilSomethingWaitsForIt) {
  cudaStream_t other = nullptr;
  cudaEvent_t done = nullptr;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  launch(kNumberItems, 1, kCount, device_);
  cudaEventRecord(done, stream_);

  cudaMemcpyAsync(pinned_, device_, kBytes, cudaMemcpyDeviceToHost, other);
  cudaStreamSynchronize(other);
  EXPECT_EQ(pinned_[7], -1) << "the copy did not wait for the kernel";
  cudaStreamWaitEvent(other, done, 0);
  cudaMemcpyAsync(pinned_, device_, kBytes, cudaMemcpyDeviceToHost, other);
  EXPECT_EQ(pinned_[7], -1) << "the host did not wait for the copy";
  cudaStreamSynchronize(other);
  EXPECT_EQ(pinned_[7], 7);
  cudaEventDestroy(done);
  cudaStreamDestroy(other);
}

TEST_F(StandIn, RefusesCopiesInTheWrongDirectionOrPastTheEnd) {
  EXPECT_EQ(cudaMemcpyAsync(device_, pinned_, kBytes, cudaMemcpyDeviceToHost, stream_), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(pinned_, device_, kBytes, cudaMemcpyHostToDevice, stream_), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(device_ + 1, pinned_, kBytes, cudaMemcpyHostToDevice, stream_), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(device_, pinned_, kBytes, cudaMemcpyHostToDevice, stream_), cudaSuccess);
}

TEST_F(StandIn, RefusesLaunchesPastACardsLimits) {
  EXPECT_EQ(launch(kNumberItems, 0, 1, device_), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(kNumberItems, {1, 65536}, 1, device_), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(kNumberItems, 1, {32, 33}, device_), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(kNumberItems, 1, {1, 1, 65}, device_), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(kNumberItems, 1, 1, device_, (48 << 10) + 1), cudaErrorInvalidValue);
}

TEST_F(StandIn, RefusesAStreamOfAnotherDevice) {
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  EXPECT_EQ(launch(kNumberItems, 1, 1, device_), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaSetDevice(2), cudaErrorInvalidDevice);
}

}  // namespace
}  // namespace standin
