// From statements to instructions: names become registers and addresses, and opcodes become operations.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ptx/contraction.h"
#include "ptx/grid.h"
#include "ptx/kernel.h"
#include "ptx/opcode.h"
#include "ptx/syntax.h"

namespace ptx {
namespace {

void do_nothing(const Instruction& /*instruction*/, Warp& /*warp*/, LaneMask /*lanes*/) {}

Operation control_operation(Opcode& opcode, Instruction& instruction) {
  instruction.pipe = Pipe::kControl;
  if (opcode == "bra") {
    opcode.take("uni");
    instruction.flow = Flow::kBranch;
  } else if (opcode == "ret" || opcode == "exit") {
    instruction.flow = Flow::kExit;
  } else if (opcode == "bar" && opcode.take("sync") && instruction.operand_count == 1) {
    instruction.flow = Flow::kBarrier;
  } else if (opcode == "membar" || opcode == "fence") {  // every access is seen by all at once
    opcode.take_one_of({"sc", "acq_rel"});
    opcode.take_one_of({"cta", "gl", "gpu", "sys"});
  } else if (opcode == "nanosleep") {
    opcode.take_type();
  } else {
    return nullptr;
  }
  return do_nothing;
}

Instruction with_operation(const Instruction& operands, const Statement& statement) {
  const auto move = [&](Opcode& opcode, Instruction& instruction) {
    return move_operation(opcode, instruction, statement);
  };
  for (const auto& choose : std::initializer_list<std::function<Operation(Opcode&, Instruction&)>>{
           float_operation, integer_operation, move, memory_operation, comparison_operation, conversion_operation,
           collective_operation, control_operation}) {
    Opcode opcode(statement.opcode);
    Instruction instruction = operands;
    instruction.run = choose(opcode, instruction);
    if (instruction.run != nullptr && opcode.is_all_taken()) return instruction;
  }
  throw Unsupported("it lacks the instruction");
}

bool is_constant(std::string_view name) { return std::isdigit(name[0]) != 0 || name[0] == '-'; }

// A constant is taken as bits, so it must be of its instruction's type. A true predicate is a mask of all lanes.
std::string_view checked_constant(std::string_view name, const Statement& statement, int operand) {
  const std::string_view type = statement.opcode.back();
  const bool is_predicate = type == "pred" || (statement.opcode[0] == "selp" && operand == 3) ||
                            (statement.opcode[0] == "vote" && operand == 1);
  if (is_predicate) return constant_bits(name) != 0 ? "-1" : "0";
  if ((type == "f32" && !name.starts_with("0f")) || (type == "f64" && !name.starts_with("0d")))
    throw Unsupported("it lacks the conversion of the constant " + std::string(name));
  return name;
}

class Decoder {
 public:
  explicit Decoder(const Entry& entry) : entry_(entry) {
    kernel_.most_threads = entry.most_threads;
    for (const Variable& variable : entry.variables) declare(variable);
  }

  Kernel decode() && {
    for (const Statement& statement : entry_.statements) {
      try {
        kernel_.code.push_back(with_operation(operands_of(statement), statement));
      } catch (const Unsupported& error) {
        throw Unsupported(error.what() + (" in `" + std::string(statement.text) + "`, from " + statement.place));
      }
      kernel_.places.push_back(statement.place);
      kernel_.texts.push_back(statement.text);
      const Instruction& added = kernel_.code.back();
      if (added.address != kNoRegister && (added.space == Space::kShared || added.space == Space::kGeneric)) {
        const int bits = std::stoi(std::string(statement.opcode.back().substr(1)));
        kernel_.shared_granule = std::min(kernel_.shared_granule, bits / 8);
      }
    }
    find_reconvergence(kernel_.code);
    return std::move(kernel_);
  }

 private:
  struct Named {
    Register row;
    bool is_wide;
  };

  void declare(const Variable& variable) {
    if (variable.space == "reg") {
      is_wide_[variable.name] |= variable.bytes == 8;
      return;
    }
    std::vector<Range>& space = variable.space == "param"    ? kernel_.parameters
                                : variable.space == "shared" ? kernel_.shared_variables
                                                             : kernel_.local_variables;
    constexpr int kMargin = 1024;  // bytes, so that an overrun of one shared array does not land in the next
    const int free = size_of(space) + (variable.space == "shared" ? kMargin : 0);
    space.push_back({(free + variable.alignment - 1) / variable.alignment * variable.alignment, variable.bytes});
    add_constant(variable.name, space.back().start);
  }

  Named add_register(std::string_view name, bool is_wide) {
    const Register row = kernel_.row_count;
    kernel_.row_count += is_wide ? 2 : 1;
    return named_[name] = {row, is_wide};
  }

  Named add_constant(std::string_view name, std::uint64_t bits) {
    const Named constant = add_register(name, true);
    kernel_.constants.emplace_back(constant.row, bits);
    return constant;
  }

  Named find(std::string_view name) {
    if (const auto found = named_.find(name); found != named_.end()) return found->second;
    if (is_constant(name)) return add_constant(name, constant_bits(name));
    if (name == "_") return add_register(name, true);  // a result that is thrown away
    if (is_special_register(name)) {
      kernel_.special_registers[name] = kernel_.row_count;
      return add_register(name, false);
    }
    for (const std::string_view declared : {name, name.substr(0, name.find_last_not_of("0123456789") + 1)}) {
      if (is_wide_.contains(declared)) return add_register(name, is_wide_[declared]);
    }
    throw Unsupported("it lacks the operand " + std::string(name));
  }

  Instruction operands_of(const Statement& statement) {
    Instruction instruction;
    if (!statement.guard.empty()) instruction.guard = find(statement.guard).row;
    instruction.is_guard_negated = statement.is_guard_negated;
    if (statement.opcode[0] == "bra") {
      instruction.target = entry_.labels.at(statement.operands.at(0).names.at(0));
      return instruction;
    }
    const bool has_second_result = statement.text.find('|') != std::string_view::npos;
    for (const Operand& operand : statement.operands) {
      for (const std::string_view name : operand.names) {
        const Named named =
            find(is_constant(name) ? checked_constant(name, statement, instruction.operand_count) : name);
        if (operand.is_address) {
          instruction.address = named.row;
          instruction.has_wide_address = named.is_wide;
          instruction.offset = static_cast<int>(operand.offset);
        } else if (has_second_result && instruction.operand_count == 1 && instruction.second_result == kNoRegister) {
          instruction.second_result = named.row;
        } else if (instruction.operand_count == instruction.operands.size()) {
          throw Unsupported("it has no room for so many operands");
        } else {
          if (instruction.operand_count == 0) instruction.has_wide_result = named.is_wide;
          instruction.operands[instruction.operand_count++] = named.row;
        }
      }
    }
    return instruction;
  }

  const Entry& entry_;
  Kernel kernel_;
  std::map<std::string_view, bool> is_wide_;  // of each declared register, or set of them
  std::unordered_map<std::string_view, Named> named_;
};

}  // namespace

Kernel decode_kernel(const Module& module, const std::string& name) {
  Entry entry = module.parse_entry(name);
  contract_multiply_adds(entry);
  return Decoder(entry).decode();
}

}  // namespace ptx
