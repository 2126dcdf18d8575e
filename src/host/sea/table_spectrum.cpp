#include "host/sea/table_spectrum.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <vector>

#include "host/base/angles.h"
#include "host/io/ndbc.h"
#include "host/io/spectrum_table.h"
#include "host/sea/buoy_spectrum.h"
#include "host/sea/spectrum.h"
#include "kernels/math/functions.h"

namespace spindrift {
namespace {

// What a buoy would measure of it.
BuoyRecord as_buoy_record(const SpectrumTable& table) {
  const DirectionGaps gaps(table.directions);
  BuoyRecord record;
  auto density = table.densities.begin();
  for (const double frequency : table.frequencies) {
    BuoyBand& band = record.bands.emplace_back(BuoyBand{frequency, 0, {}});
    BuoyBand::Moments sums;
    for (std::size_t i = 0; i < table.directions.size(); ++i) {
      const double share = *density++ * gaps.weight(i);
      band.density += share;
      sums.first += std::polar(share, radians(table.directions[i]));
      sums.second += std::polar(share, 2 * radians(table.directions[i]));
    }
    if (band.density > 0) band.direction = {sums.first / band.density, sums.second / band.density};
  }
  return record;
}

}  // namespace

FrequencySpectrum table_density(const SpectrumTable& table, double gravity) {
  return buoy_density(as_buoy_record(table), gravity, false);
}

SpreadingFunction table_spreading(const SpectrumTable& table, const SpreadingFunction& fallback) {
  const BuoyRecord record = as_buoy_record(table);
  return [table, beyond = buoy_spreading(record, fallback), gaps = DirectionGaps(table.directions),
          bands = record.bands](double frequency, double from) {
    const std::vector<double>& frequencies = table.frequencies;
    const std::vector<double>& directions = table.directions;
    const double hertz = frequency / kTurn;
    const std::size_t row =
        std::ranges::upper_bound(frequencies.begin() + 1, frequencies.end() - 1, hertz) - frequencies.begin() - 1;
    const double up = std::max((hertz - frequencies[row]) / (frequencies[row + 1] - frequencies[row]), 0.0);
    const double total = mix(bands[row].density, bands[row + 1].density, up);
    if (up > 1 || total <= 0) return beyond(frequency, from);

    const double bearing = directions[0] + std::fmod(std::fmod(degrees(from) - directions[0], 360) + 360, 360);
    const std::size_t column = std::ranges::upper_bound(directions, bearing) - directions.begin() - 1;
    const auto part = [&](std::size_t i, double away) {
      const double* cell = &table.densities[row * directions.size() + i];
      return mix(*cell, cell[directions.size()], up) * std::max(1 - away / gaps.reaches[column], 0.0);
    };
    const double past = bearing - directions[column];
    return degrees(part(column, past) + part((column + 1) % directions.size(), gaps.widths[column] - past)) / total;
  };
}

}  // namespace spindrift
