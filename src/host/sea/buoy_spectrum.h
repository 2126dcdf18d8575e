// A buoy's bands as a continuous spectrum: linear between them, then a w^-5 tail.
#pragma once

#include "host/io/ndbc.h"
#include "host/sea/spectrum.h"

namespace spindrift {

FrequencySpectrum buoy_density(const BuoyRecord& record, double gravity);
// `fallback` serves bands that have no direction.
SpreadingFunction buoy_spreading(const BuoyRecord& record, const SpreadingFunction& fallback);

}  // namespace spindrift
