// Five signed fixed-point channels in eight bytes. Shading is bound by texel fetches, so texels are kept this small.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

namespace spindrift {

using Texel = Pair<int>;

template <class F>
struct Channels {
  F a, b, c, d, e;
};
template <class F>
Channels(F, F, F, F, F) -> Channels<F>;

// A texel unpacks to steps of 2^-31 of each channel's range, so a conversion from int is all that it takes.
inline constexpr float kChannelRange = 2147483648.0f;

template <class F>
KERNEL_FN Channels<F> operator*(const Channels<F>& v, Like<F> scale) {
  return {v.a * scale, v.b * scale, v.c * scale, v.d * scale, v.e * scale};
}
template <class F>
KERNEL_FN Channels<F> operator*(const Channels<F>& v, const Channels<float>& scale) {
  return {v.a * scale.a, v.b * scale.b, v.c * scale.c, v.d * scale.d, v.e * scale.e};
}
template <class F>
KERNEL_FN Channels<F> operator+(const Channels<F>& u, const Channels<F>& v) {
  return {u.a + v.a, u.b + v.b, u.c + v.c, u.d + v.d, u.e + v.e};
}

KERNEL_FN Channels<float> inverse(const Channels<float>& step) {
  return {1.0f / step.a, 1.0f / step.b, 1.0f / step.c, 1.0f / step.d, 1.0f / step.e};
}

// The first word holds a and b in 16 bits each; the second c, d and e, from the top, in `CBits`, `DBits` and the rest.
template <int CBits, int DBits>
struct TexelFormat {
  // The quantisation step of each channel.
  static constexpr Channels<float> kPrecision{1 << 16, 1 << 16, 1 << (32 - CBits), 1 << (32 - DBits),
                                              1 << (CBits + DBits)};
  // A channel is read with the channels below it as its low bits. Packing allows for them, so they add no error.
  template <class I>
  static KERNEL_FN auto unpack(I first, I second) {
    return Channels<decltype(to_float(first))>{to_float(first), to_float(first << 16), to_float(second),
                                               to_float(second << CBits), to_float(second << (CBits + DBits))};
  }

  template <class F>
  static KERNEL_FN Pair<IntOf<F>> pack(const Channels<F>& v) {
    const IntOf<F> none = 0;
    return {prepend<16>(v.a, prepend<16>(v.b, none)),
            prepend<CBits>(v.c, prepend<DBits>(v.d, prepend<32 - CBits - DBits>(v.e, none)))};
  }

 private:
  // Shifts `word` down by `Bits`, and fills the top so that the whole word comes nearest to `value`.
  template <int Bits, class F>
  static KERNEL_FN IntOf<F> prepend(F value, IntOf<F> word) {
    constexpr float kLargest = (1 << (Bits - 1)) - 1;
    constexpr float kPerStep = 1.0f / (1U << (32 - Bits));
    const IntOf<F> low = logical_shift_right(word, Bits);
    return (round_to_int(clamp((value - to_float(low)) * kPerStep, -kLargest, kLargest)) << (32 - Bits)) | low;
  }
};

}  // namespace spindrift
