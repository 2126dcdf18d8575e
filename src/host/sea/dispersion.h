// The linear dispersion relation over a flat bottom: w^2 = g k tanh(k d).
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

struct Dispersion {
  double gravity;
  std::optional<double> depth;  // none for deep water

  // Horizontal over vertical motion at the surface.
  [[nodiscard]] double orbit_ratio(double wave_number) const {
    return depth ? 1 / std::tanh(std::max<double>(wave_number * *depth, kMinRelativeDepth)) : 1;
  }

  // rad/s, from rad/m.
  [[nodiscard]] double frequency(double wave_number) const {
    return std::sqrt(gravity * wave_number * (depth ? std::tanh(wave_number * *depth) : 1));
  }

  [[nodiscard]] double group_speed(double wave_number) const {
    const double two_kd = depth ? std::min(2 * wave_number * *depth, 100.0) : 100;
    return 0.5 * frequency(wave_number) / wave_number * (depth ? 1 + two_kd / std::sinh(two_kd) : 1);
  }

  // By Newton's method, from the estimate of Eckart 1952, which is within 5%.
  [[nodiscard]] double wave_number(double wanted) const {
    double k = wanted * wanted / gravity;
    if (!depth) return k;
    k *= std::sqrt(orbit_ratio(k));
    for (int step = 0; step < 4; ++step) k -= (frequency(k) - wanted) / group_speed(k);
    return k;
  }
};

}  // namespace spindrift
