#include "host/sea/spreading.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <variant>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/sea/spectrum.h"
#include "kernels/math/functions.h"

namespace spindrift {
namespace {

using SpreadingModel = std::function<double(double peak_ratio, double angle)>;

// cos^2s(angle / 2), after Longuet-Higgins, Cartwright and Smith 1963.
double cosine_power(double s, double angle) {
  int sign = 0;
  const double scale = std::exp(lgamma_r(s + 1, &sign) - lgamma_r(s + 0.5, &sign)) / std::sqrt(2 * kTurn);
  return scale * std::pow(square(std::cos(angle / 2)), s);
}

SpreadingModel constant_spread(double deviation_degrees) {
  return [s = 2 / square(radians(deviation_degrees)) - 1](double /*ratio*/, double angle) {
    return cosine_power(s, angle);
  };
}

SpreadingModel cosine_squared(double upwind) {
  return [=](double /*ratio*/, double angle) {
    return square(std::cos(angle)) * (std::cos(angle) < 0 ? upwind : 1) / (kTurn / 4 * (1 + upwind));
  };
}

// Mitsuyasu et al. 1975.
SpreadingModel mitsuyasu(double inverse_age) {
  return [peak_s = 11.5 * std::pow(inverse_age, -2.5)](double ratio, double angle) {
    return cosine_power(peak_s * std::pow(ratio, ratio < 1 ? 5 : -2.5), angle);
  };
}

// Hasselmann, Dunckel and Ewing 1980.
SpreadingModel hasselmann(double inverse_age) {
  return [exponent = -2.33 - 1.45 * (inverse_age - 1.17)](double ratio, double angle) {
    return cosine_power(ratio < 1.05 ? 6.97 * std::pow(ratio, 4.06) : 9.77 * std::pow(ratio, exponent), angle);
  };
}

SpreadingModel choose_spreading_model(const SpectralWaves& waves, double inverse_age) {
  if (waves.spread) return constant_spread(*waves.spread);
  switch (waves.spreading) {
    case Spreading::kDonelanBanner: return donelan_banner;
    case Spreading::kCos2: return cosine_squared(0);
    case Spreading::kMitsuyasu: return mitsuyasu(inverse_age);
    case Spreading::kHasselmann: return hasselmann(inverse_age);
    case Spreading::kDefault: break;
  }
  if (const auto* phillips = std::get_if<PhillipsWaves>(&waves.shape)) return cosine_squared(phillips->upwind);
  return std::holds_alternative<SwellWaves>(waves.shape) ? constant_spread(kSwellSpread) : donelan_banner;
}

}  // namespace

// Their data start at 0.56 of the peak.
double donelan_banner(double peak_ratio, double angle) {
  const double beta = peak_ratio < 0.95 ? 2.61 * std::pow(std::max(peak_ratio, 0.56), 1.3)
                      : peak_ratio < 1.6
                          ? 2.28 * std::pow(peak_ratio, -1.3)
                          : std::exp(std::numbers::ln10 * (-0.4 + 0.8393 * std::pow(peak_ratio, -1.134)));
  // This is beta sech^2(beta angle) / (2 tanh(beta pi)), which the library's own functions take thrice as long over.
  const double at_angle = std::exp(-2 * beta * std::abs(angle));
  const double at_back = std::exp(-beta * kTurn);
  return 2 * beta * at_angle * (1 + at_back) / (square(1 + at_angle) * (1 - at_back));
}

SpreadingFunction make_spreading(const SpectralWaves& waves, const SpreadingOptions& options) {
  return [model = choose_spreading_model(waves, options.inverse_age), options](double frequency, double from) {
    return model(frequency / options.peak_frequency, std::remainder(from - radians(options.mean_from), kTurn));
  };
}

}  // namespace spindrift
