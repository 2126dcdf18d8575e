// A few dozen regular waves that represent a sea's long waves near the shore.
#pragma once

#include <vector>

#include "host/scene/scene.h"
#include "host/sea/trochoids.h"

namespace spindrift {

// Together they hold the variance of the spectra up to `highest` rad/s. Each has a whole number of cycles in
// `repeat_period` s.
std::vector<Trochoid> sample_wave_trains(const SceneDescription& scene, double highest, double repeat_period,
                                         int count);

}  // namespace spindrift
