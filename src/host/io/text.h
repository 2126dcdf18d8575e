// Helpers for parsing plain text.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

namespace spindrift {

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// Removes and returns the first line of `text`, which may end in LF, CR or CR LF.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1), text.size()));
  return line;
}

// NaN unless all of the text is a number.
inline double number_or_nan(std::string_view text) {
  double value = NAN;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), text.data() + text.size(), value).ptr == end ? value : NAN;
}

}  // namespace spindrift
