#include "host/io/ndbc.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <ctime>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/io/input_cache.h"
#include "host/io/ndbc_table.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

// The four files of directions, in the order alpha1, alpha2, r1, r2.
constexpr std::array<std::string_view, 4> kRealTimeSuffixes{".swdir", ".swdir2", ".swr1", ".swr2"};
constexpr std::string_view kHistoricalLetters = "dijk";

// Historical files are named for a five-letter station, a letter for the quantity, and the year.
char quantity_letter(const fs::path& file) {
  const std::string name = file.filename();
  return name.size() >= 10 && name.find_first_not_of("0123456789", 6) >= 10 ? name[5] : '\0';
}

void require_density(const NdbcTable& table) {
  const bool is_direction = table.is_real_time
                                ? table.header.find("spec_1") == std::string::npos
                                : kHistoricalLetters.find(quantity_letter(table.file)) != std::string::npos;
  if (is_direction)
    throw InputError(
        "{}:1: this file holds directions; give STATION.data_spec or STATIONwYEAR.txt, beside which they are found",
        table.file);
}

// The expected path of a direction file, if the density file still has its published name.
std::optional<fs::path> direction_file(const NdbcTable& density, std::size_t which) {
  const fs::path path = density.file;
  std::string name = path.extension() == ".gz" ? path.stem() : path.filename();
  constexpr std::string_view kSuffix = ".data_spec";
  if (const std::size_t suffix = name.rfind(kSuffix); suffix != std::string::npos) {
    name.replace(suffix, kSuffix.size(), kRealTimeSuffixes[which]);
  } else if (quantity_letter(path) == 'w') {
    name[5] = kHistoricalLetters[which];
  } else {
    return std::nullopt;
  }
  const fs::path gzipped = path.parent_path() / (name + ".gz");
  return fs::exists(gzipped) ? gzipped : path.parent_path() / name;
}

const NdbcTable::Row& nearest_record(const NdbcTable& table, std::optional<std::time_t> at) {
  std::vector<const NdbcTable::Row*> usable;
  for (const NdbcTable::Row& row : table.rows) {
    if (std::ranges::count_if(row.values, [](double value) { return !std::isnan(value); }) >= 2) usable.push_back(&row);
  }
  if (usable.empty())
    throw InputError("{}:{}: the densities of every record are missing", table.file, table.rows.front().line);
  const auto [first, last] = std::ranges::minmax(usable, {}, &NdbcTable::Row::time);
  if (!at) return *last;
  constexpr std::time_t kHour = 3600;  // the usual time between records
  if (*at < first->time - kHour || *at > last->time + kHour) {
    throw InputError("{}:{}: {} is outside the file, which runs from {} to {}", table.file,
                     (*at < first->time ? first : last)->line, utc_text(*at), utc_text(first->time),
                     utc_text(last->time));
  }
  return *std::ranges::min(usable, {},
                           [&](const NdbcTable::Row* row) { return std::pair(std::abs(row->time - *at), row->time); });
}

// Angles in radians, and ratios from 0 to 1.
std::vector<double> direction_values(const NdbcTable& table, bool is_angle, const NdbcTable& density,
                                     const NdbcTable::Row& record) {
  if (table.frequencies != density.frequencies)
    throw InputError("{}:{}: the frequencies don't match those of \"{}\"", table.file, table.frequency_line,
                     density.file);
  const auto row = std::ranges::find(table.rows, record.time, &NdbcTable::Row::time);
  if (row == table.rows.end()) {
    throw InputError("{}:{}: \"{}\" doesn't match this file: it has no record of {}", density.file, record.line,
                     table.file, utc_text(record.time));
  }
  const double full_scale = is_angle ? 360 : table.is_real_time ? 1 : 100;
  std::vector<double> values = row->values;
  for (double& value : values) {
    if (value > full_scale)
      throw InputError("{}:{}: {} is past {}, the most that this file can hold", table.file, row->line, value,
                       full_scale);
    value *= (is_angle ? kTurn : 1) / full_scale;
  }
  return values;
}

// Returns the reason if any directions are missing.
std::optional<std::string> add_directions(const NdbcTable& density, const NdbcTable::Row& row, InputCache& files,
                                          std::vector<BuoyBand>& bands) {
  std::array<std::vector<double>, 4> values;
  for (std::size_t which = 0; which < values.size(); ++which) {
    const std::optional<fs::path> file = direction_file(density, which);
    if (!file) return "the file lacks its published name, by which direction files are found";
    if (!fs::exists(*file)) return fmt::format("there is no direction file \"{}\"", file->string());
    values[which] = direction_values(*files.get(*file, read_ndbc_table), which < 2, density, row);
  }
  const auto& [alpha1, alpha2, r1, r2] = values;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    if (!std::isnan(alpha1[i] + alpha2[i] + r1[i] + r2[i]))
      bands[i].direction = {std::polar(r1[i], alpha1[i]), std::polar(r2[i], 2 * alpha2[i])};
  }
  const auto missing =
      std::ranges::count_if(bands, [](const BuoyBand& band) { return band.density > 0 && !band.direction; });
  return missing == 0 ? std::nullopt
                      : std::optional(fmt::format("directions are missing in {} of the record's bands", missing));
}

}  // namespace

std::string utc_text(std::time_t time) { return fmt::format("{:%Y-%m-%d %H:%M} UTC", fmt::gmtime(time)); }

BuoyRecord read_buoy_record(const fs::path& density_file, std::optional<std::time_t> at, InputCache& files) {
  const std::shared_ptr<const NdbcTable> cached = files.get(density_file, read_ndbc_table);
  const NdbcTable& table = *cached;
  require_density(table);
  const NdbcTable::Row& row = nearest_record(table, at);
  BuoyRecord record{row.time, {}, {}};
  for (std::size_t i = 0; i < row.values.size(); ++i) record.bands.push_back({table.frequencies[i], row.values[i], {}});
  if (const auto problem = add_directions(table, row, files, record.bands))
    record.warnings.push_back(*problem + ", so those waves follow `from`");
  if (const auto gaps = std::erase_if(record.bands, [](const BuoyBand& band) { return std::isnan(band.density); });
      gaps > 0)
    record.warnings.push_back(fmt::format("{}:{}: densities are missing in {} of the bands, and are interpolated",
                                          table.file, row.line, gaps));
  constexpr std::time_t kLongGap = 3 * 3600;
  if (at && std::abs(row.time - *at) > kLongGap)
    record.warnings.push_back(
        fmt::format("the nearest record is {} hours from the time asked", std::abs(row.time - *at) / 3600));
  return record;
}

}  // namespace spindrift
