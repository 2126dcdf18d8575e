// The .ftz modifier: subnormal operands and results of single precision become zeros of the same sign.
#pragma once

#include <cmath>
#include <limits>

#include "ptx/kernel.h"
#include "ptx/warp.h"

namespace ptx {

template <class T>
T flushed(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::abs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0f, value) : value;
  } else {
    return value;
  }
}

template <class Body, class Result, class... Sources>
Operation flushing_by_signature(Result (Body::* /*call*/)(Sources...) const) {
  return lanewise([](Sources... sources) { return flushed(Body{}(flushed(sources)...)); });
}

template <class Body>
Operation lanewise(bool flushes, Body body) {
  return flushes ? flushing_by_signature<Body>(&Body::operator()) : lanewise(body);
}

}  // namespace ptx
