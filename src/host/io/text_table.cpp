#include "host/io/text_table.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <iterator>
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

#include <sstream>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/json.h"

namespace spindrift {
namespace {

std::vector<std::string> csv_cells(char* line) {
  std::vector<std::string> cells;
  while (line != nullptr) {
    char* begin = nullptr;
    char* end = nullptr;
    using Quoting = io::double_quote_escape<',', '"'>;
    io::detail::chop_next_column<Quoting>(line, begin, end);
    io::trim_chars<' ', '\t'>::trim(begin, end);
    Quoting::unescape(begin, end);
    cells.emplace_back(begin, end);
  }
  return cells.size() == 1 && cells[0].empty() ? std::vector<std::string>() : cells;
}

std::vector<std::string> spaced_cells(char* line) {
  std::istringstream words(std::string(line, std::strcspn(line, "#")));
  return {std::istream_iterator<std::string>(words), {}};
}

std::vector<TextRow> read_rows(const std::filesystem::path& path, std::vector<std::string> (*split)(char*)) {
  constexpr std::size_t kMaxTableBytes = 256 << 20;
  const std::string text = read_file(path, kMaxTableBytes);
  io::LineReader lines("", text.data(), text.data() + text.size());
  std::vector<TextRow> rows;
  const auto line_error = [&](std::string_view reason) {
    return InputError("{}:{}: {}", path.string(), std::max(lines.get_file_line(), 1U), reason);
  };
  if (text.find('\0') != std::string::npos)
    throw line_error("this is not UTF-8 text; UTF-16 and workbooks can't be read");
  try {
    while (char* line = lines.next_line()) {
      if (std::strchr(line, '\r') != nullptr)
        throw line_error("lines end in a bare carriage return; save with LF or CR LF");
      std::vector<std::string> cells = split(line);
      for (const std::string& cell : cells) {
        if (as_utf8(cell) != cell) throw line_error("the text is not UTF-8; in a spreadsheet, save as CSV UTF-8");
      }
      if (!cells.empty()) rows.push_back({static_cast<int>(lines.get_file_line()), std::move(cells)});
    }
  } catch (const io::error::escaped_string_not_closed&) {
    throw line_error("a quoted cell is not closed on its line");
  } catch (const io::error::line_length_limit_exceeded&) {
    throw line_error("the line is past the limit of 1 MiB");
  }
  return rows;
}

}  // namespace

std::vector<TextRow> read_csv(const std::filesystem::path& path) { return read_rows(path, csv_cells); }

std::vector<TextRow> read_columns(const std::filesystem::path& path) { return read_rows(path, spaced_cells); }

}  // namespace spindrift
