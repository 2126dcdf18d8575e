// Chooses what an instruction does from its opcode. Each modifier must be taken by the code that honours it, so that
// one that is not understood stops the kernel, and is never ignored.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "ptx/kernel.h"
#include "ptx/syntax.h"

namespace ptx {

class Opcode {
 public:
  explicit Opcode(const std::vector<std::string_view>& words)
      : name_(words[0]), left_(words.begin() + 1, words.end()) {}

  bool operator==(std::string_view name) const { return name_ == name; }

  bool take(std::string_view modifier) { return std::erase(left_, modifier) > 0; }

  // The first of these that it has, or nothing.
  std::string_view take_one_of(std::initializer_list<std::string_view> modifiers) {
    const auto* found = std::ranges::find_if(modifiers, [&](std::string_view modifier) { return take(modifier); });
    return found == modifiers.end() ? "" : *found;
  }

  // Types come last.
  std::string_view take_type() {
    if (left_.empty()) return "";
    const std::string_view type = left_.back();
    left_.pop_back();
    return type;
  }

  Space take_space() {
    if (take("global")) return Space::kGlobal;
    if (take("shared")) return Space::kShared;
    if (take("local")) return Space::kLocal;
    return take("param") ? Space::kParam : Space::kGeneric;
  }

  [[nodiscard]] bool is_all_taken() const { return left_.empty(); }

 private:
  std::string_view name_;
  std::vector<std::string_view> left_;
};

// Returns `choose(T{})` for the integer type of this name, if it is one of `LeastBits` or more.
template <int LeastBits = 16, class Choose>
Operation with_integer_type(std::string_view type, const Choose& choose) {
  if constexpr (LeastBits <= 8) {
    if (type == "s8") return choose(std::int8_t{});
    if (type == "u8" || type == "b8") return choose(std::uint8_t{});
  }
  if constexpr (LeastBits <= 16) {
    if (type == "s16") return choose(std::int16_t{});
    if (type == "u16" || type == "b16") return choose(std::uint16_t{});
  }
  if (type == "s32") return choose(std::int32_t{});
  if (type == "u32" || type == "b32") return choose(std::uint32_t{});
  if (type == "s64") return choose(std::int64_t{});
  return type == "u64" || type == "b64" ? choose(std::uint64_t{}) : nullptr;
}

template <int LeastBits = 16, class Choose>
Operation with_type(std::string_view type, const Choose& choose) {
  if (type == "f32") return choose(float{});
  return type == "f64" ? choose(double{}) : with_integer_type<LeastBits>(type, choose);
}

// Each returns null for an instruction that is not its own, or that it lacks. It may set the instruction's other
// fields.
Operation float_operation(Opcode& opcode, Instruction& instruction);
Operation integer_operation(Opcode& opcode, Instruction& instruction);
Operation move_operation(Opcode& opcode, Instruction& instruction, const Statement& statement);
Operation comparison_operation(Opcode& opcode, Instruction& instruction);
Operation conversion_operation(Opcode& opcode, Instruction& instruction);
Operation memory_operation(Opcode& opcode, Instruction& instruction);
Operation collective_operation(Opcode& opcode, Instruction& instruction);

}  // namespace ptx
