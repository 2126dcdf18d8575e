// Helpers for parsing plain text.
#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace spindrift {

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// As UTF-8, if a byte order mark says that it is UTF-16: Excel's "Unicode Text", and what PowerShell redirects to a
// file. Throws InputError.
std::string without_utf16(std::string source);

// Removes and returns the first line of `text`, which may end in LF, CR or CR LF.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1), text.size()));
  return line;
}

inline std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lowered;
}

inline std::string upper_case(std::string_view text) {
  std::string raised(text);
  for (char& letter : raised) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return raised;
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// The runs of characters between any of `separators`.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t\v\f") {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    words.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    start += words.back().size();
  }
  return words;
}

// NaN unless all of the text is a number.
inline double number_or_nan(std::string_view text) {
  double value = NAN;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), text.data() + text.size(), value).ptr == end ? value : NAN;
}

}  // namespace spindrift
