#include "kernels/texture/texel.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "kernels/waves/wave_maps.h"
#include "support/properties.h"

namespace spindrift {
namespace {

RC_GTEST_PROP(Texels, EachChannelComesBackWithinHalfAStep, ()) {
  const auto channel = [] { return any_between(-0.97 * kChannelRange, 0.97 * kChannelRange); };
  const Channels<float> values{channel(), channel(), channel(), channel(), channel()};
  const Texel texel = ShapeFormat::pack(values);
  const Channels<float> steps =
      (ShapeFormat::unpack(texel.x, texel.y) + values * -1.0f) * inverse(ShapeFormat::kPrecision);
  // A float near 2^31 is itself up to a hundredth of the finest step off.
  for (const float error : {steps.a, steps.b, steps.c, steps.d, steps.e}) RC_ASSERT(std::abs(error) < 0.52f);
}

}  // namespace
}  // namespace spindrift
