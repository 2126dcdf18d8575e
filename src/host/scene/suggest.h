// "Did you mean" suggestions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spindrift {

// The candidate at the least edit distance from `typed`. `candidates` is not empty.
std::string nearest_name(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace spindrift
