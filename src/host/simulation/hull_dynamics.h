// Sums the waves' effect on dynamic floats, on the CPU and with no transform.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/base/recent_answers.h"
#include "host/objects/seakeeping.h"
#include "host/sea/sea.h"
#include "host/waves/focused_waves.h"
#include "host/waves/wave_simulation.h"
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

  // The waves of a steady sea.
  struct WaveTable {
    std::vector<CascadeWaves> cascades;
    std::vector<Quad<float>> amplitudes;
    std::vector<ModeNumbers> numbers;

    explicit WaveTable(const Sea& sea);
  };

  // `jobs` has one for each hull and cascade, with no waves yet.
  void add_cascades(const WaveTable& table, double weight, std::span<const DynamicHull> hulls,
                    std::vector<HullInCascade> jobs, double time, std::span<HullResponse<double>> results);

  std::shared_ptr<const Sea> sea_;
  std::shared_ptr<const FocusedWaves> focused_;
  std::unique_ptr<Device> device_ = open_cpu_device();
  WaveSimulation layout_;  // never evolved: it only places the tiles, the Gerstner waves, the coast and the mask
  RecentAnswers<long, WaveTable> tables_;  // by node
};

}  // namespace spindrift
