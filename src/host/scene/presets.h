// The built-in scenes: the files of configs/, compiled in.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace spindrift {

struct Preset {
  std::string_view name;
  std::string_view text;

  // The file's first line, which is a comment.
  [[nodiscard]] std::string_view summary() const { return text.substr(2, text.find('\n') - 2); }
};

std::span<const Preset> presets();
const Preset* find_preset(std::string_view name);
// The "did you mean" part of an error about an unknown scene name.
std::string preset_hint(std::string_view typed);

}  // namespace spindrift
