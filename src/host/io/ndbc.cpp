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
#include "host/io/files.h"
#include "host/io/input_cache.h"
#include "host/io/ndbc_table.h"
#include "host/io/text.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

// The four files of directions, in the order alpha1, alpha2, r1, r2.
constexpr std::array<std::string_view, 4> kRealTimeSuffixes{".swdir", ".swdir2", ".swr1", ".swr2"};
constexpr std::string_view kHistoricalLetters = "dijk";

// Historical files are named for a five-letter station, a letter for the quantity, and the year.
char quantity_letter(const std::string& name) {
  return name.size() >= 10 && name.find_first_not_of("0123456789", 6) >= 10 ? name[5] : '\0';
}

// A historical file's header does not say what it holds, so its name and its numbers must.
void require_density(const NdbcTable& table, std::vector<std::string>& warnings) {
  const std::string name = fs::path(table.file).filename();
  const auto names_directions = [](const std::string& text) {
    return kHistoricalLetters.find(quantity_letter(text)) != std::string::npos;
  };
  const bool is_direction = table.is_real_time ? table.header.find("spec_1") == std::string::npos
                                               : names_directions(table.has_fractions ? name : lower_case(name));
  if (is_direction)
    throw InputError(
        "{}:1: this file holds directions; give STATION.data_spec or STATIONwYEAR.txt, beside which they are found",
        table.file);
  if (!table.is_real_time && !table.has_fractions && quantity_letter(lower_case(name)) != 'w')
    warnings.push_back(fmt::format(
        "\"{}\" holds only whole numbers, as a file of directions does; the densities are in STATIONwYEAR.txt",
        table.file));
}

// The expected path of a direction file, if the density file still has its published name, in either case.
std::optional<fs::path> direction_file(const NdbcTable& density, std::size_t which) {
  const fs::path path = density.file;
  const std::string name = format_of(path) == ".gz" ? path.stem() : path.filename();
  constexpr std::string_view kSuffix = ".data_spec";
  const std::size_t suffix = lower_case(name).rfind(kSuffix);
  const bool has_suffix = suffix != std::string::npos;
  if (!has_suffix && quantity_letter(lower_case(name)) != 'w') return std::nullopt;
  const auto renamed = [&](const std::string& part) {
    return path.parent_path() /
           std::string(name).replace(has_suffix ? suffix : 5, has_suffix ? kSuffix.size() : 1, part);
  };
  const std::string part(has_suffix ? kRealTimeSuffixes[which] : kHistoricalLetters.substr(which, 1));
  for (const fs::path& plain : {renamed(part), renamed(upper_case(part))}) {
    for (const char* ending : {".gz", ".GZ", ""}) {
      if (fs::exists(plain.string() + ending)) return plain.string() + ending;
    }
  }
  return renamed(part);
}

const NdbcTable::Row& nearest_record(const NdbcTable& table, std::optional<std::time_t> at) {
  if (table.usable.empty())
    throw InputError("{}:{}: the densities of every record are missing", table.file, table.rows.front().line);
  const NdbcTable::Row& first = table.rows[table.usable.front()];
  const NdbcTable::Row& last = table.rows[table.usable.back()];
  if (!at) return last;
  constexpr std::time_t kHour = 3600;  // the usual time between records
  if (*at < first.time - kHour || *at > last.time + kHour) {
    throw InputError("{}:{}: {} is outside the file, which runs from {} to {}", table.file,
                     (*at < first.time ? first : last).line, utc_text(*at), utc_text(first.time), utc_text(last.time));
  }
  const auto time_of = [&](int row) { return table.rows[row].time; };
  const auto first_from = [&](std::time_t time) { return std::ranges::lower_bound(table.usable, time, {}, time_of); };
  const auto next = first_from(*at);
  // Of two that are equally near, the earlier.
  const bool takes_earlier =
      next == table.usable.end() || (next != table.usable.begin() && *at - time_of(next[-1]) <= time_of(*next) - *at);
  return table.rows[takes_earlier ? *first_from(time_of(next[-1])) : *next];
}

// Angles in radians, and ratios from 0 to 1.
std::vector<double> direction_values(const NdbcTable& table, bool is_angle, const NdbcTable& density,
                                     const NdbcTable::Row& record) {
  if (table.frequencies != density.frequencies)
    throw InputError("{}:{}: the frequencies don't match those of \"{}\"", table.file, table.frequency_line,
                     density.file);
  const auto row = std::ranges::lower_bound(table.rows, record.time, {}, &NdbcTable::Row::time);
  if (row == table.rows.end() || row->time != record.time) {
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
  BuoyRecord record;
  require_density(table, record.warnings);
  const NdbcTable::Row& row = nearest_record(table, at);
  record.time = row.time;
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
