// One NDBC file of any quantity: a value for each frequency at each time.
#pragma once

#include <ctime>
#include <filesystem>
#include <string>
#include <vector>

namespace spindrift {

struct NdbcTable {
  struct Row {
    std::time_t time;
    int line;
    std::vector<double> values;  // NaN where missing
  };

  std::string file;
  std::string header;
  bool is_real_time = false;
  std::vector<double> frequencies;  // Hz, ascending
  int frequency_line = 0;
  bool has_fractions = false;  // in any value; historical directions are whole numbers
  std::vector<Row> rows;       // in order of time; not empty
  std::vector<int> usable;     // the rows that have two or more values

  [[nodiscard]] std::size_t bytes() const { return rows.size() * (sizeof(Row) + frequencies.size() * sizeof(double)); }
};

// Throws InputError, with the file and the line.
NdbcTable read_ndbc_table(const std::filesystem::path& path);

}  // namespace spindrift
