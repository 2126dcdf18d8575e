// How air, cloud and water share out the light that they scatter.
#pragma once

#include "kernels/math/vector.h"

namespace spindrift {

// Henyey and Greenstein 1941.
template <class F>
KERNEL_FN F forward_lobe(F cosine, float asymmetry) {
  const F root = rsqrt(1.0f + square(asymmetry) - 2.0f * asymmetry * cosine);
  return root * root * root * ((1.0f - square(asymmetry)) / (4 * kPi));
}

}  // namespace spindrift
