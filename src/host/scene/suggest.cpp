#include "host/scene/suggest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/io/text.h"

namespace spindrift {
namespace {

// Optimal string alignment: Levenshtein's distance, with a swap of neighbours as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> two_above(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view typed, const std::vector<std::string>& candidates) {
  constexpr std::size_t kMaxLength = 200;  // the cost is the product of the lengths
  constexpr std::size_t kLettersPerEdit = 3;
  const std::string word = lower_case(typed.substr(0, kMaxLength));
  // The tables that lead to a key say nothing of how near its own name is.
  const std::size_t letters = word.size() - (word.rfind('.') + 1);
  std::optional<std::string> nearest;
  std::size_t least = kMaxLength + 1;
  for (const std::string& candidate : candidates) {
    const std::string name = lower_case(std::string_view(candidate).substr(0, kMaxLength));
    const std::size_t distance = edit_distance(word, name);
    const bool is_short_form = letters >= kLettersPerEdit && name.starts_with(word);
    if (distance < least && (distance <= letters / kLettersPerEdit || is_short_form)) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(const std::optional<std::string>& name, std::string_view before, std::string_view after) {
  return name ? fmt::format("; the nearest is {}{}{}", before, *name, after) : "";
}

}  // namespace spindrift
