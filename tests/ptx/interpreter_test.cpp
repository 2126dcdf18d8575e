// The interpreter against values worked out from the PTX manual, on kernels written in PTX.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ptx/grid.h"
#include "ptx/kernel.h"
#include "ptx/syntax.h"

namespace ptx {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Words = std::vector<std::uint32_t>;

// Runs `body` in one block. It finds its thread's number in %r0 and its word's address in %rd0, and leaves %r1 there.
Words run(const std::string& body, unsigned threads = kWarpSize, KernelCounts* counts = nullptr) {
  const Module module(R"(.entry test(.param .u64 out) {
    .reg .pred %p<9>; .reg .b16 %rs<9>; .reg .b32 %r<9>; .reg .f32 %f<9>; .reg .b64 %rd<9>; .reg .f64 %fd<9>;
    ld.param.u64 %rd0, [out]; mov.u32 %r0, %tid.x; mad.wide.u32 %rd0, %r0, 4, %rd0;
    )" + body + " st.global.u32 [%rd0], %r1; ret; }");
  constexpr std::uint64_t kAddress = 1 << 20;
  Words words(1024);
  Launch launch{{1, 1, 1}, {threads, 1, 1}, std::vector<std::byte>(sizeof kAddress), [&](std::uint64_t /*address*/) {
                  return Allocation{kAddress, std::as_writable_bytes(std::span(words))};
                }};
  std::memcpy(launch.parameters.data(), &kAddress, sizeof kAddress);
  run_grid(decode_kernel(module, "test"), launch, counts);
  words.resize(threads);
  return words;
}

void expect_results(std::initializer_list<std::pair<const char*, std::uint32_t>> cases) {
  for (const auto& [body, expected] : cases) EXPECT_EQ(run(body, 1)[0], expected) << body;
}

TEST(Ptx, IntegersWrapAndShiftsClamp) {
  expect_results({{"add.s32 %r1, 2147483647, 1;", 0x80000000},
                  {"mul.hi.s32 %r1, -2, 3;", 0xFFFFFFFF},
                  {"mul.hi.u32 %r1, -2, 3;", 2},
                  {"mul.wide.s32 %rd1, -2, 3; mov.b64 {_, %r1}, %rd1;", 0xFFFFFFFF},
                  {"mul.hi.u64 %rd1, -1, 5; cvt.u32.u64 %r1, %rd1;", 4},
                  {"mad.lo.s32 %r1, 65536, 65536, 7;", 7},
                  {"div.s32 %r1, -7, 2;", 0xFFFFFFFD},
                  {"rem.s32 %r1, -7, 2;", 0xFFFFFFFF},
                  {"min.u32 %r1, -1, 1;", 1},
                  {"min.s32 %r1, -1, 1;", 0xFFFFFFFF},
                  {"shl.b32 %r1, 1, 32;", 0},
                  {"shr.u32 %r1, -8, 40;", 0},
                  {"shr.s32 %r1, -8, 40;", 0xFFFFFFFF},
                  {"shr.s16 %rs1, 0x8000, 4; cvt.u32.u16 %r1, %rs1;", 0xF800},
                  {"shf.r.wrap.b32 %r1, 0x11223344, 0x55667788, 40;", 0x88112233},
                  {"shf.l.wrap.b32 %r1, 0x11223344, 0x55667788, 8;", 0x66778811}});
}

TEST(Ptx, BitFieldsAndBytesAreAsTheManualSays) {
  expect_results({{"bfe.u32 %r1, 0xABCD, 4, 8;", 0xBC},
                  {"bfe.s32 %r1, 0xABCD, 4, 8;", 0xFFFFFFBC},
                  {"bfe.s32 %r1, 0x80000000, 28, 8;", 0xFFFFFFF8},
                  {"bfi.b32 %r1, 0x1F2, 0xAAAA, 4, 8;", 0xAF2A},
                  {"prmt.b32 %r1, 0x33221100, 0x8766554F, 0xF740;", 0xFF874F00},
                  {"dp2a.lo.s32.s32 %r1, 0xFFFE0003, 0x7F7F05FF, 100;", 100 + 3 * -1 + -2 * 5},
                  {"dp2a.hi.s32.s32 %r1, 0x00020003, 0x80047F7F, 300;", 300 + 3 * 4 + 2 * -128},
                  {"brev.b32 %r1, 6;", 0x60000000},
                  {"clz.b32 %r1, 0;", 32},
                  {"popc.b64 %r1, -2;", 63},
                  {"mov.b32 %r1, {0x1234, 0xFFAB};", 0xFFAB1234},
                  {"st.global.u8 [%rd0+1], 0x80; ld.global.s8 %rd1, [%rd0+1]; mov.b64 {_, %r1}, %rd1;", 0xFFFFFFFF}});
}

