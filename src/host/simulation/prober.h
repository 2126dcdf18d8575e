// The surface at any points, with every wave that the scene has and without the earth's curve.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "host/simulation/foam_simulation.h"
#include "host/simulation/ocean_simulation.h"
#include "host/simulation/wave_simulation.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct WaterSample {
  Vec3f displacement;  // m, from its rest position; y is the height
  Vec3f normal;
  Vec3f velocity;  // m/s, of the water itself
  float foam;
  bool is_dry;  // whether the ground stands above it
};

class Prober {
 public:
  enum class Points {
    kPlaces,  // the water that has moved to each x and z
    kRest,    // the water that rests at each, wherever it has moved
  };

  // The most that `sample` takes for each point: its place in a group, and its result as it is copied back.
  static constexpr std::size_t kBytesPerPoint =
      2 * sizeof(std::size_t) + 9 * sizeof(Quad<float>) + 2 * sizeof(WaterSample);

  Prober(const World& world, std::unique_ptr<Device> device);

  void go_to(double time);
  std::vector<WaterSample> sample(std::span<const Vec2d> points, Points kind = Points::kPlaces);

  WaveSimulation& waves() { return waves_.waves; }
  WaveSimulation& velocities() { return velocities_.waves; }
  FoamSimulation& foam() { return foam_; }

 private:
  std::vector<WaterSample> sample_near(const Vec2d& anchor, std::span<const Quad<float>> points, Points kind);

  std::unique_ptr<Device> device_;
  OceanSimulation waves_;
  OceanSimulation velocities_;
  FoamSimulation foam_;
  Buffer<Quad<float>> points_;
  Buffer<Quad<float>> results_;
  double time_ = 0;
};

}  // namespace spindrift
