// A directional spectrum as a table, such as a wave model gives.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

namespace spindrift {

struct SpectrumTable {
  std::vector<double> frequencies;  // Hz, ascending; at least two
  std::vector<double> directions;   // degrees that waves come from, ascending from 0 to under 360; at least two
  std::vector<double> densities;    // m^2/Hz/degree; a row of directions for each frequency

  // Significant, in metres.
  [[nodiscard]] double height() const;
  [[nodiscard]] std::size_t bytes() const { return densities.size() * sizeof(double); }
  bool operator==(const SpectrumTable&) const = default;
};

// For each direction: the degrees to the next, and how far each of the two reaches into that gap. A table may cover
// only a sector, and its density then falls to 0 within one step of each end.
struct DirectionGaps {
  std::vector<double> widths, reaches;

  explicit DirectionGaps(const std::vector<double>& directions);

  // The degrees that a direction's density stands for.
  [[nodiscard]] double weight(std::size_t i) const {
    return (reaches[i] + reaches[(i + reaches.size() - 1) % reaches.size()]) / 2;
  }
};

// Both throw InputError.

// `rows` holds a frequency, a direction and a density for each cell, in any order of cells.
SpectrumTable spectrum_from_rows(std::span<const double> rows);

// CSV, with a row for each cell.
SpectrumTable read_spectrum_table(const std::filesystem::path& path);

}  // namespace spindrift
