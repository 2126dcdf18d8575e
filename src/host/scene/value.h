// One key's value, checked against the table of keys.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <variant>
#include <vector>

#include "host/scene/keys.h"
#include "host/scene/track.h"

namespace spindrift {

// A key that can be keyed always holds tracks, one for each of its numbers.
using Value = std::variant<double, bool, std::string, std::vector<double>, std::vector<Track>>;

// Ends the name of a document that is all in one place, such as an option or a row of a table.
inline constexpr char kWholePlace = '\n';

// "scene.toml:12", or the name of an option.
std::string place_of(const toml::node& node);

// `path` is the key's full name, for messages. Throws InputError.
Value parse_value(const KeySpec& key, const toml::node& node, const std::string& path);
Value default_value(const KeySpec& key);

// As `parse_value` would read it back, from a file anywhere.
std::string toml_text(const KeySpec& key, const Value& value);
std::string toml_string(const std::string& text);
// Bare, if it can be.
std::string toml_name(const std::string& name);

}  // namespace spindrift
