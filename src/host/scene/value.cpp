#include "host/scene/value.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <ios>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/text.h"
#include "host/scene/frame_list.h"
#include "host/scene/keys.h"
#include "host/scene/suggest.h"
#include "host/scene/track.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {
namespace {

std::string as_written(const toml::node& node) {
  if (node.is_table()) return "a table";
  if (const auto* text = node.as_string()) return fmt::format("the text \"{:.60}\"", text->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* array = node.as_array();
      array != nullptr &&
      std::all_of(array->begin(), array->end(), [](const toml::node& item) { return item.is_number(); })) {
    std::vector<double> numbers;
    for (const toml::node& item : *array) numbers.push_back(item.value_or(0.0));
    const std::string list = fmt::format("[{}]", fmt::join(numbers, ", "));
    return list.size() <= 60 ? list : fmt::format("a list of {} numbers", numbers.size());
  }
  std::ostringstream text;
  text.exceptions(std::ios::badbit);
  node.visit([&](const auto& value) { text << value; });
  std::string line = text.str();
  std::ranges::replace(line, '\n', ' ');
  return fmt::format("{:.60}", line);
}

// NaN for anything but a number, so that range checks reject it.
double numeric(const toml::node& node) {
  if (const auto* integer_node = node.as_integer()) return static_cast<double>(integer_node->get());
  return node.is_floating_point() ? node.as_floating_point()->get() : NAN;
}

class ValueParser {
 public:
  ValueParser(const KeySpec& key, const std::string& path) : key_(key), path_(path) {}

  [[nodiscard]] Value parse(const toml::node& node) const {
    if (may_be_name() && node.is_string()) return text(node);
    if (key_.is_animatable) return tracks(node);
    if (node.is_array_of_tables() || (node.is_array() && !is_list())) {
      throw InputError("{}: {} can't be keyed, so it must be {}; to change it from frame to frame, use --vary",
                       source_location(node), path_, allowed_values(key_));
    }
    switch (key_.kind) {
      case KeyKind::kFlag: require(node.is_boolean(), node); return node.as_boolean()->get();
      case KeyKind::kFraction: return node.is_boolean() ? (node.as_boolean()->get() ? 1.0 : 0.0) : number(node);
      case KeyKind::kText: return text(node);
      case KeyKind::kFile: return file(node);
      case KeyKind::kDateTime: return unix_time(node);
      case KeyKind::kChoice: return choice(node);
      case KeyKind::kArray:
      case KeyKind::kRows: return flattened(node);
      case KeyKind::kRate: return rate(node);
      case KeyKind::kFrames: return frames(node);
      default: return is_list() ? Value(numbers(node)) : Value(number(node));
    }
  }

 private:
  [[nodiscard]] bool may_be_name() const {
    return key_.kind == KeyKind::kNumberOrName || key_.kind == KeyKind::kPointOrName;
  }

  [[nodiscard]] bool is_list() const {
    return key_.kind == KeyKind::kPair || key_.kind == KeyKind::kTriple || key_.kind == KeyKind::kPointOrName ||
           key_.kind == KeyKind::kNumbers || key_.kind == KeyKind::kScale || key_.kind == KeyKind::kArray ||
           key_.kind == KeyKind::kRows;
  }

  void require(bool condition, const toml::node& node, std::string_view hint = "") const {
    if (!condition)
      throw InputError("{}: {} must be {}, not {}{}", source_location(node), path_, allowed_values(key_),
                       as_written(node), hint);
  }

  [[nodiscard]] double in_range(double value, const toml::node& node) const {
    require(value >= key_.range.min && value <= key_.range.max, node);
    return value;
  }

  [[nodiscard]] double number(const toml::node& node) const {
    const double value = in_range(numeric(node), node);
    if (key_.kind == KeyKind::kInteger || key_.kind == KeyKind::kPowerOfTwo) require(value == std::floor(value), node);
    if (key_.kind == KeyKind::kPowerOfTwo) require(std::has_single_bit(static_cast<unsigned>(value)), node);
    return value;
  }

  [[nodiscard]] std::vector<double> numbers(const toml::node& node) const {
    if (!is_list()) return {number(node)};
    const toml::array* array = node.as_array();
    if (array == nullptr && key_.kind == KeyKind::kScale) return {number(node), number(node), number(node)};
    require(array != nullptr, node);
    std::vector<double> values;
    for (const toml::node& item : *array) values.push_back(number(item));
    if (key_.kind == KeyKind::kNumbers) {
      require(!values.empty() && values.size() <= kMaxCascades &&
                  std::set(values.begin(), values.end()).size() == values.size(),
              node);
    } else {
      require(values.size() == (key_.kind == KeyKind::kPair ? 2 : 3), node);
    }
    return values;
  }

  [[nodiscard]] std::vector<double> flattened(const toml::node& node) const {
    require(node.is_array(), node);
    std::vector<double> values;
    for (const toml::node& item : *node.as_array()) {
      const toml::array* row = item.as_array();
      require(key_.kind != KeyKind::kRows || (row != nullptr && row->size() == 3), item);
      if (row == nullptr) values.push_back(number(item));
      for (std::size_t i = 0; row != nullptr && i < row->size(); ++i) values.push_back(number((*row)[i]));
    }
    require(key_.kind == KeyKind::kRows || std::ranges::count(key_.lengths, values.size()) > 0, node);
    return values;
  }

  [[nodiscard]] std::string text(const toml::node& node) const {
    if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
    require(!node.value_or(std::string()).empty(), node);
    return node.as_string()->get();
  }

