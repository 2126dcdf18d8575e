// Height maps, from grey pictures, EXR files and georeferenced grids.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/io/elevation_grid.h"
#include "host/io/image.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct HeightImage {
  GreyImage image;  // finite; from 0 to 1 unless the file holds floats
  bool holds_floats;
  std::vector<std::string> warnings;
  std::optional<Vec2d> size = {};  // m, of a grid that knows it
  std::vector<std::filesystem::path> dependencies = {};

  [[nodiscard]] std::size_t bytes() const { return image.bytes(); }
};

// Reduced to at most 2,048 pixels a side. Throws InputError.
HeightImage read_height_image(const std::filesystem::path& path, const GridRequest& request = {});

}  // namespace spindrift
