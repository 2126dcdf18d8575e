// Descriptions of scene keys, for error messages and the manual.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/text.h"
#include "host/scene/keys.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

std::vector<std::string_view> split_words(std::string_view list) { return split(list, " "); }

bool has_word(std::string_view list, std::string_view word) {
  const std::vector<std::string_view> words = split_words(list);
  return std::ranges::find(words, word) != words.end();
}

std::string allowed_values(const KeySpec& key) {
  const std::string range =
      fmt::format("from {:g} to {:g}{}{}", key.range.min, key.range.max, key.unit.empty() ? "" : " ", key.unit);
  switch (key.kind) {
    case KeyKind::kNumber:
    case KeyKind::kBearing: return "a number " + range;
    case KeyKind::kInteger: return "a whole number " + range;
    case KeyKind::kPowerOfTwo: return "a power of two " + range;
    case KeyKind::kFlag: return "true or false";
    case KeyKind::kFraction: return "true, false, or a number " + range;
    case KeyKind::kNumberOrName: return "the name of an object, or a number " + range;
    case KeyKind::kChoice: return fmt::format("one of \"{}\"", fmt::join(split_words(key.choices), "\", \""));
    case KeyKind::kText: return "text";
    case KeyKind::kFile:
      return key.choices.empty()
                 ? "the path of a file"
                 : fmt::format("the path of a file, or one of \"{}\"", fmt::join(split_words(key.choices), "\", \""));
    case KeyKind::kDateTime:
      return fmt::format("a date and time such as 2020-06-08T03:50:00Z, {}",
                         key.table == "sun" ? "with its zone" : "in UTC unless it has an offset");
    case KeyKind::kPair: return "two numbers " + range;
    case KeyKind::kPointOrName: return "the name of an object, or three numbers " + range;
    case KeyKind::kTriple: return "three numbers " + range;
    case KeyKind::kScale: return "one or three numbers " + range;
    case KeyKind::kNumbers: return fmt::format("1 to {} different numbers {}", kMaxCascades, range);
    case KeyKind::kArray: return fmt::format("{} numbers {}", fmt::join(key.lengths, " or "), range);
    case KeyKind::kRows: return "rows of three numbers " + range;
    case KeyKind::kRate: return "a number " + range + ", or a ratio such as \"24000/1001\"";
    case KeyKind::kFrames: return R"(frames such as "7", "1-240", "1-240x2" or "1,5,10-20")";
  }
  return {};
}

std::string scene_keys_as_markdown() {
  std::string text =
      "# Scene keys\n\nPrinted by `spindrift presets --keys`. [Scenes](scenes.md) explains files, layers and keyed "
      "values.\n";
  std::string_view table;
  for (const KeySpec& key : scene_keys()) {
    if (key.table != table) {
      table = key.table;
      const std::string title =
          table.ends_with('*') ? fmt::format("{}NAME", table.substr(0, table.size() - 1)) : std::string(table);
      text += fmt::format("\n## [{}]\n\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n", title);
    }
    std::string meaning(key.help);
    if (!key.only_for.empty())
      meaning = fmt::format("For `{}`. {}", fmt::join(split_words(key.only_for), "`, `"), meaning);
    if (!key.replaces.empty())
      meaning += fmt::format(" In place of `{}`.", fmt::join(split_words(key.replaces), "`, `"));
    if (!key.formats.empty()) meaning += fmt::format(" It takes {}.", key.formats);
    if (key.is_animatable) meaning += " Can be keyed.";
    const std::string default_cell = key.default_toml.empty() ? "unset" : fmt::format("`{}`", key.default_toml);
    text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, default_cell, allowed_values(key), meaning);
  }
  return text;
}

}  // namespace spindrift
