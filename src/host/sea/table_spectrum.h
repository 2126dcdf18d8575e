// A table as a continuous spectrum: linear between its cells, and then a w^-5 tail.
#pragma once

#include "host/io/ndbc.h"
#include "host/io/spectrum_table.h"
#include "host/sea/spectrum.h"

namespace spindrift {

// What a buoy would measure of it.
BuoyRecord as_buoy_record(const SpectrumTable& table);

// `beyond` serves the frequencies at which the table has no energy.
SpreadingFunction table_spreading(const SpectrumTable& table, const SpreadingFunction& beyond);

}  // namespace spindrift
