// The lanes of a warp run in step, part at a branch, and meet again at its immediate post-dominator (Fung et al. 2007).
// A block's warps take turns from barrier to barrier, and blocks run one after another.
#include "ptx/grid.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ptx/kernel.h"
#include "ptx/shared_memory.h"
#include "ptx/warp.h"

namespace ptx {
namespace {

std::uint64_t volume_of(const Dimensions& size) { return std::uint64_t{size[0]} * size[1] * size[2]; }

Dimensions unflatten(std::uint64_t index, const Dimensions& size) {
  return {static_cast<unsigned>(index % size[0]), static_cast<unsigned>(index / size[0] % size[1]),
          static_cast<unsigned>(index / size[0] / size[1])};
}

// Those that depend on the lane alone.
const std::map<std::string_view, LaneMask (*)(int)> kLaneRegisters{
    {"%laneid", [](int lane) { return static_cast<LaneMask>(lane); }},
    {"%lanemask_eq", [](int lane) { return 1U << lane; }},
    {"%lanemask_ge", [](int lane) { return kAllLanes << lane; }},
    {"%lanemask_gt", [](int lane) { return ~1U << lane; }},
    {"%lanemask_le", [](int lane) { return ~(~1U << lane); }},
    {"%lanemask_lt", [](int lane) { return ~(kAllLanes << lane); }},
    {"WARP_SZ", [](int /*lane*/) { return LaneMask{kWarpSize}; }}};

void set_special_registers(Warp& warp, const Dimensions& block) {
  const Launch& launch = warp.block.launch;
  for (const auto& [name, row] : warp.block.kernel.special_registers) {
    Lanes<std::uint32_t>& words = warp.rows[row].words;
    const int axis = name.back() - 'x';
    if (name.starts_with("%tid")) {
      for (int lane = 0; lane < kWarpSize; ++lane)
        words[lane] = unflatten(warp.number * kWarpSize + lane, launch.threads)[axis];
    } else if (const auto found = kLaneRegisters.find(name); found != kLaneRegisters.end()) {
      for (int lane = 0; lane < kWarpSize; ++lane) words[lane] = found->second(lane);
    } else {
      words.fill((name.starts_with("%ctaid")  ? block
                  : name.starts_with("%ntid") ? launch.threads
                                              : launch.blocks)[axis]);
    }
  }
}

Warp make_warp(Block& block) {
  const Kernel& kernel = block.kernel;
  Warp warp{block, std::vector<Row>(kernel.row_count),
            std::vector<std::byte>(kWarpSize * size_of(kernel.local_variables))};
  for (const auto& [name, bits] : kernel.constants) {
    warp.rows[name].words.fill(static_cast<std::uint32_t>(bits));
    warp.rows[name + 1].words.fill(static_cast<std::uint32_t>(bits >> 32));
  }
  return warp;
}

void start(Warp& warp, int number, const Dimensions& block) {
  const auto threads = static_cast<int>(volume_of(warp.block.launch.threads));
  warp.number = number;
  warp.alive = kAllLanes >> std::max((number + 1) * kWarpSize - threads, 0);
  warp.paths = {{0, static_cast<int>(warp.block.kernel.code.size()), warp.alive}};
  warp.instructions = 0;
  std::ranges::fill(warp.local, std::byte{0xFF});
  set_special_registers(warp, block);
}

// Runs the path on top of the stack until its lanes part, end, or meet others. Returns whether it stopped at a barrier.
bool run_path(Warp& warp) {
  const Instruction* code = warp.block.kernel.code.data();
  InstructionCounts* counts = warp.block.counts != nullptr ? warp.block.counts->instructions.data() : nullptr;
  Warp::Path& path = warp.paths.back();
  for (LaneMask active = path.lanes & warp.alive; active != 0 && path.next != path.reconvergence;) {
    const Instruction& instruction = code[path.next];
    if (counts != nullptr) {
      ++counts[path.next].warps;
      counts[path.next].lanes += std::popcount(active);
      warp.instructions += instruction.pipe == Pipe::kFree ? 0 : 1;
    }
    ++path.next;
    LaneMask lanes = active;
    if (instruction.guard != kNoRegister)
      lanes &= warp.predicate(instruction.guard) ^ (instruction.is_guard_negated ? kAllLanes : 0);
    if (lanes == 0) continue;

    if (instruction.flow == Flow::kNext) {
      instruction.run(instruction, warp, lanes);
    } else if (instruction.flow == Flow::kExit) {
      warp.alive &= ~lanes;
      active &= ~lanes;
    } else if (instruction.flow == Flow::kBarrier) {
      if (lanes != warp.paths.front().lanes) throw Fault("some threads of a warp skip a __syncthreads");
      return true;
    } else if (lanes == active) {
      path.next = instruction.target;
    } else {
      const Warp::Path not_taken{std::exchange(path.next, instruction.reconvergence), instruction.reconvergence,
                                 active & ~lanes};
      warp.paths.insert(warp.paths.end(), {not_taken, {instruction.target, instruction.reconvergence, lanes}});
      return false;
    }
  }
  warp.paths.pop_back();
  return false;
}

Fault located(const std::string& what, const Kernel& kernel, int instruction) {
  return Fault{what + ", at " + kernel.places[instruction] + ": " + std::string(kernel.texts[instruction])};
}

constexpr int kEnded = -1;

// Returns the barrier's place in the code.
int run_to_barrier(Warp& warp) try {
  while (!warp.paths.empty()) {
    if (run_path(warp)) return warp.paths.back().next - 1;
  }
  return kEnded;
} catch (const Fault& fault) {
  throw located(fault.what(), warp.block.kernel, warp.paths.back().next - 1);
}

// Warps run forward in one block and backward in the next, so code that leans on their order fails.
// Returns the instructions of the longest.
std::uint64_t run_block(std::vector<Warp>& warps, int warp_count, std::uint64_t index) {
  Block& block = warps.front().block;
  const Dimensions place = unflatten(index, block.launch.blocks);
  block.shared.begin_block();
  std::uint64_t longest = 0;
  for (bool is_first_round = true;; is_first_round = false) {
    int barrier = kEnded;
    for (int turn = 0; turn < warp_count; ++turn) {
      Warp& warp = warps[turn % warps.size()];
      if (is_first_round) start(warp, index % 2 == 0 ? turn : warp_count - 1 - turn, place);
      const int reached = run_to_barrier(warp);
      if (turn > 0 && reached != barrier)
        throw located("some warps of a block skip a __syncthreads", block.kernel, std::max(reached, barrier));
      barrier = reached;
      longest = std::max(longest, warp.instructions);
    }
    if (barrier == kEnded) return longest;
    block.shared.pass_barrier();
  }
}

}  // namespace

bool is_special_register(std::string_view name) {
  const std::string_view stem = name.substr(0, name.size() - 1);
  return kLaneRegisters.contains(name) || stem == "%tid." || stem == "%ntid." || stem == "%ctaid." ||
         stem == "%nctaid.";
}

void run_grid(const Kernel& kernel, const Launch& launch, KernelCounts* counts) {
  if (counts != nullptr) counts->instructions.resize(kernel.code.size());
  Block block{kernel, launch, counts, SharedMemory(kernel), {}};
  const auto has = [&](const auto& property) { return std::ranges::any_of(kernel.code, property); };
  const bool has_barrier = has([](const Instruction& each) { return each.flow == Flow::kBarrier; });
  // Blocks run last to first, unless they may wait for those before them, as the blocks of Thrust's scan do.
  const bool may_wait = has([](const Instruction& each) { return each.is_strong && each.space != Space::kShared; });

  const auto warp_count = static_cast<int>((volume_of(launch.threads) + kWarpSize - 1) / kWarpSize);
  // With no barrier, one warp's registers serve all in turn, and stay in the cache.
  std::vector<Warp> warps(has_barrier ? warp_count : 1, make_warp(block));
  const std::uint64_t block_count = volume_of(launch.blocks);
  std::uint64_t longest = 0;
  for (std::uint64_t turn = 0; turn < block_count; ++turn)
    longest = std::max(longest, run_block(warps, warp_count, may_wait ? turn : block_count - 1 - turn));
  if (counts == nullptr) return;
  ++counts->launches;
  counts->longest_warps += longest;
}

}  // namespace ptx
