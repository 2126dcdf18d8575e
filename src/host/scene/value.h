// One key's value, checked against the table of keys.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <variant>
#include <vector>

#include "host/scene/keys.h"
#include "host/scene/track.h"

namespace spindrift {

// An animatable key holds its numbers as tracks, one for each component.
using Value = std::variant<double, bool, std::string, std::vector<double>, std::vector<Track>>;

// A suffix on the name of a document that has no line numbers, such as an option or a row of a table.
inline constexpr char kNoLineNumbers = '\n';

// "scene.toml:12", or the name of an option.
std::string source_location(const toml::node& node);

// `path` is the key's full name, for messages. Throws InputError.
Value parse_value(const KeySpec& key, const toml::node& node, const std::string& path);
Value default_value(const KeySpec& key);

// TOML that `parse_value` reads back to the same value. File paths are made absolute.
std::string toml_text(const KeySpec& key, const Value& value);
std::string toml_string(const std::string& text);
// A TOML key, quoted only if it must be.
std::string toml_name(const std::string& name);

}  // namespace spindrift
