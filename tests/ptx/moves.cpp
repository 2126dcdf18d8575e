// PTX ISA, "mov", which also packs a vector into a register and unpacks one.
#include <cstdint>
#include <string_view>

#include "ptx/kernel.h"
#include "ptx/opcode.h"
#include "ptx/syntax.h"
#include "ptx/warp.h"

namespace ptx {
namespace {

template <class Whole>
void pack(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const int bits = 8 * sizeof(Whole) / (instruction.operand_count - 1);
  Lanes<Whole> wholes{};
  for (int part = 0; part < instruction.operand_count - 1; ++part) {
    const Lanes<std::uint32_t> parts = warp.read<std::uint32_t>(instruction.operands[part + 1]);
    for (int lane = 0; lane < kWarpSize; ++lane)
      wholes[lane] |= (parts[lane] & ((Whole{1} << bits) - 1)) << (part * bits);
  }
  warp.write(instruction.operands[0], lanes, [&](int lane) { return wholes[lane]; });
}

template <class Whole>
void unpack(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const int count = instruction.operand_count - 1;
  const int bits = 8 * sizeof(Whole) / count;
  const Lanes<Whole> wholes = warp.read<Whole>(instruction.operands[count]);
  for (int part = 0; part < count; ++part) {
    // Bits above a register's own are never read.
    warp.write(instruction.operands[part], lanes,
               [&](int lane) { return static_cast<std::uint32_t>(wholes[lane] >> (part * bits)); });
  }
}

}  // namespace

Operation move_operation(Opcode& opcode, Instruction& instruction, const Statement& statement) {
  if (opcode != "mov") return nullptr;
  instruction.pipe = Pipe::kFree;
  const std::string_view type = opcode.take_type();
  if (type == "pred") return lanewise([](Truth a) { return a; });
  if (instruction.operand_count == 2)
    return with_type(type, []<class T>(T /*type*/) { return lanewise([](T a) { return a; }); });
  const bool unpacks = statement.operands[0].names.size() > 1;
  if (type == "b32") return unpacks ? unpack<std::uint32_t> : pack<std::uint32_t>;
  if (type == "b64") return unpacks ? unpack<std::uint64_t> : pack<std::uint64_t>;
  return nullptr;
}

}  // namespace ptx
