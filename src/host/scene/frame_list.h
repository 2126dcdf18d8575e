// Lists of frames as users write them: 7, 1-240, 1-240x2, 1,5,10-20, -10--1.
#pragma once

#include <string_view>
#include <vector>

namespace spindrift {

inline constexpr long kMaxFrames = 10'000'000;

struct FrameBounds {
  int first, last;
};

FrameBounds bounds_of(const std::vector<int>& frames);

// In the order written, each frame once. Throws InputError.
std::vector<int> parse_frame_list(std::string_view text);

}  // namespace spindrift
