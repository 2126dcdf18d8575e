// How far apart two EXR pictures are, on the scale of eight-bit ones.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/io/exr.h"

namespace spindrift {

struct ExrDifference {
  PictureDifference summary;         // its error and its score are those of the worst channel
  std::string worst_channel;         // empty if the pictures are equal
  std::vector<std::uint8_t> levels;  // for each pixel, the largest in any channel
};

// Both have the same size and channels.
ExrDifference measure_difference(const ExrImage& a, const ExrImage& b);

}  // namespace spindrift
