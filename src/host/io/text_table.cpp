#include "host/io/text_table.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#define CSV_IO_NO_THREAD
// The CSV parser truncates file names on purpose.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-truncation"
#endif
#include <libfccp/csv.h>
#pragma GCC diagnostic pop

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/json.h"
#include "host/io/text.h"

namespace spindrift {
namespace {

// Calls `visit` with each line and its number, and gives its errors their place.
template <class Visit>
void for_each_line(const std::filesystem::path& path, const Visit& visit) {
  constexpr std::size_t kMaxTableBytes = 256 << 20;
  constexpr std::size_t kMaxLineBytes = 1 << 20;
  std::string text = read_file(path, kMaxTableBytes);
  int number = 1;
  try {
    text = without_utf16(std::move(text));
    if (text.find('\0') != std::string::npos) throw InputError("this is not a text file; save a workbook as CSV");
    // Python on Windows can end lines in CR CR LF, and Excel on a Mac in CR alone.
    const char line_end = text.find('\n') == std::string::npos ? '\r' : '\n';
    for (std::string_view rest = without_byte_order_mark(text); !rest.empty(); ++number) {
      std::string_view line = rest.substr(0, rest.find(line_end));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      line = line.substr(0, line.find_last_not_of('\r') + 1);
      if (line.size() > kMaxLineBytes) throw InputError("the line is past the limit of 1 MiB");
      if (line.find('\r') != std::string_view::npos)
        throw InputError("some lines end in a bare carriage return; save with LF or CR LF");
      visit(line, number);
    }
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", path.string(), number, error.what());
  }
}

void require_utf8(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 128; });
  if (!is_ascii && as_utf8(text) != text)
    throw InputError("the text is not UTF-8; in a spreadsheet, save as CSV UTF-8");
}

template <char kSeparator>
std::vector<std::string> csv_cells(std::string line) try {
  std::vector<std::string> cells;
  for (char* rest = line.data(); rest != nullptr;) {
    char* begin = nullptr;
    char* end = nullptr;
    using Quoting = io::double_quote_escape<kSeparator, '"'>;
    io::detail::chop_next_column<Quoting>(rest, begin, end);
    io::trim_chars<' ', '\t'>::trim(begin, end);
    Quoting::unescape(begin, end);
    cells.emplace_back(begin, end);
  }
  return cells;
} catch (const io::error::escaped_string_not_closed&) {
  throw InputError("a quoted cell is not closed on its line");
}

struct Dialect {
  char separator;
  std::vector<std::string> (*cells_of)(std::string line);
};

// In the order tried. A tab comes last, since it may also be padding beside another separator.
constexpr std::array<Dialect, 4> kDialects{
    {{',', csv_cells<','>}, {';', csv_cells<';'>}, {'|', csv_cells<'|'>}, {'\t', csv_cells<'\t'>}}};
constexpr Dialect kOneColumn{'\n', csv_cells<'\n'>};

const Dialect& dialect_of_header(std::string_view line) {
  for (const Dialect& dialect : kDialects) {
    if (dialect.cells_of(std::string(line)).size() > 1) return dialect;
  }
  return kOneColumn;
}

// Null unless the line is such as "sep=;".
const Dialect* declared_dialect(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (lower_case(line.substr(0, 4)) != "sep=") return nullptr;
  for (const Dialect& dialect : kDialects) {
    if (line.substr(4).starts_with(dialect.separator)) return &dialect;
  }
  throw InputError("sep= must name a comma, a semicolon, a bar or a tab");
}

}  // namespace

CsvTable read_csv(const std::filesystem::path& path) {
  const Dialect* dialect = nullptr;
  std::vector<TextRow> rows;
  for_each_line(path, [&](std::string_view line, int number) {
    if (rows.empty() && trimmed(line).empty()) return;
    require_utf8(line);
    if (dialect == nullptr) {
      dialect = declared_dialect(line);
      if (dialect != nullptr) return;
      dialect = &dialect_of_header(line);
    }
    std::vector<std::string> cells = dialect->cells_of(std::string(line));
    if (cells.size() > 1 || !cells[0].empty()) rows.push_back({number, std::move(cells)});
  });
  return {(dialect != nullptr ? *dialect : kOneColumn).separator, std::move(rows)};
}

std::vector<TextRow> read_columns(const std::filesystem::path& path) {
  std::vector<TextRow> rows;
  for_each_line(path, [&](std::string_view line, int number) {
    line = line.substr(0, line.find('#'));
    require_utf8(line);
    const std::vector<std::string_view> words = split(line);
    if (!words.empty()) rows.push_back({number, {words.begin(), words.end()}});
  });
  return rows;
}

}  // namespace spindrift
