// A scene's Gerstner waves, single and in fans.
#pragma once

#include <string>
#include <vector>

#include "host/scene/scene.h"
#include "kernels/math/vector.h"
#include "kernels/waves/gerstner.h"

namespace spindrift {

struct Trochoid {
  std::string system;
  Vec2d direction;
  double wavelength;            // m
  double period;                // s
  double phase;                 // turns, at the origin and time 0
  double amplitude;             // m
  double horizontal_amplitude;  // m

  [[nodiscard]] GerstnerWave at(const Vec2d& anchor, double time) const;
  // The wave whose displacement is this one's velocity.
  [[nodiscard]] Trochoid derivative() const;
};

std::vector<Trochoid> make_trochoids(const SceneDescription& scene);

}  // namespace spindrift
