// A CSV table whose header names scene keys, and whose row n belongs to frame n.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "host/io/text_table.h"

namespace spindrift {

// Throws InputError.
class KeyTable {
 public:
  using Cells = std::vector<std::pair<std::string, std::string>>;

  explicit KeyTable(const std::filesystem::path& csv);

  [[nodiscard]] int row_count() const { return static_cast<int>(rows_.size()); }
  // The keys that the frame's row sets, and their cells, with points in place of decimal commas.
  [[nodiscard]] Cells cells_of(int frame) const;
  // "rows.csv:12".
  [[nodiscard]] std::string location_of(int frame) const { return location_of(rows_[frame - 1]); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Column {
    std::string key;  // empty for an index, and for padding
    bool takes_one_number;
  };

  [[nodiscard]] std::string location_of(const TextRow& row) const;
  void read_header(const TextRow& header);
  void add_rows(std::vector<TextRow> rows);
  void find_decimal_marks();
  [[nodiscard]] std::string with_decimal_point(const TextRow& row, std::size_t column) const;

  std::string file_;
  char separator_;
  std::vector<Column> columns_;
  std::vector<TextRow> rows_;
  bool has_decimal_commas_ = false;
  bool has_decimal_points_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace spindrift
