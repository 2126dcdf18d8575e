// PTX ISA, "cvt".
#include <limits>
#include <string_view>

#include "ptx/kernel.h"
#include "ptx/opcode.h"
#include "ptx/subnormals.h"

namespace ptx {
namespace {

// To an integer, a value out of range saturates, and a NaN gives 0, or the top bit alone where 64 bits are involved.
template <class To, class From>
To from_whole_number(From value) {
  if constexpr (std::is_floating_point_v<To>) {
    return static_cast<To>(value);
  } else {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value))
      return static_cast<To>(sizeof(To) == 8 || sizeof(From) == 8 ? 1ULL << (8 * sizeof(To) - 1) : 0);
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
  }
}

template <class To, class From>
Operation convert_float(Opcode& opcode, Instruction& instruction) {
  const bool flushes = opcode.take("ftz");
  instruction.pipe = Pipe::kSpecial;
  if (opcode.take("rmi")) return lanewise(flushes, [](From a) { return from_whole_number<To>(std::floor(a)); });
  if (opcode.take("rpi")) return lanewise(flushes, [](From a) { return from_whole_number<To>(std::ceil(a)); });
  if (opcode.take("rzi")) return lanewise(flushes, [](From a) { return from_whole_number<To>(std::trunc(a)); });
  if (opcode.take("rni")) return lanewise(flushes, [](From a) { return from_whole_number<To>(std::nearbyint(a)); });
  if constexpr (std::is_floating_point_v<To>) {
    if (sizeof(From) + sizeof(To) == 8) instruction.pipe = Pipe::kFloat;
    opcode.take("rn");
    if (opcode.take("sat")) return lanewise(flushes, [](From a) { return static_cast<To>(a > 0 ? a < 1 ? a : 1 : 0); });
    return lanewise(flushes, [](From a) { return static_cast<To>(a); });
  }
  return nullptr;
}

template <class To, class From>
Operation convert_integer(Opcode& opcode, Instruction& instruction) {
  if constexpr (std::is_floating_point_v<To>) {
    // On Hopper, only 32 bits to single precision stay off the special-function unit.
    if (sizeof(From) == 8 || sizeof(To) == 8) instruction.pipe = Pipe::kSpecial;
    opcode.take("rn");
  }
  return lanewise([](From a) { return static_cast<To>(a); });
}

}  // namespace

Operation conversion_operation(Opcode& opcode, Instruction& instruction) {
  if (opcode != "cvt") return nullptr;
  const std::string_view from = opcode.take_type();
  const std::string_view to = opcode.take_type();
  return with_type<8>(from, [&]<class From>(From /*type*/) {
    return with_type<8>(to, [&]<class To>(To /*type*/) -> Operation {
      if constexpr (!std::is_floating_point_v<From>) {
        return convert_integer<To, From>(opcode, instruction);
      } else if constexpr (sizeof(To) > 1) {
        return convert_float<To, From>(opcode, instruction);
      } else {
        return nullptr;
      }
    });
  });
}

}  // namespace ptx