  [[nodiscard]] std::string choice(const toml::node& node) const {
    require(node.is_string(), node);
    const std::string& word = node.as_string()->get();
    const std::vector<std::string_view> choices = split_words(key_.choices);
    if (!has_word(key_.choices, word))
      require(false, node, suggestion(nearest_name(word, {choices.begin(), choices.end()}), "\"", "\""));
    return word;
  }

  [[nodiscard]] std::string file(const toml::node& node) const {
    require(!node.value_or(std::string()).empty(), node);
    if (has_word(key_.choices, node.as_string()->get())) return node.as_string()->get();
    // The source of a --set has no folder, so its paths are relative to the working directory.
    return std::filesystem::path(*node.source().path).parent_path() / node.as_string()->get();
  }

  [[nodiscard]] double unix_time(const toml::node& node) const {
    using namespace std::chrono;
    require(node.is_date() || node.is_date_time(), node,
            node.is_string() ? "; give the seconds too, and no quotes" : "");
    const toml::date_time at = node.is_date() ? toml::date_time(node.as_date()->get()) : node.as_date_time()->get();
    // Where the sun stands depends on the very hour, and a local time could be anywhere's.
    require(at.offset || key_.table != "sun", node,
            "; give the hour and its zone, such as T18:00:00Z or T13:00:00-05:00");
    const sys_seconds utc = sys_days(year(at.date.year) / at.date.month / at.date.day) + hours(at.time.hour) +
                            minutes(at.time.minute - (at.offset ? at.offset->minutes : 0)) + seconds(at.time.second);
    return static_cast<double>(utc.time_since_epoch().count());
  }

  [[nodiscard]] double rate(const toml::node& node) const {
    if (!node.is_string()) return number(node);
    const std::string_view ratio = node.as_string()->get();
    const std::size_t slash = ratio.find('/');
    const double divisor = slash == std::string_view::npos ? 1 : number_or_nan(ratio.substr(slash + 1));
    return in_range(number_or_nan(ratio.substr(0, slash)) / divisor, node);
  }

  [[nodiscard]] std::string frames(const toml::node& node) const {
    require(node.is_string() || node.is_integer(), node);
    std::string list = node.is_string() ? node.as_string()->get() : std::to_string(node.as_integer()->get());
    try {
      parse_frame_list(list);
    } catch (const InputError& error) {
      throw InputError("{}: {}: {}", source_location(node), path_, error.what());
    }
    return list;
  }

  [[nodiscard]] std::vector<Track> tracks(const toml::node& node) const {
    std::vector<Track> result;
    if (!node.is_array_of_tables()) {
      require(is_list() || !node.is_array(), node, "; keyframes are written [{ time = 0, value = 1 }, ...]");
      for (const double value : numbers(node)) result.emplace_back(value);
      return result;
    }
    const toml::array& keys = *node.as_array();
    const bool has_name =
        std::ranges::any_of(keys, [](const toml::node& item) { return (*item.as_table())["value"].is_string(); });
    if (has_name && may_be_name())
      throw InputError("{}: {} can be keyed only as numbers, and not as names", source_location(node), path_);
    const bool by_frame = keys.front().as_table()->contains("frame");
    std::vector<std::vector<Track::Key>> axes(key_.kind == KeyKind::kPair ? 2 : is_list() ? 3 : 1);
    for (const toml::node& item : keys) add_key(*item.as_table(), by_frame ? "frame" : "time", axes);
    for (std::vector<Track::Key>& axis : axes)
      result.emplace_back(by_frame ? Track::Clock::kFrame : Track::Clock::kTime, std::move(axis));
    return result;
  }

  void add_key(const toml::table& item, std::string_view clock, std::vector<std::vector<Track::Key>>& axes) const {
    constexpr double kMaxKeyTime = 1e9;
    constexpr double kMinKeySpacing = 1e-9;  // keeps the slope between two keys finite
    const double at = item.contains(clock) ? numeric(*item.get(clock)) : NAN;
    if (item.size() != 2 || !item.contains("value") || !(std::abs(at) <= kMaxKeyTime)) {
      throw InputError("{}: each key of {} must be {{ {} = NUMBER, value = ... }}; all go by time, or all by frame",
                       source_location(item), path_, clock);
    }
    if (!axes[0].empty() && at < axes[0].back().at + kMinKeySpacing) {
      throw InputError("{}: the keys of {} must ascend, but {} {} follows {}", source_location(item), path_, clock, at,
                       axes[0].back().at);
    }
    const std::vector<double> values = numbers(*item.get("value"));
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const bool unwraps = key_.kind == KeyKind::kBearing && !axes[i].empty();
      axes[i].push_back(
          {at, unwraps ? axes[i].back().value + std::remainder(values[i] - axes[i].back().value, 360.0) : values[i]});
    }
  }

  const KeySpec& key_;
  const std::string& path_;
};

}  // namespace

std::string source_location(const toml::node& node) {
  const toml::source_region& source = node.source();
  if (!source.path) return "scene";
  if (source.path->ends_with(kNoLineNumbers)) return source.path->substr(0, source.path->size() - 1);
  return fmt::format("{}:{}", *source.path, source.begin.line);
}

Value parse_value(const KeySpec& key, const toml::node& node, const std::string& path) {
  return ValueParser(key, path).parse(node);
}

Value default_value(const KeySpec& key) {
  const toml::table table = toml::parse(fmt::format("value = {}", key.default_toml));
  return parse_value(key, *table.get("value"), std::string(key.name));
}

}  // namespace spindrift
