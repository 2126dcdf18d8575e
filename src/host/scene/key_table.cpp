#include "host/scene/key_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/text.h"
#include "host/io/text_table.h"
#include "host/scene/frame_list.h"
#include "host/scene/keys.h"
#include "host/scene/loose_value.h"

namespace spindrift {
namespace {

// The names that pandas gives its index: when it is saved, saved again, and reset.
bool is_index_name(std::string_view name) { return name.empty() || name.starts_with("Unnamed: ") || name == "index"; }

std::string comma_as_point(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return cell;
}

enum class Mark { kNone, kDecimal, kDecimalOrThousands };

// What a comma or a point may stand for, in a cell that is one number with one such mark.
Mark role_of(char mark, std::string_view cell) {
  if (cell.starts_with('+') || cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t at = cell.find(mark);
  if (at == std::string_view::npos || !std::isfinite(number_or_nan(comma_as_point(std::string(cell)))))
    return Mark::kNone;
  const bool may_group = at >= 1 && at <= 3 && cell[0] != '0' && cell.size() == at + 4 &&
                         cell.find_first_of("eE") == std::string_view::npos;
  return may_group ? Mark::kDecimalOrThousands : Mark::kDecimal;
}

}  // namespace

KeyTable::KeyTable(const std::filesystem::path& csv) : file_(csv) {
  CsvTable table = read_csv(csv);
  separator_ = table.separator;
  // Spreadsheets save trailing empty rows.
  while (!table.rows.empty() && std::ranges::all_of(table.rows.back().cells, &std::string::empty))
    table.rows.pop_back();
  if (table.rows.size() < 2) throw InputError("\"{}\" needs a header of scene keys, and a row for each frame", file_);
  read_header(table.rows.front());
  add_rows(std::move(table.rows));
  find_decimal_marks();
}

std::string KeyTable::location_of(const TextRow& row) const { return fmt::format("{}:{}", file_, row.line); }

void KeyTable::read_header(const TextRow& header) {
  const std::string location = location_of(header);
  std::set<std::string> seen;
  for (const std::string& key : header.cells) {
    if (is_index_name(key)) {
      columns_.push_back({{}, false});
      continue;
    }
    if (key.find_first_of("=#[ \t") != std::string::npos || std::isalpha(static_cast<unsigned char>(key.front())) == 0)
      throw InputError("{}: the first row must hold scene keys, such as wind.speed, not \"{:.60}\"", location, key);
    if (!seen.insert(key).second) throw InputError("{}: there are two columns of {:.60}", location, key);
    const KeySpec* spec = key_named(key);
    if (spec != nullptr && !spec->affects_pixels)
      throw InputError("{}: {} is the same for a whole job, so it can't be a column", location, key);
    columns_.push_back({key, spec != nullptr && takes_one_number(*spec)});
  }
}

// With one column, a blank line is how an empty row is saved. With more, an empty row still has its separators.
void KeyTable::add_rows(std::vector<TextRow> rows) {
  const bool has_one_column = columns_.size() == 1;
  const long count = has_one_column ? rows.back().line - rows.front().line : std::ssize(rows) - 1;
  if (count > kMaxFrames) throw InputError("\"{}\" has {} rows, past the limit of {}", file_, count, kMaxFrames);
  int line = rows.front().line + 1;
  for (TextRow& row : std::span(rows).subspan(1)) {
    for (; has_one_column && line < row.line; ++line) rows_.push_back({line, {""}});
    if (line < row.line && warnings_.empty())
      warnings_.push_back(fmt::format(
          "warning: {}:{}: a blank line is not a row; for a frame with no changes, keep the row's separators", file_,
          line));
    line = row.line + 1;
    rows_.push_back(std::move(row));
  }
}

void KeyTable::find_decimal_marks() {
  for (const TextRow& row : rows_) {
    for (std::size_t i = 0; i < std::min(row.cells.size(), columns_.size()); ++i) {
      if (!columns_[i].takes_one_number) continue;
      has_decimal_commas_ = has_decimal_commas_ || role_of(',', row.cells[i]) == Mark::kDecimal;
      has_decimal_points_ = has_decimal_points_ || role_of('.', row.cells[i]) == Mark::kDecimal;
    }
  }
}

// "1,200" and "1.200" are each a number near 1 in some countries, and near 1000 in others.
std::string KeyTable::with_decimal_point(const TextRow& row, std::size_t column) const {
  const std::string& cell = row.cells[column];
  const Mark comma = role_of(',', cell);
  const bool uses_commas = !has_decimal_points_ && (has_decimal_commas_ || separator_ == ';');
  if ((comma == Mark::kDecimalOrThousands && !uses_commas) ||
      (has_decimal_commas_ && role_of('.', cell) == Mark::kDecimalOrThousands)) {
    throw InputError(
        "{}: {} is \"{}\", which may be a decimal or count thousands; write it with no mark for thousands, or as {}0",
        location_of(row), columns_[column].key, cell, cell);
  }
  return comma == Mark::kNone ? cell : comma_as_point(cell);
}

KeyTable::Cells KeyTable::cells_of(int frame) const {
  const TextRow& row = rows_[frame - 1];
  const auto has_key = [](const Column& column) { return !column.key.empty(); };
  if (row.cells.size() > columns_.size() ||
      std::ranges::any_of(std::span(columns_).subspan(row.cells.size()), has_key)) {
    throw InputError("{}: the row has {} cells, and the header {}; a cell that holds the separator needs quotes",
                     location_of(row), row.cells.size(), columns_.size());
  }
  Cells cells;
  bool is_before_keys = true;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string& cell = row.cells[i];
    is_before_keys = is_before_keys && !has_key(columns_[i]);
    if (cell.empty() || (is_before_keys && cell.find_first_not_of("0123456789") == std::string::npos)) continue;
    if (!has_key(columns_[i]))
      throw InputError("{}: column {} has a value, but no key in the header{}", location_of(row), i + 1,
                       is_before_keys ? "; an index must be whole numbers, so save with index=False" : "");
    cells.emplace_back(columns_[i].key, columns_[i].takes_one_number ? with_decimal_point(row, i) : cell);
  }
  return cells;
}

}  // namespace spindrift
