// PTX ISA, "Comparison and Selection Instructions".
#include <string_view>

#include "ptx/kernel.h"
#include "ptx/opcode.h"
#include "ptx/subnormals.h"
#include "ptx/warp.h"

namespace ptx {
namespace {

template <class T>
Operation compare(Opcode& opcode) {
  const bool flushes = std::is_same_v<T, float> && opcode.take("ftz");
  const auto with = [&](auto body) {
    if constexpr (std::is_same_v<T, float>) {
      return lanewise(flushes, body);
    } else {
      return lanewise(body);
    }
  };
  if (opcode.take("eq")) return with([](T a, T b) { return Truth{a == b}; });
  if (opcode.take("ne")) return with([](T a, T b) { return Truth{a < b || a > b}; });
  if (opcode.take("lt") || opcode.take("lo")) return with([](T a, T b) { return Truth{a < b}; });
  if (opcode.take("le") || opcode.take("ls")) return with([](T a, T b) { return Truth{a <= b}; });
  if (opcode.take("gt") || opcode.take("hi")) return with([](T a, T b) { return Truth{a > b}; });
  if (opcode.take("ge") || opcode.take("hs")) return with([](T a, T b) { return Truth{a >= b}; });
  if constexpr (std::is_floating_point_v<T>) {  // these hold for a NaN too
    if (opcode.take("equ")) return with([](T a, T b) { return Truth{!(a < b || a > b)}; });
    if (opcode.take("neu")) return with([](T a, T b) { return Truth{a != b}; });
    if (opcode.take("ltu")) return with([](T a, T b) { return Truth{!(a >= b)}; });
    if (opcode.take("leu")) return with([](T a, T b) { return Truth{!(a > b)}; });
    if (opcode.take("gtu")) return with([](T a, T b) { return Truth{!(a <= b)}; });
    if (opcode.take("geu")) return with([](T a, T b) { return Truth{!(a < b)}; });
    if (opcode.take("nan")) return with([](T a, T b) { return Truth{std::isunordered(a, b)}; });
    if (opcode.take("num")) return with([](T a, T b) { return Truth{!std::isunordered(a, b)}; });
  }
  return nullptr;
}

}  // namespace

Operation comparison_operation(Opcode& opcode, Instruction& instruction) {
  const std::string_view type = opcode.take_type();
  instruction.pipe = type == "f32" ? Pipe::kFloat : type == "f64" ? Pipe::kDouble : Pipe::kInteger;
  if (opcode == "setp" && instruction.second_result == kNoRegister)
    return with_type(type, [&]<class T>(T /*type*/) { return compare<T>(opcode); });
  if (opcode != "selp") return nullptr;
  return with_type(type, []<class T>(T /*type*/) {
    return lanewise([](T a, T b, Truth takes_a) { return takes_a.value != 0 ? a : b; });
  });
}

}  // namespace ptx
