#include "host/io/ndbc_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <ctime>
#include <filesystem>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/text.h"

namespace spindrift {
namespace {

using Fields = std::span<const std::string_view>;

class NdbcParser {
 public:
  explicit NdbcParser(const std::filesystem::path& path) { table_.file = path; }

  NdbcTable parse(std::string_view text) && {
    for (text = without_byte_order_mark(text); !text.empty(); ++line_) {
      const std::string_view line = take_line(text);
      const std::vector<std::string_view> fields = split(line);
      if (fields.empty()) continue;
      if (table_.header.empty()) {
        read_header(line, fields);
      } else if (!fields.front().starts_with('#')) {
        read_row(fields);
      }
    }
    if (table_.rows.empty()) fail("the file ends before its first record");
    std::ranges::stable_sort(table_.rows, {}, &NdbcTable::Row::time);
    for (int row = 0; row < std::ssize(table_.rows); ++row) {
      if (std::ranges::count_if(table_.rows[row].values, [](double value) { return !std::isnan(value); }) >= 2)
        table_.usable.push_back(row);
    }
    return std::move(table_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem, int line = 0) const {
    throw InputError("{}:{}: {}", table_.file, line > 0 ? line : line_, problem);
  }

  [[nodiscard]] double number(std::string_view text) const {
    const double value = number_or_nan(text);
    if (!(value >= 0 && value < 1e6)) fail(fmt::format("\"{:.20}\" is not a number from 0 up", text));
    return value;
  }

  [[nodiscard]] double measurement(std::string_view text) const {
    return text == "MM" || number(text) == 999 ? NAN : number(text);
  }

  void read_header(std::string_view line, Fields fields) {
    if (line.find("WVHT") != std::string::npos)
      fail("this is NOAA's summary of wave heights, not a spectrum; give STATION.data_spec or STATIONwYEAR.txt");
    if (fields.size() < 6 || fields[0].find("YY") == std::string::npos || fields[3] != "hh")
      fail("this is not an NDBC spectrum, whose plain-text header starts with YY MM DD hh");
    table_.header = line;
    date_fields_ = fields[4] == "mm" ? 5 : 4;
    table_.is_real_time = line.find("(freq_1)") != std::string::npos;
    skipped_fields_ = fields[date_fields_] == "Sep_Freq" ? 1 : 0;
    if (table_.is_real_time) return;
    std::vector<double> frequencies;
    for (const std::string_view field : fields.subspan(date_fields_)) frequencies.push_back(number(field));
    set_frequencies(frequencies);
  }

  void set_frequencies(const std::vector<double>& frequencies) {
    if (frequencies.size() < 2 || frequencies.front() < 1e-3 || frequencies.back() > 10 ||
        std::ranges::adjacent_find(frequencies, std::greater_equal<>()) != frequencies.end())
      fail("a spectrum needs two or more ascending frequencies, from 0.001 to 10 Hz");
    table_.frequencies = frequencies;
    table_.frequency_line = line_;
  }

  [[nodiscard]] std::time_t parse_time(Fields fields) const {
    using namespace std::chrono;
    const auto part = [&](std::size_t i) {
      return i < date_fields_ ? static_cast<int>(std::min(number(fields[i]), 9999.0)) : 0;
    };
    const year_month_day date =
        year(part(0) < 100 ? 1900 + part(0) : part(0)) / std::min(part(1), 99) / std::min(part(2), 99);
    if (!date.ok() || part(3) > 23 || part(4) > 59) fail("the row does not start with a date and time");
    return sys_seconds(sys_days(date) + hours(part(3)) + minutes(part(4))).time_since_epoch().count();
  }

  // Real-time rows are pairs of a value and its frequency in brackets.
  void read_pairs(Fields fields, std::vector<double>& values) {
    std::vector<double> frequencies;
    for (std::size_t i = 0; i < fields.size(); i += 2) {
      if (i + 1 == fields.size() || !fields[i + 1].starts_with('(') || !fields[i + 1].ends_with(')'))
        fail("the row is cut off, or a value lacks its (frequency)");
      values.push_back(measurement(fields[i]));
      frequencies.push_back(number(fields[i + 1].substr(1, fields[i + 1].size() - 2)));
    }
    if (table_.rows.empty()) set_frequencies(frequencies);
    if (frequencies.size() > table_.frequencies.size())
      fail(fmt::format("the row is cut off: line {} has more bands", line_), table_.frequency_line);
    if (!std::equal(frequencies.begin(), frequencies.end(), table_.frequencies.begin()))
      fail(fmt::format("the frequencies differ from those of line {}", table_.frequency_line));
  }

  void read_row(Fields fields) {
    if (fields.size() <= date_fields_ + skipped_fields_) fail("the row is cut off");
    NdbcTable::Row row{parse_time(fields), line_, {}};
    const Fields values = fields.subspan(date_fields_ + skipped_fields_);
    if (table_.is_real_time) {
      read_pairs(values, row.values);
    } else {
      for (const std::string_view value : values) {
        row.values.push_back(measurement(value));
        table_.has_fractions =
            table_.has_fractions || (value.find('.') != std::string_view::npos && !std::isnan(row.values.back()));
      }
    }
    if (row.values.size() != table_.frequencies.size()) {
      fail(fmt::format("the row is {}: it has {} of {} bands",
                       row.values.size() < table_.frequencies.size() ? "cut off" : "too long", row.values.size(),
                       table_.frequencies.size()));
    }
    table_.rows.push_back(std::move(row));
  }

  NdbcTable table_;
  int line_ = 1;
  std::size_t date_fields_ = 0;
  std::size_t skipped_fields_ = 0;
};

}  // namespace

NdbcTable read_ndbc_table(const std::filesystem::path& path) {
  constexpr std::size_t kMaxFileBytes = 64 << 20;  // twenty years of hourly records
  return NdbcParser(path).parse(read_gzipped_or_plain(path, kMaxFileBytes));
}

}  // namespace spindrift
