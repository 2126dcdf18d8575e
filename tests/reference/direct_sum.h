// The sea as a plain sum of waves, in double precision: no FFT, maps or filters.
#pragma once

#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "kernels/math/vector.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift::reference {

// The displacement of the water that rests at `rest`. Only the amplitudes come from the code under test.
inline Vec3d displacement(const Cascade& cascade, const SceneDescription& scene, const Vec2d& rest, double time) {
  const int size = scene.sea.resolution;
  const double step = 2 * std::numbers::pi / cascade.band.tile;
  Vec3d sum{};
  for (int index = 0; index < std::ssize(cascade.amplitudes); ++index) {
    const ModeAmplitudes& h0 = cascade.amplitudes[index];
    if (h0.x == 0 && h0.z == 0) continue;
    const int i = index % (size / 2 + 1);
    const int j = (index / (size / 2 + 1) + size / 2) % size - size / 2;
    const Vec2d k{i * step, j * step};
    const double length = std::hypot(k.x, k.y);
    const double turn = std::sqrt(scene.sea.gravity * length) * time;
    // Off column 0, the mode at -k is not stored, and adds this one's conjugate.
    const std::complex<double> wave = (std::complex<double>(h0.x, h0.y) * std::polar(1.0, -turn) +
                                       std::complex<double>(h0.z, h0.w) * std::polar(1.0, turn)) *
                                      std::polar(i == 0 ? 1.0 : 2.0, dot(k, rest));
    const Vec2d shift = k * (-wave.imag() * scene.sea.choppiness / length);
    sum = sum + Vec3d{shift.x, wave.real(), shift.y};
  }
  return sum;
}

}  // namespace spindrift::reference
