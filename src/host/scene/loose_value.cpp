#include "host/scene/loose_value.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/text.h"
#include "host/scene/keys.h"
#include "host/scene/value.h"

namespace spindrift {
namespace {

std::optional<double> loose_number(std::string_view text) {
  text = trimmed(text);
  const double number = number_or_nan(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0));
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

// A list, a tuple, or a NumPy array, which has no commas.
std::optional<std::vector<double>> loose_numbers(std::string_view text) {
  if (!(text.starts_with('[') && text.ends_with(']')) && !(text.starts_with('(') && text.ends_with(')')))
    return std::nullopt;
  text = trimmed(text.substr(1, text.size() - 2));
  if (text.starts_with(',') || text.find(",,") != std::string_view::npos) return std::nullopt;
  std::vector<double> numbers;
  for (const std::string_view item : split(text, text.find(',') == std::string_view::npos ? " " : ",")) {
    const std::optional<double> number = loose_number(item);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

bool takes_one_number(const KeySpec& key) {
  using enum KeyKind;
  return std::ranges::count(
             std::array{kNumber, kBearing, kInteger, kPowerOfTwo, kFraction, kNumberOrName, kScale, kRate}, key.kind) >
         0;
}

std::string loose_value_as_toml(const KeySpec& key, std::string_view text) {
  using enum KeyKind;
  const std::string_view word = trimmed(text);
  if (key.kind == kText || key.kind == kFile || key.kind == kChoice ||
      (key.kind == kNumberOrName && !loose_number(word)) || (key.kind == kPointOrName && !loose_numbers(word)))
    return word.find_first_of("\"'[") == 0 ? std::string(text) : toml_string(std::string(text));
  if (key.kind == kFrames || key.kind == kDateTime) return std::string(text);
  if (std::string lowered = lower_case(word); lowered == "true" || lowered == "false") return lowered;
  if (const std::optional<double> number = loose_number(word)) {
    const bool is_flag = key.kind == kFlag && (*number == 0 || *number == 1);
    return is_flag ? fmt::format("{}", *number == 1) : fmt::format("{}", *number);
  }
  if (const auto numbers = loose_numbers(word)) return fmt::format("{}", *numbers);
  return std::string(text);
}

}  // namespace spindrift
