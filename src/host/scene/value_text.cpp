// Serialises values to TOML.
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <ctime>
#include <filesystem>
#include <ios>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include "host/scene/keys.h"
#include "host/scene/track.h"
#include "host/scene/value.h"

namespace spindrift {
namespace {

std::string tracks_text(const KeySpec& key, const std::vector<Track>& tracks) {
  const auto values_at = [&](std::size_t index) {
    std::vector<double> values(tracks.size());
    std::ranges::transform(tracks, values.begin(), [&](const Track& track) { return track.keys()[index].value; });
    // Keyed bearings are held unwrapped, and so may have left their range.
    if (key.kind == KeyKind::kBearing && std::abs(values[0]) > key.range.max)
      values[0] = std::remainder(values[0], 360.0);
    const bool is_scalar =
        values.size() == 1 || (key.kind == KeyKind::kScale && std::ranges::count(values, values[0]) == 3);
    return is_scalar ? fmt::format("{}", values[0]) : fmt::format("{}", values);
  };
  const Track& first = tracks.front();
  if (first.is_constant()) return values_at(0);
  std::string text = "[\n";
  for (std::size_t i = 0; i < first.keys().size(); ++i)
    text += fmt::format("  {{ {} = {}, value = {} }},\n", first.clock() == Track::Clock::kTime ? "time" : "frame",
                        first.keys()[i].at, values_at(i));
  return text + "]";
}

std::string rows_text(const std::vector<double>& numbers) {
  std::string text = "[\n";
  for (std::size_t i = 0; i < numbers.size(); i += 3)
    text += fmt::format("  [{}, {}, {}],\n", numbers[i], numbers[i + 1], numbers[i + 2]);
  return text + "]";
}

}  // namespace

std::string toml_string(const std::string& text) {
  std::ostringstream quoted;
  quoted.exceptions(std::ios::badbit);
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string toml_name(const std::string& name) {
  const auto is_bare = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '-' || letter == '_'; };
  return !name.empty() && std::ranges::all_of(name, is_bare) ? name : toml_string(name);
}

std::string toml_text(const KeySpec& key, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value))
    return toml_string(key.kind == KeyKind::kFile && !has_word(key.choices, *text)
                           ? std::filesystem::absolute(*text).string()
                           : *text);
  if (const auto* tracks = std::get_if<std::vector<Track>>(&value)) return tracks_text(key, *tracks);
  if (const auto* numbers = std::get_if<std::vector<double>>(&value))
    return key.kind == KeyKind::kRows ? rows_text(*numbers) : fmt::format("{}", *numbers);
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::format("{}", *flag);
  const double number = std::get<double>(value);
  return key.kind == KeyKind::kDateTime ? fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(number)))
                                        : fmt::format("{}", number);
}

}  // namespace spindrift
