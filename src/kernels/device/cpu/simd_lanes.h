// The vocabulary of math/lanes.h for one SIMD register of the instruction set being compiled, SPINDRIFT_ISA.
// Operators come from the compiler's vector types; masks, roots and rounding from xsimd.
#pragma once

#include <xsimd/xsimd.hpp>

#include <concepts>
#include <cstdint>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

namespace spindrift::SPINDRIFT_ISA {

using Batch = xsimd::batch<float>;
using IntBatch = xsimd::batch<std::int32_t>;
inline constexpr int kLanes = Batch::size;
using RawFloats = float __attribute__((vector_size(4 * kLanes)));
using RawInts = int __attribute__((vector_size(4 * kLanes)));
using RawUnsigned = unsigned __attribute__((vector_size(4 * kLanes)));
using RawHalves = std::uint16_t __attribute__((vector_size(4 * kLanes)));

template <class To, class From>
KERNEL_FN To reinterpret(const From& from) {
  return __builtin_bit_cast(To, from);
}

struct Mask {
  Batch::batch_bool_type raw;
};
KERNEL_FN Mask operator&&(Mask a, Mask b) { return {a.raw & b.raw}; }
KERNEL_FN Mask operator||(Mask a, Mask b) { return {a.raw | b.raw}; }
KERNEL_FN Mask operator!(Mask a) { return {~a.raw}; }
KERNEL_FN bool any(Mask mask) { return xsimd::any(mask.raw); }

// Sums and products wrap.
struct Ints {
  RawInts raw;

  Ints() = default;
  KERNEL_FN Ints(RawInts lanes) : raw(lanes) {}
  KERNEL_FN Ints(RawUnsigned lanes) : raw(reinterpret<RawInts>(lanes)) {}
  template <std::same_as<int> T>
  KERNEL_FN Ints(T value) : raw(value - RawInts{}) {}
  [[nodiscard]] KERNEL_FN RawUnsigned bits() const { return reinterpret<RawUnsigned>(raw); }
  [[nodiscard]] KERNEL_FN IntBatch batch() const { return reinterpret<IntBatch::register_type>(raw); }
};

struct Floats {
  using Int = Ints;
  using Mask = SPINDRIFT_ISA::Mask;
  RawFloats raw;

