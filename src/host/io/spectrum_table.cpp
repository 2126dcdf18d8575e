#include "host/io/spectrum_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/io/text.h"
#include "host/io/text_table.h"

namespace spindrift {
namespace {

constexpr double kDensityRounding = 1e-9;  // by which a computed zero may be negative

void check_cell(double frequency, double from, double density) {
  constexpr double kHighest = 10, kDensest = 1e4;
  constexpr double kLowestWave = 0.005;  // Hz, below which a record holds only drift and tides
  if (!(frequency >= 0 && frequency <= kHighest))
    throw InputError("a frequency must be from 0 to {:g} Hz, not {:g}", kHighest, frequency);
  if (!(from >= -360 && from <= 720)) throw InputError("a direction must be from -360 to 720 degrees, not {:g}", from);
  if (!(density >= -kDensityRounding && density <= kDensest))
    throw InputError("a density must be from 0 to {:g} m²/Hz/degree, not {:g}", kDensest, density);
  if (frequency < kLowestWave && density > 0)
    throw InputError("no wave has a frequency of {:g} Hz; leave out the rows below {:g}", frequency, kLowestWave);
}

// Rounded, so that -10.1 and 349.9 are one direction.
double table_bearing(double from) { return std::fmod(std::round(1e6 * (from + 720)), 360e6) / 1e6; }

void keep_distinct(std::vector<double>& values, std::string_view what, std::size_t most) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (values.size() < 2 || values.size() > most)
    throw InputError("a spectrum needs from 2 to {} {}, and this has {}", most, what, values.size());
}

// The column of each of frequency, direction and density.
std::array<std::size_t, 3> spectrum_columns(const TextRow& header) {
  const std::array<std::vector<std::string_view>, 3> names{
      {{"frequency", "freq", "f"}, {"from", "direction", "dir"}, {"density", "efth"}}};
  std::array<std::size_t, 3> columns{};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    // NumPy puts # before the first name, and a unit may follow any.
    const auto is_it = [&](std::string cell) {
      cell.erase(0, cell.find_first_not_of("# "));
      return std::ranges::count(names[i], lower_case(cell.substr(0, cell.find_first_of(" _([")))) > 0;
    };
    if (std::ranges::count_if(header.cells, is_it) != 1)
      throw InputError("its header must name one column \"{}\"", names[i].front());
    columns[i] = std::ranges::find_if(header.cells, is_it) - header.cells.begin();
    if (lower_case(header.cells[columns[i]]).find("rad") != std::string::npos)
      throw InputError("its column \"{:.60}\" is in radians, and must be in hertz or degrees",
                       header.cells[columns[i]]);
  }
  return columns;
}

}  // namespace

DirectionGaps::DirectionGaps(const std::vector<double>& directions) {
  constexpr double kSectorGap = 3.5;  // times the gaps beside it; taste
  const std::size_t count = directions.size();
  for (std::size_t i = 0; i < count; ++i)
    widths.push_back((i + 1 < count ? directions[i + 1] : directions[0] + 360) - directions[i]);
  for (std::size_t i = 0; i < count; ++i) {
    const double beside = std::max(widths[(i + count - 1) % count], widths[(i + 1) % count]);
    reaches.push_back(widths[i] > kSectorGap * beside ? beside : widths[i]);
  }
}

double SpectrumTable::height() const {
  const DirectionGaps gaps(directions);
  const std::size_t count = directions.size();
  double variance = 0;
  for (std::size_t i = count; i < densities.size(); ++i)
    variance += (densities[i] + densities[i - count]) / 2 * (frequencies[i / count] - frequencies[i / count - 1]) *
                gaps.weight(i % count);
  return 4 * std::sqrt(variance);
}

SpectrumTable spectrum_from_rows(std::span<const double> rows) {
  constexpr std::size_t kMostFrequencies = 1024, kMostDirections = 720;
  SpectrumTable table;
  for (std::size_t i = 0; i < rows.size(); i += 3) {
    check_cell(rows[i], rows[i + 1], rows[i + 2]);
    table.frequencies.push_back(rows[i]);
    table.directions.push_back(table_bearing(rows[i + 1]));
  }
  keep_distinct(table.frequencies, "frequencies", kMostFrequencies);
  keep_distinct(table.directions, "directions", kMostDirections);
  const auto is_within_turn = [](double from) { return from <= kTurn + 0.01 || from >= 360 - kTurn / 2 - 0.01; };
  if (table.directions.size() > 11 && std::ranges::all_of(table.directions, is_within_turn))
    throw InputError("the directions look like radians, and must be degrees");

  const std::size_t count = table.directions.size();
  table.densities.assign(table.frequencies.size() * count, NAN);
  const auto place = [](const std::vector<double>& axis, double value) {
    return std::ranges::lower_bound(axis, value) - axis.begin();
  };
  for (std::size_t i = 0; i < rows.size(); i += 3) {
    double& density =
        table
            .densities[place(table.frequencies, rows[i]) * count + place(table.directions, table_bearing(rows[i + 1]))];
    // North may stand at both 0 and 360, with densities that were computed apart.
    constexpr double kFloatRounding = 1e-5;  // relative
    if (std::abs(density - rows[i + 2]) > kDensityRounding + kFloatRounding * density)
      throw InputError("{:g} Hz from {:g} degrees has two densities; give one time and one place", rows[i],
                       rows[i + 1]);
    density = std::fmin(density, std::max(rows[i + 2], 0.0));
  }
  const std::size_t gap = std::ranges::find_if(table.densities, [](double density) { return std::isnan(density); }) -
                          table.densities.begin();
  if (gap < table.densities.size())
    throw InputError("{:g} Hz from {:g} degrees has no density; each frequency needs each direction",
                     table.frequencies[gap / count], table.directions[gap % count]);
  return table;
}

SpectrumTable read_spectrum_table(const std::filesystem::path& path) {
  CsvTable csv = read_csv(path);
  if (csv.separator == '\n') csv.rows = read_columns(path);
  std::erase_if(csv.rows, [](const TextRow& row) { return std::ranges::all_of(row.cells, &std::string::empty); });
  const auto number_in = [&](std::string cell) {
    if (csv.separator != ',') std::ranges::replace(cell, ',', '.');
    return number_or_nan(cell);
  };
  std::array<std::size_t, 3> columns{0, 1, 2};
  std::vector<double> numbers;
  for (const TextRow& row : csv.rows) try {
      const std::size_t width = csv.rows.front().cells.size();
      if (&row == &csv.rows.front() && std::isnan(number_in(row.cells[0]))) {
        columns = spectrum_columns(row);
        continue;
      }
      if (row.cells.size() != width || (&row == &csv.rows.front() && width != 3))
        throw InputError("a row is a frequency, a direction and a density, but this has {} cells", row.cells.size());
      for (const std::size_t column : columns) {
        if (std::isnan(numbers.emplace_back(number_in(row.cells[column]))))
          throw InputError("\"{:.30}\" is not a number", row.cells[column]);
      }
      check_cell(numbers.end()[-3], numbers.end()[-2], numbers.back());
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", path.string(), row.line, error.what());
    }
  try {
    return spectrum_from_rows(numbers);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace spindrift
