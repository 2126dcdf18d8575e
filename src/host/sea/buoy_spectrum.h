// A buoy's bands as a continuous spectrum: linear between them, then a w^-5 tail.
#pragma once

#include "host/io/ndbc.h"
#include "host/sea/spectrum.h"

namespace spindrift {

// A measured record is noisy, so its tail is fitted to several bands. A model's goes on from its last.
FrequencySpectrum buoy_density(const BuoyRecord& record, double gravity, bool is_measured = true);
// `fallback` serves bands that have no direction.
SpreadingFunction buoy_spreading(const BuoyRecord& record, const SpreadingFunction& fallback);

}  // namespace spindrift