  Floats() = default;
  KERNEL_FN Floats(RawFloats lanes) : raw(lanes) {}
  KERNEL_FN Floats(Batch lanes) : raw(lanes.data) {}
  template <std::same_as<float> T>
  KERNEL_FN Floats(T value) : raw(value - RawFloats{}) {}
  [[nodiscard]] KERNEL_FN Batch batch() const { return Batch::register_type(raw); }
};

KERNEL_FN Floats operator+(Floats a, Floats b) { return a.raw + b.raw; }
KERNEL_FN Floats operator-(Floats a, Floats b) { return a.raw - b.raw; }
KERNEL_FN Floats operator*(Floats a, Floats b) { return a.raw * b.raw; }
KERNEL_FN Floats operator-(Floats a) { return -a.raw; }
KERNEL_FN Mask operator<(Floats a, Floats b) { return {a.batch() < b.batch()}; }
KERNEL_FN Mask operator>(Floats a, Floats b) { return b < a; }
KERNEL_FN Mask operator==(Floats a, Floats b) { return {a.batch() == b.batch()}; }

KERNEL_FN Ints operator+(Ints a, Ints b) { return a.bits() + b.bits(); }
KERNEL_FN Ints operator-(Ints a, Ints b) { return a.bits() - b.bits(); }
KERNEL_FN Ints operator*(Ints a, Ints b) { return a.bits() * b.bits(); }
KERNEL_FN Ints operator-(Ints a) { return -a.bits(); }
KERNEL_FN Ints operator&(Ints a, Ints b) { return a.raw & b.raw; }
KERNEL_FN Ints operator|(Ints a, Ints b) { return a.raw | b.raw; }
KERNEL_FN Ints operator^(Ints a, Ints b) { return a.raw ^ b.raw; }
KERNEL_FN Ints operator<<(Ints a, int bits) { return a.bits() << bits; }
KERNEL_FN Ints operator<<(Ints a, Ints bits) { return a.bits() << bits.bits(); }
KERNEL_FN Ints operator>>(Ints a, int bits) { return a.raw >> bits; }
KERNEL_FN Ints operator>>(Ints a, Ints bits) { return a.raw >> bits.raw; }
KERNEL_FN Mask mask_of(IntBatch::batch_bool_type mask) {
  return {reinterpret<Batch::batch_bool_type::register_type>(mask.data)};
}
KERNEL_FN Mask operator<(Ints a, Ints b) { return mask_of(a.batch() < b.batch()); }
KERNEL_FN Mask operator>(Ints a, Ints b) { return b < a; }
KERNEL_FN Mask operator<=(Ints a, Ints b) { return mask_of(a.batch() <= b.batch()); }
KERNEL_FN Mask operator>=(Ints a, Ints b) { return b <= a; }
KERNEL_FN Mask operator==(Ints a, Ints b) { return mask_of(a.batch() == b.batch()); }
KERNEL_FN Mask operator!=(Ints a, Ints b) { return !(a == b); }

KERNEL_FN Floats to_float(Ints x) { return __builtin_convertvector(x.raw, RawFloats); }
KERNEL_FN Ints to_int(Floats x) { return __builtin_convertvector(x.raw, RawInts); }
KERNEL_FN Ints bits_of(Floats x) { return reinterpret<RawInts>(x.raw); }
KERNEL_FN Floats float_from_bits(Ints x) { return reinterpret<RawFloats>(x.raw); }
KERNEL_FN Ints wrapping_sum(Ints a, Ints b) { return a + b; }
KERNEL_FN Ints wrapping_product(Ints a, Ints b) { return a * b; }
KERNEL_FN Ints logical_shift_right(Ints x, int bits) { return x.bits() >> bits; }
KERNEL_FN Ints logical_shift_right(Ints x, Ints bits) { return x.bits() >> bits.bits(); }

// Multiplies the signed halves of each lane, and adds the two products.
KERNEL_FN Ints dot_halves(Ints a, Ints b) {
#if defined(__AVX512F__)
  return reinterpret<RawInts>(_mm512_madd_epi16(a.batch(), b.batch()));
#elif defined(__AVX2__)
  return reinterpret<RawInts>(_mm256_madd_epi16(a.batch(), b.batch()));
#elif defined(__SSE2__)
  return reinterpret<RawInts>(_mm_madd_epi16(a.batch(), b.batch()));
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

// It scales both halves of a lane, each by the same half of `share`.
KERNEL_FN Ints share_of(Ints value, Ints share) {
#if defined(__AVX512F__)
  return reinterpret<RawInts>(_mm512_mulhi_epu16(value.batch(), share.batch()));
#elif defined(__AVX2__)
  return reinterpret<RawInts>(_mm256_mulhi_epu16(value.batch(), share.batch()));
#elif defined(__SSE2__)
  return reinterpret<RawInts>(_mm_mulhi_epu16(value.batch(), share.batch()));
#else
  return ((value & 0xFFFF) * (share & 0xFFFF)) >> 16 | ((value >> 16) * logical_shift_right(share, 16) & ~0xFFFF);
#endif
}
KERNEL_FN Ints shares_of(Ints low, Ints high, Ints share) { return share_of(low | high << 16, share | share << 16); }

// The field goes to the top of its half, which takes one instruction where the top of a byte would take two.
template <int Offset, int Bits>
KERNEL_FN Ints dot_fields(Ints word, Ints weights, Ints sum) {
  RawHalves fields = reinterpret<RawHalves>(word.raw) << (16 - Offset - Bits);
  if constexpr (Offset > 0) fields &= static_cast<std::uint16_t>(0xFFFF << (16 - Bits));
  return sum + dot_halves(reinterpret<RawInts>(fields), weights);
}

KERNEL_FN Floats select(Mask mask, Floats a, Floats b) { return xsimd::select(mask.raw, a.batch(), b.batch()); }
KERNEL_FN Ints select(Mask mask, Ints a, Ints b) {
  return bits_of(select(mask, float_from_bits(a), float_from_bits(b)));
}
KERNEL_FN Floats min(Floats a, Floats b) { return xsimd::min(a.batch(), b.batch()); }
KERNEL_FN Floats max(Floats a, Floats b) { return xsimd::max(a.batch(), b.batch()); }
KERNEL_FN Ints min(Ints a, Ints b) { return a.raw < b.raw ? a.raw : b.raw; }
KERNEL_FN Ints max(Ints a, Ints b) { return a.raw > b.raw ? a.raw : b.raw; }
KERNEL_FN Floats abs(Floats x) { return float_from_bits(bits_of(x) & 0x7FFFFFFF); }
KERNEL_FN Floats floor(Floats x) { return xsimd::floor(x.batch()); }
KERNEL_FN Ints floor_to_int(Floats x) {
#ifdef __AVX512F__
  return reinterpret<RawInts>(_mm512_cvt_roundps_epi32(x.raw, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC));
#else
  return to_int(floor(x));
#endif
}
KERNEL_FN Ints nearest_int(Floats x) { return reinterpret<RawInts>(xsimd::nearbyint_as_int(x.batch()).data); }
KERNEL_FN Floats sqrt(Floats x) { return xsimd::sqrt(x.batch()); }
KERNEL_FN Floats exact_quotient(Floats a, Floats b) { return a.raw / b.raw; }

KERNEL_FN Floats exact_product(Floats a, Floats b) {
  RawFloats product = a.raw * b.raw;
  // The compiler can't see through this, so it can't fuse the product with a sum.
#ifdef __x86_64__
  asm("" : "+v"(product));
#else
  asm("" : "+w"(product));
#endif
  return product;
}

// For finite x > 0, to two units in the last place.
#ifdef __AVX512F__
KERNEL_FN Floats rough_reciprocal(Floats x) { return _mm512_rcp14_ps(x.raw); }
KERNEL_FN Floats rough_rsqrt(Floats x) { return _mm512_rsqrt14_ps(x.raw); }
KERNEL_FN Floats rough_sqrt(Floats x) { return x * rough_rsqrt(max(x, 1e-30f)); }  // and for 0
// Division is slow at this width: refine the 14-bit estimates with one step of Newton's method.
KERNEL_FN Floats reciprocal(Floats x) {
  const Floats guess = rough_reciprocal(x);
  return guess + guess * (1.0f - x * guess);
}
KERNEL_FN Floats rsqrt(Floats x) {
  const Floats guess = rough_rsqrt(x);
  return guess + 0.5f * guess * (1.0f - x * guess * guess);
}
#else
KERNEL_FN Floats reciprocal(Floats x) { return 1.0f / x.raw; }
KERNEL_FN Floats rsqrt(Floats x) { return reciprocal(sqrt(x)); }
KERNEL_FN Floats rough_reciprocal(Floats x) { return reciprocal(x); }
KERNEL_FN Floats rough_rsqrt(Floats x) { return rsqrt(x); }
KERNEL_FN Floats rough_sqrt(Floats x) { return sqrt(x); }
#endif

// Within 3e-6 of the result. It stops at 2^-60, where a product of two is still no slow subnormal.
KERNEL_FN Floats exp2(Floats x) {
  const Floats clamped = clamp(x, -60.0f, 126.0f);
  const Ints whole = nearest_int(clamped);
  const Floats mantissa =
      polynomial(clamped - to_float(whole), 1.0f, 0.69314718f, 0.24022349f, 0.05550411f, 0.00966637f, 0.00133336f);
  return float_from_bits(bits_of(mantissa) + (whole << 23));
}

// For normal x > 0, within 2e-6: the series of artanh, about the nearest power of two.
KERNEL_FN Floats log2(Floats x) {
  const Ints exponent = (bits_of(x) - 0x3F3504F3) >> 23;  // the bits of sqrt(1/2)
  const Floats mantissa = float_from_bits(bits_of(x) - (exponent << 23));
  const Floats s = (mantissa - 1.0f) * reciprocal(mantissa + 1.0f);
  return to_float(exponent) + s * polynomial(s * s, 2 * kLog2E, 2 * kLog2E / 3, 2 * kLog2E / 5);
}

}  // namespace spindrift::SPINDRIFT_ISA
