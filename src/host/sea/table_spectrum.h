// A table as a continuous spectrum: linear between its cells, and then a w^-5 tail.
#pragma once

#include "host/io/spectrum_table.h"
#include "host/sea/spectrum.h"

namespace spindrift {

FrequencySpectrum table_density(const SpectrumTable& table, double gravity);
// Where the table has no energy, it spreads as a buoy's record of it would, with this `fallback`.
SpreadingFunction table_spreading(const SpectrumTable& table, const SpreadingFunction& fallback);

}  // namespace spindrift
