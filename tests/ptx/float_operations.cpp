// PTX ISA, "Floating-Point Instructions".
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "ptx/contraction.h"
#include "ptx/kernel.h"
#include "ptx/opcode.h"
#include "ptx/subnormals.h"

namespace ptx {
namespace {

// From -1 to 1, and the same for the same value.
double noise_of(float value) {
  return static_cast<std::int32_t>(std::bit_cast<std::uint32_t>(value) * 0x9E3779B1U) * 0x1p-31;
}

// A card's approximations can't be had, only the bounds of their errors. So this is off by up to `ulps` units in the
// last place, in a way that depends on `operand`. Where that is a power of two, an exact result is kept.
float off_by_ulps(double exact, int ulps, float operand) {
  const auto nearest = static_cast<float>(exact);
  const auto error = static_cast<std::int32_t>(std::nearbyint(noise_of(operand) * ulps));
  const bool is_power_of_two = std::bit_cast<std::uint32_t>(operand) << 9 == 0;
  const bool is_kept =
      (is_power_of_two && nearest == exact) || !(std::abs(nearest) > 1e-37f && std::abs(nearest) < 1e38f);
  return is_kept ? nearest : std::bit_cast<float>(std::bit_cast<std::int32_t>(nearest) + error);
}

// Within 2^-22: absolutely from 0.5 to 2, and relatively elsewhere.
float approximate_log2(float a) {
  const double exact = std::log2(double{a});
  const bool is_kept = exact == std::floor(exact);
  return static_cast<float>(is_kept ? exact : exact + noise_of(a) * 0x1p-22 * std::max(std::abs(exact), 1.0));
}

Operation approximate_operation(const Opcode& opcode, bool flushes) {
  if (opcode == "rcp") return lanewise(flushes, [](float a) { return off_by_ulps(1.0 / a, 1, a); });
  if (opcode == "div") return lanewise(flushes, [](float a, float b) { return off_by_ulps(double{a} / b, 2, b); });
  if (opcode == "sqrt") return lanewise(flushes, [](float a) { return off_by_ulps(std::sqrt(double{a}), 2, a); });
  if (opcode == "rsqrt") return lanewise(flushes, [](float a) { return off_by_ulps(1 / std::sqrt(double{a}), 2, a); });
  if (opcode == "lg2") return lanewise(flushes, [](float a) { return approximate_log2(a); });
  if (opcode != "ex2") return nullptr;
  return lanewise(flushes, [](float a) {
    const double exact = std::exp2(double{a});
    return off_by_ulps(exact, 2, static_cast<float>(exact));
  });
}

template <class T>
Operation rounded_special_operation(const Opcode& opcode, bool flushes) {
  if (opcode == "div") return lanewise(flushes, [](T a, T b) { return a / b; });
  if (opcode == "rcp") return lanewise(flushes, [](T a) { return 1 / a; });
  return opcode == "sqrt" ? lanewise(flushes, [](T a) { return std::sqrt(a); }) : nullptr;
}

template <class T>
Operation plain_operation(Opcode& opcode, bool flushes) {
  if (opcode == "add") return lanewise(flushes, [](T a, T b) { return a + b; });
  if (opcode == "sub") return lanewise(flushes, [](T a, T b) { return a - b; });
  if (opcode == "mul") return lanewise(flushes, [](T a, T b) { return a * b; });
  if (opcode == "neg") return lanewise(flushes, [](T a) { return -a; });
  if (opcode == "abs") return lanewise(flushes, [](T a) { return std::abs(a); });
  if (opcode == "copysign") return lanewise([](T sign, T size) { return std::copysign(size, sign); });
  // A NaN loses to a number, and -0 is less than +0.
  if (opcode == "min")
    return lanewise(flushes, [](T a, T b) { return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b; });
  if (opcode == "max")
    return lanewise(flushes, [](T a, T b) { return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b; });
  if (opcode != "fma") return nullptr;
  if (opcode.take(kNegatedProduct)) return lanewise(flushes, [](T a, T b, T c) { return std::fma(-a, b, c); });
  if (opcode.take(kNegatedAddend)) return lanewise(flushes, [](T a, T b, T c) { return std::fma(a, b, -c); });
  return lanewise(flushes, [](T a, T b, T c) { return std::fma(a, b, c); });
}

}  // namespace

Operation float_operation(Opcode& opcode, Instruction& instruction) {
  const std::string_view type = opcode.take_type();
  const bool is_single = type == "f32";
  if (!is_single && type != "f64") return nullptr;
  if ((opcode == "min" || opcode == "max") && instruction.operand_count != 3) return nullptr;
  const bool flushes = is_single && opcode.take("ftz");
  const bool is_rounded = opcode.take("rn");
  instruction.pipe = is_single ? Pipe::kFloat : Pipe::kDouble;
  if (const Operation plain =
          is_single ? plain_operation<float>(opcode, flushes) : plain_operation<double>(opcode, false))
    return plain;
  if (!is_single) return is_rounded ? rounded_special_operation<double>(opcode, false) : nullptr;
  instruction.pipe = Pipe::kSpecial;
  if (is_rounded) return rounded_special_operation<float>(opcode, flushes);
  return opcode.take_one_of({"approx", "full"}).empty() ? nullptr : approximate_operation(opcode, flushes);
}

}  // namespace ptx