TEST(Ptx, ConversionsRoundAndSaturate) {
  expect_results({{"cvt.rmi.s32.f32 %r1, 0fBFC00000;", 0xFFFFFFFE},  // -1.5
                  {"cvt.rzi.s32.f32 %r1, 0fBFC00000;", 0xFFFFFFFF},
                  {"cvt.rni.s32.f32 %r1, 0f40200000;", 2},           // 2.5
                  {"cvt.rzi.s32.f32 %r1, 0f4F000000;", 0x7FFFFFFF},  // 2^31
                  {"cvt.rzi.u32.f32 %r1, 0fBFC00000;", 0},
                  {"cvt.rzi.s32.f32 %r1, 0f7FC00000;", 0},  // NaN
                  {"cvt.sat.f32.f32 %r1, 0f7FC00000;", 0},
                  {"cvt.rn.f32.s32 %r1, 16777219;", 0x4B800002},
                  {"cvt.s32.s8 %r1, 0x1FE;", 0xFFFFFFFE}});
}

TEST(Ptx, NansAndSubnormalsAreAsTheManualSays) {
  expect_results({{"max.f32 %r1, 0f7FC00000, 0f3F800000;", 0x3F800000},
                  {"min.f32 %r1, 0f3F800000, 0f7FC00000;", 0x3F800000},
                  {"max.f32 %r1, 0f00000000, 0f80000000;", 0},
                  {"setp.ne.f32 %p1, 0f7FC00000, 0f00000000; selp.b32 %r1, 1, 0, %p1;", 0},
                  {"setp.geu.f32 %p1, 0f7FC00000, 0f00000000; selp.b32 %r1, 1, 0, %p1;", 1},
                  {"mul.f32 %r1, 0f80800000, 0f3F000000;", 0x80400000},
                  {"mul.ftz.f32 %r1, 0f80800000, 0f3F000000;", 0x80000000},
                  {"setp.gt.ftz.f32 %p1, 0f00000001, 0f00000000; selp.b32 %r1, 1, 0, %p1;", 0},
                  {"cvt.rmi.ftz.s32.f32 %r1, 0f80000001;", 0}});
}

// (1 + 2^-12)^2 = 1 + 2^-11 + 2^-24, whose last term is lost if the product is rounded.
TEST(Ptx, AMultiplyFusesWithASumUnlessEitherIsRounded) {
  const auto result = [](const std::string& rest) {
    return std::bit_cast<float>(run("mov.f32 %f1, 0f3F800800; mov.f32 %f2, 0f3F801000;" + rest, 1)[0]);
  };
  EXPECT_EQ(result("mul.f32 %f3, %f1, %f1; sub.f32 %r1, %f3, %f2;"), 0x1p-24f);
  EXPECT_EQ(result("mul.f32 %f3, %f1, %f1; sub.f32 %r1, %f2, %f3;"), -0x1p-24f);
  EXPECT_EQ(result("mul.ftz.f32 %f3, %f1, %f1; add.ftz.f32 %r1, 0fBF801000, %f3;"), 0x1p-24f);
  EXPECT_EQ(result("mul.rn.f32 %f3, %f1, %f1; sub.f32 %r1, %f3, %f2;"), 0);
  EXPECT_EQ(result("mul.f32 %f3, %f1, %f1; sub.rn.f32 %r1, %f3, %f2;"), 0);
  EXPECT_EQ(result("mul.f32 %f3, %f1, %f1; mov.f32 %f1, %f2; sub.f32 %r1, %f3, %f2;"), 0) << "a factor has changed";
}

