// Height maps, from grey PNG and EXR files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "host/io/image.h"

namespace spindrift {

struct HeightImage {
  GreyImage image;  // finite; from 0 to 1 unless the file holds floats
  bool holds_floats;
  std::vector<std::string> warnings;

  [[nodiscard]] std::size_t bytes() const { return image.bytes(); }
};

// Reduced to at most 2,048 pixels a side. Throws InputError.
HeightImage read_height_image(const std::filesystem::path& path);

}  // namespace spindrift
