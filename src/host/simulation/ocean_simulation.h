// The waves with their wakes and ripples.
#pragma once

#include <cstddef>

#include "host/scene/scene.h"
#include "host/simulation/wake_simulation.h"
#include "host/waves/wave_simulation.h"
#include "host/world/ocean.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"

namespace spindrift {

struct OceanSimulation {
  WaveSimulation waves;
  WakeSimulation wakes;

  OceanSimulation(Device& device, const Ocean& ocean, Quantity quantity = Quantity::kDisplacement)
      : waves(device, {ocean.sea, ocean.coast, ocean.focused}, quantity),
        wakes(device, WakeSimulation::Inputs(ocean), quantity) {}

  void go_to(double time, OceanSimulation* velocities = nullptr) {
    waves.go_to(time, velocities != nullptr ? &velocities->waves : nullptr);
    wakes.go_to(time);
    if (velocities != nullptr) velocities->wakes.go_to(time);
  }

  // Valid until the next call.
  WaveField field_around(const Vec2d& anchor, double time) {
    WaveField field = waves.field_around(anchor, time);
    field.wakes = wakes.field_around(anchor);
    return field;
  }

  static std::size_t bytes_needed(const SceneDescription& scene, int resolution, std::size_t cascade_count) {
    return WaveSimulation::bytes_needed(scene, resolution, cascade_count) + WakeSimulation::bytes_needed(scene);
  }
};

}  // namespace spindrift
