// The phase function of haze, cloud and water.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

namespace spindrift {

// Henyey and Greenstein 1941, per steradian. `asymmetry` is g, the mean cosine of the scattering angle.
template <class F>
KERNEL_FN F henyey_greenstein(F cosine, float asymmetry) {
  const F root = rsqrt(1.0f + square(asymmetry) - 2.0f * asymmetry * cosine);
  return root * root * root * ((1.0f - square(asymmetry)) / (4 * kPi));
}

}  // namespace spindrift
