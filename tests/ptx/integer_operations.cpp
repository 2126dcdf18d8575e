// PTX ISA, "Integer Arithmetic Instructions" and "Logic and Shift Instructions". Compiled with -fwrapv.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "ptx/kernel.h"
#include "ptx/opcode.h"
#include "ptx/warp.h"

namespace ptx {
namespace {

using std::uint32_t;
using std::uint64_t;

template <class T>
constexpr uint32_t kBitsOf = 8 * sizeof(T);

template <class T>
using TwiceAsWide =
    std::tuple_element_t<sizeof(T) / 4,
                         std::conditional_t<std::is_signed_v<T>, std::tuple<std::int32_t, std::int64_t, __int128_t>,
                                            std::tuple<uint32_t, uint64_t, __uint128_t>>>;

uint64_t low_bits(uint32_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

template <class T>
Operation product_operation(Opcode& opcode) {
  using Wide = TwiceAsWide<T>;
  const bool adds = opcode == "mad";
  if (opcode.take("lo")) {
    return adds ? lanewise([](T a, T b, T c) { return static_cast<T>(a * b + c); })
                : lanewise([](T a, T b) { return static_cast<T>(a * b); });
  }
  if (!adds && opcode.take("hi")) return lanewise([](T a, T b) { return static_cast<T>(Wide{a} * b >> kBitsOf<T>); });
  if constexpr (sizeof(T) < 8) {
    if (opcode.take("wide")) {
      return adds ? lanewise([](T a, T b, Wide c) -> Wide { return Wide{a} * b + c; })
                  : lanewise([](T a, T b) -> Wide { return Wide{a} * b; });
    }
  }
  return nullptr;
}

template <class T>
Operation arithmetic_operation(Opcode& opcode) {
  using Wide = TwiceAsWide<T>;
  if (opcode == "add") return lanewise([](T a, T b) { return static_cast<T>(a + b); });
  if (opcode == "sub") return lanewise([](T a, T b) { return static_cast<T>(a - b); });
  if (opcode == "neg") return lanewise([](T a) { return static_cast<T>(-a); });
  if (opcode == "abs") return lanewise([](T a) { return static_cast<T>(a > 0 ? a : -a); });
  if (opcode == "min") return lanewise([](T a, T b) { return a < b ? a : b; });
  if (opcode == "max") return lanewise([](T a, T b) { return a > b ? a : b; });
  // A division by zero gives some value, and no fault.
  if (opcode == "div") return lanewise([](T a, T b) { return static_cast<T>(b == 0 ? -1 : Wide{a} / b); });
  if (opcode == "rem") return lanewise([](T a, T b) { return static_cast<T>(b == 0 ? -1 : Wide{a} % b); });
  return opcode == "mul" || opcode == "mad" ? product_operation<T>(opcode) : nullptr;
}

// Past its end, a signed field is filled with its last bit.
template <class T>
T extract_field(T value, uint32_t start, uint32_t length) {
  const auto field = static_cast<uint64_t>(TwiceAsWide<T>{value} >> std::min(start, kBitsOf<T>));
  const bool is_negative = std::is_signed_v<T> && length > 0 && (field >> std::min(length - 1, 63U) & 1) != 0;
  return static_cast<T>(is_negative ? field | ~low_bits(length) : field & low_bits(length));
}

template <class T>
Operation bit_operation(const Opcode& opcode) {
  using Bits = std::make_unsigned_t<T>;
  using Byte = std::uint8_t;
  if (opcode == "and") return lanewise([](T a, T b) { return static_cast<T>(a & b); });
  if (opcode == "or") return lanewise([](T a, T b) { return static_cast<T>(a | b); });
  if (opcode == "xor") return lanewise([](T a, T b) { return static_cast<T>(a ^ b); });
  if (opcode == "not") return lanewise([](T a) { return static_cast<T>(~a); });
  // A shift is clamped to the register's width.
  if (opcode == "shl") return lanewise([](T a, uint32_t by) { return static_cast<T>(by < kBitsOf<T> ? a << by : 0); });
  if (opcode == "shr") {
    return lanewise(
        [](T a, uint32_t by) { return static_cast<T>(by < kBitsOf<T> ? a >> by : a >> (kBitsOf<T> - 1) >> 1); });
  }
  if (opcode == "popc") return lanewise([](Bits a) { return std::popcount(a); });
  if (opcode == "clz") return lanewise([](Bits a) { return std::countl_zero(a); });
  if (opcode == "bfe") return lanewise([](T a, Byte start, Byte length) { return extract_field(a, start, length); });
  if (opcode == "bfi") {
    return lanewise([](T field, T into, Byte start, Byte length) {
      const uint64_t mask = start < kBitsOf<T> ? low_bits(length) << start : 0;
      return static_cast<T>((into & ~mask) | (static_cast<uint64_t>(field) << start % 64 & mask));
    });
  }
  if (opcode != "brev") return nullptr;
  return lanewise([](Bits a) {
    Bits reversed = 0;
    for (uint32_t bit = 0; bit < kBitsOf<T>; ++bit) reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
  });
}

uint64_t joined(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

// Each four bits of `choices` pick a byte, or with their top bit set, its sign.
uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t choices) {
  uint32_t result = 0;
  for (int byte = 0; byte < 4; ++byte, choices >>= 4) {
    const uint32_t chosen = ((choices & 4) != 0 ? high : low) >> (8 * (choices & 3)) & 0xFF;
    result |= ((choices & 8) != 0 ? (chosen >> 7) * 0xFF : chosen) << (8 * byte);
  }
  return result;
}

// Two halves of a word times two bytes of another, from byte `First`, and added to a sum. All are signed.
template <int First>
int dot_halves_with_bytes(int halves, int bytes, int sum) {
  const auto byte = [&](int which) { return static_cast<std::int8_t>(bytes >> (8 * which)); };
  return sum + static_cast<std::int16_t>(halves) * byte(First) + (halves >> 16) * byte(First + 1);
}

Operation dot_operation(Opcode& opcode) {
  if (opcode.take_type() != "s32") return nullptr;
  if (opcode.take("lo")) return lanewise([](int a, int b, int c) { return dot_halves_with_bytes<0>(a, b, c); });
  return opcode.take("hi") ? lanewise([](int a, int b, int c) { return dot_halves_with_bytes<2>(a, b, c); }) : nullptr;
}

// Those that take two words as one value.
Operation funnel_operation(Opcode& opcode) {
  using Word = uint32_t;
  if (opcode == "prmt") return lanewise([](Word a, Word b, Word choices) { return permute_bytes(a, b, choices); });
  if (!opcode.take("wrap")) return nullptr;
  if (opcode.take("r")) return lanewise([](Word a, Word b, Word by) -> Word { return joined(a, b) >> by % 32; });
  return opcode.take("l") ? lanewise([](Word a, Word b, Word by) -> Word { return joined(a, b) << by % 32 >> 32; })
                          : nullptr;
}

template <class Combine>
void combine_predicates(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const auto& operands = instruction.operands;
  warp.write_predicate(operands[0], Combine{}(warp.predicate(operands[1]), warp.predicate(operands[2])), lanes);
}

Operation predicate_operation(const Opcode& opcode) {
  if (opcode == "and") return combine_predicates<std::bit_and<>>;
  if (opcode == "or") return combine_predicates<std::bit_or<>>;
  if (opcode == "xor") return combine_predicates<std::bit_xor<>>;
  return opcode == "not" ? lanewise([](Truth a) { return Truth{a.value ^ 1}; }) : nullptr;
}

}  // namespace

Operation integer_operation(Opcode& opcode, Instruction& /*instruction*/) {
  const std::string_view type = opcode.take_type();
  if (type == "pred") return predicate_operation(opcode);
  if (opcode == "dp2a") return type == "s32" ? dot_operation(opcode) : nullptr;
  if (opcode == "prmt" || opcode == "shf") return funnel_operation(opcode);
  return with_integer_type(type, [&]<class T>(T /*type*/) {
    const Operation arithmetic = arithmetic_operation<T>(opcode);
    return arithmetic != nullptr ? arithmetic : bit_operation<T>(opcode);
  });
}

}  // namespace ptx
