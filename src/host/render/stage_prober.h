// Samples the water that a renderer's own stages hold. At the time of its last picture, nothing is simulated again.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/render/pass_renderer.h"
#include "host/simulation/ocean_simulation.h"
#include "host/simulation/water_sampler.h"
#include "host/world/ocean.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"

namespace spindrift {

class StageProber {
 public:
  // The renderer must outlive it.
  explicit StageProber(PassRenderer& renderer) : renderer_(renderer), sampler_(renderer.device()) {}

  // `world` is the one that the renderer has loaded. Pictures need no velocities, so those cost transforms of their
  // own.
  std::vector<WaterSample> sample(const World& world, double time, std::span<const Vec2d> points, bool wants_velocity);

 private:
  PassRenderer& renderer_;
  WaterSampler sampler_;
  Ocean ocean_;  // of the velocities
  std::optional<OceanSimulation> velocities_;
};

}  // namespace spindrift
