// Tables of text: CSV, and the columns of a camera's .chan file. Both are in UTF-8, or in UTF-16 with a byte order
// mark. Both readers throw InputError, with the file and line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spindrift {

struct TextRow {
  int line;
  std::vector<std::string> cells;
};

struct CsvTable {
  char separator;             // a line feed if there is only one column
  std::vector<TextRow> rows;  // the header first
};

// The separator is what Excel's "sep=" line declares, or else the comma, semicolon or tab that splits the header. Blank
// lines are left out.
CsvTable read_csv(const std::filesystem::path& path);

// With white space between cells. Blank lines, and comments after #, are left out.
std::vector<TextRow> read_columns(const std::filesystem::path& path);

}  // namespace spindrift
