// What the lanes of a warp do together (PTX ISA, "shfl.sync", "vote.sync" and "bar.warp.sync").
#include <array>

#include "ptx/grid.h"
#include "ptx/kernel.h"
#include "ptx/opcode.h"
#include "ptx/warp.h"

namespace ptx {
namespace {

// The last operand names the lanes that take part.
void require_members(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const Lanes<LaneMask> members = warp.read<LaneMask>(instruction.operands[instruction.operand_count - 1]);
  for_each_lane(lanes, [&](int lane) {
    if ((members[lane] & warp.alive) != lanes) throw Fault("the lanes that a mask names are not those that are here");
  });
}

enum class Shuffle { kUp, kDown, kButterfly, kIndexed };

template <Shuffle Mode>
void shuffle(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  require_members(instruction, warp, lanes);
  const Lanes<int> values = warp.read<int>(instruction.operands[1]);
  const Lanes<int> offsets = warp.read<int>(instruction.operands[2]);
  const Lanes<int> limits = warp.read<int>(instruction.operands[3]);
  Lanes<int> results{};
  LaneMask in_range = 0;
  for_each_lane(lanes, [&](int lane) {
    const int offset = offsets[lane] & 31;
    const int segment_mask = limits[lane] >> 8 & 31;
    const int first = lane & segment_mask;
    const int limit = first | (limits[lane] & 31 & ~segment_mask);
    const int source = std::array{lane - offset, lane + offset, lane ^ offset,
                                  first | (offset & ~segment_mask)}[static_cast<int>(Mode)];
    const bool is_in_range = Mode == Shuffle::kUp ? source >= limit : source <= limit;
    if (is_in_range && (lanes >> source & 1) == 0) throw Fault("a shuffle from a lane that takes no part");
    results[lane] = values[is_in_range ? source : lane];
    in_range |= (is_in_range ? 1U : 0U) << lane;
  });
  warp.write(instruction.operands[0], lanes, [&](int lane) { return results[lane]; });
  if (instruction.second_result != kNoRegister) warp.write_predicate(instruction.second_result, in_range, lanes);
}

LaneMask votes_of(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  require_members(instruction, warp, lanes);
  return warp.predicate(instruction.operands[1]) & lanes;
}

void ballot(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const LaneMask votes = votes_of(instruction, warp, lanes);
  warp.write(instruction.operands[0], lanes, [&](int /*lane*/) { return votes; });
}

template <bool NeedsAll>
void vote(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const LaneMask votes = votes_of(instruction, warp, lanes);
  warp.write_predicate(instruction.operands[0], (NeedsAll ? votes == lanes : votes != 0) ? kAllLanes : 0, lanes);
}

void synchronise_warp(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  require_members(instruction, warp, lanes);
  if (lanes != warp.alive) throw Fault("a __syncwarp of part of a warp, which the interpreter lacks");
  warp.block.shared.pass_warp_barrier(warp.number);
}

}  // namespace

Operation collective_operation(Opcode& opcode, Instruction& instruction) {
  if (!opcode.take("sync")) return nullptr;
  if (opcode == "bar" && opcode.take("warp")) {
    instruction.pipe = Pipe::kControl;
    return synchronise_warp;
  }
  opcode.take_type();
  if (opcode == "vote") {
    if (opcode.take("ballot")) return ballot;
    if (opcode.take("all")) return vote<true>;
    return opcode.take("any") ? vote<false> : nullptr;
  }
  if (opcode != "shfl") return nullptr;
  instruction.pipe = Pipe::kMemory;
  if (opcode.take("up")) return shuffle<Shuffle::kUp>;
  if (opcode.take("down")) return shuffle<Shuffle::kDown>;
  if (opcode.take("bfly")) return shuffle<Shuffle::kButterfly>;
  return opcode.take("idx") ? shuffle<Shuffle::kIndexed> : nullptr;
}

}  // namespace ptx
