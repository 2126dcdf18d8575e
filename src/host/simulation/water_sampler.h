// The surface at any points, with every wave that the scene has and without the earth's curve.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "host/simulation/foam_simulation.h"
#include "host/simulation/ocean_simulation.h"
#include "host/simulation/wake_simulation.h"
#include "host/waves/wave_simulation.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr double kFarthestProbe = 2e7;  // m, along x or z

struct WaterSample {
  Vec3f displacement;  // m, from its rest position; y is the height
  Vec3f normal;
  Vec3f velocity;  // m/s, of the water itself
  float foam;
  bool is_dry;  // whether the ground stands above it
};

// All on the sampler's device, and all at `time`.
struct WaterSimulations {
  double time;
  WaveSimulation& waves;
  WakeSimulation& wakes;
  FoamSimulation& foam;
  OceanSimulation* velocities;  // with none, the samples' velocities are 0
};

class WaterSampler {
 public:
  enum class Points {
    kPlaces,  // the water that has moved to each x and z
    kRest,    // the water that rests at each, wherever it has moved
  };

  // The most that `sample` takes for each point: its place in a group, and its result as it is copied back.
  static constexpr std::size_t kBytesPerPoint =
      2 * sizeof(std::size_t) + 9 * sizeof(Quad<float>) + 2 * sizeof(WaterSample);

  explicit WaterSampler(Device& device) : device_(device) {}

  std::vector<WaterSample> sample(const WaterSimulations& water, std::span<const Vec2d> points, Points kind);

 private:
  std::vector<WaterSample> sample_near(const WaterSimulations& water, const Vec2d& anchor,
                                       std::span<const Quad<float>> points, Points kind);

  Device& device_;
  Buffer<Quad<float>> points_{device_};
  Buffer<Quad<float>> results_{device_};
};

}  // namespace spindrift