TEST(Ptx, ApproximationsAreOffByNoMoreThanTheirBounds) {
  const Words roots = run("cvt.rn.f32.u32 %f1, %r0; rsqrt.approx.f32 %r1, %f1;", 1000);
  int worst = 0;
  for (int i = 1; i < 1000; ++i) {
    const int nearest = std::bit_cast<int>(static_cast<float>(1 / std::sqrt(i)));
    worst = std::max(worst, std::abs(static_cast<int>(roots[i]) - nearest));
  }
  EXPECT_EQ(worst, 2);
  EXPECT_EQ(std::bit_cast<float>(roots[16]), 0.25f);
  const Words ones = run("add.s32 %r2, %r0, 1; cvt.rn.f32.u32 %f1, %r2; div.full.f32 %r1, %f1, %f1;");
  EXPECT_THAT(ones, testing::Contains(testing::Lt(std::bit_cast<std::uint32_t>(1.0f)))) << "x / x may be under 1";
}

TEST(Ptx, LanesThatLoopApartMeetAgainForAShuffle) {
  const Words sums = run(R"(mov.u32 %r2, 0; mov.u32 %r3, %r0;
    again: add.s32 %r2, %r2, %r3; sub.s32 %r3, %r3, 1; setp.gt.s32 %p1, %r3, 0; @%p1 bra again;
    shfl.sync.bfly.b32 %r1, %r2, 31, 31, -1;)");
  for (unsigned lane = 0; lane < kWarpSize; ++lane) EXPECT_EQ(sums[31 - lane], lane * (lane + 1) / 2);
}

TEST(Ptx, ShufflesKeepToTheirSegmentsAndVotesToTheirLanes) {
  const Words up = run("shfl.sync.up.b32 %r1|%p1, %r0, 3, 0x1800, -1; @!%p1 add.s32 %r1, %r1, 100;");
  EXPECT_THAT((Words{up[2], up[3], up[10], up[11]}), testing::ElementsAre(102, 0, 110, 8));
  EXPECT_EQ(run("shfl.sync.down.b32 %r1, %r0, 2, 31, -1;")[30], 30U);
  EXPECT_EQ(run("shfl.sync.idx.b32 %r1, %r0, 10, 0x181F, -1;")[17], 18U);
  EXPECT_EQ(run("setp.gt.u32 %p1, %r0, 2; vote.sync.ballot.b32 %r1, %p1, -1;", 5)[0], 0b11000U);
}

TEST(Ptx, AtomicsOnSharedMemoryDoNotRaceWithEachOther) {
  const std::string counter = R"(.shared .u32 count; setp.eq.u32 %p1, %r0, 0; @%p1 st.shared.u32 [count], 0;
    bar.sync 0; red.shared.add.u32 [count], %r0;)";
  EXPECT_EQ(run(counter + "bar.sync 0; ld.shared.u32 %r1, [count];", 100)[99], 4950U);
  EXPECT_THAT([&] { run(counter + "ld.shared.u32 %r1, [count];", 100); }, ThrowsMessage<Fault>(HasSubstr("a race")));
}

TEST(Ptx, CountsWarpsLanesSectorsAndTheLongestWarp) {
  KernelCounts counts;
  run(R"(setp.ge.u32 %p1, %r0, 40; @%p1 bra done;
    mad.wide.u32 %rd1, %r0, 60, %rd0; ld.global.u32 %r1, [%rd1]; done:)",
      64, &counts);
  const InstructionCounts& load = counts.instructions.at(6);  // of 40 words, 64 bytes apart
  EXPECT_THAT((std::array{load.warps, load.lanes, load.sectors, load.lines}), testing::ElementsAre(2, 40, 40, 20));
  EXPECT_EQ(counts.instructions.at(7).sectors, 8U);
  EXPECT_EQ(counts.longest_warps, 7U) << "all nine, less a move and a parameter";
}

TEST(Ptx, WhatItLacksIsRefusedByName) {
  for (const std::string statement :
       {"tanh.approx.f32 %f1, %f2", "add.rz.f32 %f1, %f2, %f2", "add.sat.s32 %r1, %r2, 1", "cvt.rz.f32.s32 %f1, %r2",
        "mov.u32 %r1, %clock", "add.f32 %f1, %f2, 0.5", "mov.u32 %r1, 1<<3"}) {
    EXPECT_THAT([&] { run(statement + ";"); }, ThrowsMessage<Unsupported>(HasSubstr(statement)));
  }
}

}  // namespace
}  // namespace ptx
