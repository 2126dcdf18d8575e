// Sums the waves' effect on dynamic floats, on the CPU and with no transform.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/objects/seakeeping.h"
#include "host/sea/cascade.h"
#include "host/sea/sea.h"
#include "host/simulation/wave_simulation.h"
#include "host/world/ocean.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/objects/hull_response.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

class HullDynamics {
 public:
  explicit HullDynamics(const Ocean& ocean);

  // Each result depends only on its own hull.
  std::vector<HullResponse<double>> responses(std::span<const DynamicHull> hulls, double time);

 private:
  struct CascadeWaves {
    int first;
    std::vector<double> wave_numbers;  // ascending: the least of each run of kHullSums waves
  };

  void add_waves_of(const Cascade& cascade);

  std::shared_ptr<const Sea> sea_;
  std::unique_ptr<Device> device_ = open_cpu_device();
  WaveSimulation layout_;  // never evolved: it only places the tiles, the Gerstner waves, the coast and the mask
  std::vector<CascadeWaves> cascades_;
  std::vector<Quad<float>> amplitudes_;
  std::vector<ModeNumbers> numbers_;
};

}  // namespace spindrift
