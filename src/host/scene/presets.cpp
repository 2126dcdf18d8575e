#include "host/scene/presets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/scene/suggest.h"

namespace spindrift {
namespace {

constexpr auto kPresets = std::to_array<Preset>({
#include "presets.inc"
});

}  // namespace

std::span<const Preset> presets() { return kPresets; }

const Preset* find_preset(std::string_view name) {
  const auto* found = std::ranges::find(kPresets, name, &Preset::name);
  return found == kPresets.end() ? nullptr : found;
}

std::string preset_hint(std::string_view typed) {
  std::vector<std::string> names;
  names.reserve(kPresets.size());
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  const std::optional<std::string> nearest = nearest_name(typed, names);
  return nearest ? fmt::format("the nearest built-in scene is {} (of {})", *nearest, fmt::join(names, ", "))
                 : fmt::format("the built-in scenes are {}", fmt::join(names, ", "));
}

}  // namespace spindrift
