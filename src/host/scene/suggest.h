// "Did you mean" suggestions.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spindrift {

// The candidate that `typed` is most likely a misspelling or a short form of, if there is one.
std::optional<std::string> nearest_name(std::string_view typed, const std::vector<std::string>& candidates);

// Such as "; the nearest is speed", or nothing if there is no name.
std::string suggestion(const std::optional<std::string>& name, std::string_view before = "",
                       std::string_view after = "");

}  // namespace spindrift
