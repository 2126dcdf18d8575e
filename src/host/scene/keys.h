// The one table of scene keys. It drives parsing, error messages, --set and docs/scene-keys.md.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spindrift {

enum class KeyKind {
  kNumber,
  kBearing,  // an angle, whose keyframes interpolate along the shorter arc
  kInteger,
  kPowerOfTwo,
  kFlag,
  kFraction,      // a number, or a flag for 0 or 1
  kNumberOrName,  // of an object; only the number can be keyed
  kChoice,
  kText,
  kFile,  // a path relative to the scene file that names it, or one of the choices
  kDateTime,
  kPair,
  kTriple,
  kPointOrName,  // of an object; only the point can be keyed
  kScale,        // three numbers, or one for all
  kNumbers,
  kArray,  // of one of two lengths; it may be nested, as a matrix is
  kRows,   // of three numbers each
  kRate,
  kFrames,
};

struct Range {
  double min = 0;
  double max = 0;
};

struct KeySpec {
  std::string_view table;  // "waves.*" stands for every named table under [waves]
  std::string_view name;
  KeyKind kind = KeyKind::kNumber;
  std::string_view default_toml = {};  // the default, as TOML; empty if unset by default
  Range range = {};
  std::string_view unit = {};
  std::array<std::size_t, 2> lengths = {};  // of an array
  // These four are space-separated lists.
  std::string_view choices = {};
  std::string_view only_for = {};         // the values of the table's selector to which the key belongs; empty for all
  std::string_view replaces = {};         // keys of the same table that this one excludes
  std::string_view drops_inherited = {};  // keys of the same table that it removes, if an earlier layer set them
  std::string_view formats = {};          // of a file; completes "KEY takes ..."
  bool is_selector = false;
  bool is_animatable = false;
  bool affects_pixels = true;
  std::string_view help;
};

std::span<const KeySpec> scene_keys();
// The first whose full name this is, such as "wind.speed" or "waves.local.height"; or null.
const KeySpec* key_named(std::string_view path);

std::vector<std::string_view> split_words(std::string_view list);
bool has_word(std::string_view list, std::string_view word);

// Completes "must be ...".
std::string allowed_values(const KeySpec& key);
std::string scene_keys_as_markdown();

}  // namespace spindrift
