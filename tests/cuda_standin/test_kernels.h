// Small kernels, compiled by nvcc, that make the mistakes which the stand-in must catch.
#pragma once

namespace standin {

using TestKernel = void (*)(int*);

extern const TestKernel kNumberItems, kLoadMisalignedVector, kOverrunSharedArray, kOverrunLocalArray;
extern const TestKernel kBroadcast, kBroadcastWithNoBarrier, kBarrierThatALaneSkips, kBarrierThatAWarpSkips;
extern const TestKernel kPassToNextLane, kPassToNextLaneWithNoBarrier, kShuffleThatALaneSkips;

}  // namespace standin
