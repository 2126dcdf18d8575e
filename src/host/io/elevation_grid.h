// Georeferenced grids of heights, such as GeoTIFF, NetCDF and ESRI's, as GDAL's programs read them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/io/image.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct GridRequest {
  std::string layer;           // the variable, in a file that has several
  std::optional<Vec2d> place;  // the latitude and longitude to cut round
  std::optional<Vec2d> size;   // m; unset, the file's extent
};

struct ElevationGrid {
  GreyImage metres;           // north up, with NaN for what is missing
  std::optional<Vec2d> size;  // m east and south, if the file or the request tells
  std::vector<std::filesystem::path> files;
  std::vector<std::string> warnings = {};
};

// A side longer than `longest_side` is reduced to it. Throws InputError.
ElevationGrid read_elevation_grid(const std::filesystem::path& path, const GridRequest& request, int longest_side);

}  // namespace spindrift
