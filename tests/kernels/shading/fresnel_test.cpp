#include "kernels/shading/fresnel.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "kernels/math/functions.h"
#include "support/properties.h"

namespace spindrift {
namespace {

RC_GTEST_PROP(Fresnel, MatchesFresnelsSineAndTangentLaws, ()) {
  const double incidence = any_between(0.01, kHalfTurn / 2);
  const double refraction = std::asin(std::sin(incidence) / 1.333);
  const double exact = 0.5 * (square(std::sin(incidence - refraction) / std::sin(incidence + refraction)) +
                              square(std::tan(incidence - refraction) / std::tan(incidence + refraction)));
  RC_ASSERT(std::abs(fresnel(static_cast<float>(std::cos(incidence))) - exact) < 1e-5);
  RC_ASSERT(std::abs(fitted_fresnel(static_cast<float>(std::cos(incidence))) / exact - 1) < 0.0016);
}

}  // namespace
}  // namespace spindrift
