// Simulates the water and samples it, with no picture.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "host/simulation/foam_simulation.h"
#include "host/simulation/ocean_simulation.h"
#include "host/simulation/water_sampler.h"
#include "host/waves/wave_simulation.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"

namespace spindrift {

class Prober {
 public:
  using Points = WaterSampler::Points;

  Prober(const World& world, std::unique_ptr<Device> device)
      : device_(std::move(device)),
        waves_(*device_, world.ocean),
        velocities_(*device_, world.ocean, Quantity::kVelocity),
        foam_(*device_, FoamSimulation::Inputs(world)) {}

  void go_to(double time) {
    time_ = time;
    waves_.go_to(time, &velocities_);
    foam_.go_to(time);
  }

  std::vector<WaterSample> sample(std::span<const Vec2d> points, Points kind = Points::kPlaces) {
    return sampler_.sample({time_, waves_.waves, waves_.wakes, foam_, &velocities_}, points, kind);
  }

  WaveSimulation& waves() { return waves_.waves; }
  WaveSimulation& velocities() { return velocities_.waves; }
  FoamSimulation& foam() { return foam_; }

 private:
  std::unique_ptr<Device> device_;
  OceanSimulation waves_;
  OceanSimulation velocities_;
  FoamSimulation foam_;
  WaterSampler sampler_{*device_};
  double time_ = 0;
};

}  // namespace spindrift
