#include "host/io/elevation_grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/subprocess.h"
#include "host/io/text.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

using Words = std::vector<std::string>;

std::string run_gdal(Words words, const Words& more = {}) {
  words.insert(words.end(), more.begin(), more.end());
  Subprocess program(std::move(words), "gdal-bin");
  program.finish();
  return program.standard_output();
}

// GDAL copies a file's own text into its JSON, in whatever encoding that has.
Json grid_info(const std::string& source) {
  return Json::parse(as_utf8(run_gdal({"gdalinfo", "-json", "-noct", source})));
}

Json metadata_in(const Json& owner, const std::string& domain) {
  return owner.value("metadata", Json::object()).value(domain, Json::object());
}

// GDAL's name for one variable of a file that has several.
std::string variable_of(const Json& info, const std::string& wanted) {
  std::map<std::string, std::string> sources;
  const Json listed = metadata_in(info, "SUBDATASETS");
  for (const auto& [key, value] : listed.items()) {
    const std::string source = value.get<std::string>();
    if (key.ends_with("_NAME")) sources[source.substr(source.find_last_of(":/") + 1)] = source;
  }
  if (sources.empty()) throw InputError("it holds no grid");
  Words names;
  for (const auto& [name, source] : sources) {
    const std::string word = lower_case(name);
    if (wanted.empty() ? word == "elevation" || word == "z" || word == "band1" : name == wanted) return source;
    names.push_back(name);
  }
  throw InputError("set seabed.layer to the one of its variables that has the heights: {:.400}",
                   fmt::format("{}", fmt::join(names, ", ")));
}

// East and north, on the ellipsoid of WGS 84.
Vec2d metres_per_degree(double latitude) {
  constexpr double kRadius = 6378137, kEccentricitySquared = 0.00669438;
  const double w = 1 - kEccentricitySquared * square(std::sin(radians(latitude)));
  const double across = radians(kRadius / std::sqrt(w));
  return {across * std::cos(radians(latitude)), across * (1 - kEccentricitySquared) / w};
}

// In the file's own coordinates, with y to the north.
struct GridFrame {
  Vec2d pixels;
  Vec2d least, most;
  bool is_placed;   // whether the file gives those
  bool has_system;  // of coordinates
  bool is_in_degrees;
  Vec2d metres_per_unit{1, 1};

  [[nodiscard]] Vec2d cell() const { return {(most.x - least.x) / pixels.x, (most.y - least.y) / pixels.y}; }
  [[nodiscard]] Vec2d in_metres(const Vec2d& span) const {
    return {span.x * metres_per_unit.x, span.y * metres_per_unit.y};
  }
  [[nodiscard]] bool may_be_in_degrees() const {
    const Vec2d slack = cell();  // a grid's outer nodes may lie on a pole
    return is_placed && slack.y < 1 && least.x >= -180 - slack.x && most.x <= 360 + slack.x &&
           std::max(-least.y, most.y) <= 90 + slack.y;
  }
};

// A projection may be in feet, or stretch the ground as Mercator's does. So its left edge and its right are measured.
double ground_scale(const Json& info, double edge_length) {
  const Json ring = info.value("/wgs84Extent/coordinates/0"_json_pointer, Json::array());
  if (ring.size() != 5) return 1;
  const auto length = [&](std::size_t from) {
    const std::array<double, 2> a = ring[from];
    const std::array<double, 2> b = ring[from + 1];
    const Vec2d scale = metres_per_degree((a[1] + b[1]) / 2);
    return std::hypot(std::remainder(b[0] - a[0], 360) * scale.x, (b[1] - a[1]) * scale.y);
  };
  return (length(0) + length(2)) / (2 * edge_length);
}

GridFrame frame_of(const Json& info, const GridRequest& request) {
  const Vec2d pixels{info.at("size").at(0), info.at("size").at(1)};
  const std::array<double, 6> t = info.value("geoTransform", std::array<double, 6>{0, 1, 0, pixels.y, 0, -1});
  const std::string system = info.value("/coordinateSystem/wkt"_json_pointer, "");
  const Vec2d centre{t[0] + (t[1] * pixels.x + t[2] * pixels.y) / 2, t[3] + (t[4] * pixels.x + t[5] * pixels.y) / 2};
  const Vec2d half{(std::abs(t[1]) * pixels.x + std::abs(t[2]) * pixels.y) / 2,
                   (std::abs(t[4]) * pixels.x + std::abs(t[5]) * pixels.y) / 2};
  const bool is_projected = system.find("PROJCRS") != std::string::npos;
  GridFrame frame{pixels, centre - half, centre + half, info.contains("geoTransform"), false, false};
  frame.has_system = frame.is_placed && (is_projected || system.find("GEOGCRS") != std::string::npos);
  frame.is_in_degrees = frame.has_system && !is_projected;
  if (!frame.has_system && frame.may_be_in_degrees()) {
    frame.is_in_degrees = request.place || metadata_in(info, "").dump().find("degrees_east") != std::string::npos;
    if (!frame.is_in_degrees && !request.size)
      throw InputError(
          "it does not say whether it is in degrees or in metres; give seabed.place if it is in degrees, and otherwise "
          "seabed.size");
  }
  if (request.place && !frame.has_system && !frame.is_in_degrees)
    throw InputError(
        "it does not say where on the earth it lies, which seabed.place needs; put its .prj file beside it");
  if (frame.is_in_degrees) frame.metres_per_unit = metres_per_degree(request.place ? request.place->x : centre.y);
  if (frame.has_system && is_projected)
    frame.metres_per_unit = frame.metres_per_unit * ground_scale(info, std::hypot(t[2], t[5]) * pixels.y);
  return frame;
}

// Not every file declares its mark. A trench may be deeper than the usual one.
bool is_missing_height(float value) { return value == -9999 || !(value > -32767 && value < 32767); }

// The part of a compound system's WKT that describes its heights, or nothing.
std::string vertical_system(const Json& info) {
  const std::string system = info.value("/coordinateSystem/wkt"_json_pointer, "");
  return lower_case(system.substr(std::min(system.find("VERTCRS"), system.size())));
}

// From the band's own values.
float metres_up_per_value(const Json& band, const std::string& vertical) {
  const std::string unit = lower_case(band.value("unit", ""));
  const bool is_in_feet = unit.empty() ? vertical.find("foot\",") != std::string::npos
                                       : unit == "ft" || unit == "feet" || unit.ends_with("foot");
  return (is_in_feet ? 0.3048f : 1) *
         (lower_case(metadata_in(band, "").value("positive", "")) == "down" ? -1.0f : 1.0f);
}

// An axis that points down settles nothing, since BAG files and their copies declare one and hold heights.
bool looks_like_depths(const GreyImage& metres, const std::string& vertical) {
  return vertical.find(",down") != std::string::npos &&
         std::ranges::count_if(metres.levels, [](float level) { return level > 0; }) >
             std::ranges::count_if(metres.levels, [](float level) { return level < 0; });
}

// gdalwarp's options for the part that is wanted. A cut is azimuthal equidistant, and has finer pixels than the map, so
// that turning it to true north loses little.
Words warp_options(const GridFrame& frame, const std::optional<Vec2d>& place, const Vec2d& size, int longest_side,
                   GreyImage& image) {
  constexpr double kOversampling = 2, kFewestPixels = 16;  // taste
  const Vec2d cell = frame.in_metres(frame.cell());
  const auto side = [&](double pixels, double wanted) {
    return static_cast<int>(
        std::min<double>(place ? std::max(kFewestPixels, std::ceil(kOversampling * wanted)) : pixels, longest_side));
  };
  image.width = side(frame.pixels.x, size.x / cell.x);
  image.height = side(frame.pixels.y, size.y / cell.y);
  const auto [least, most] = place ? std::pair(size * -0.5, size * 0.5) : std::pair(frame.least, frame.most);
  Words words{"-ts", std::to_string(image.width), std::to_string(image.height), "-te"};
  for (const double bound : {least.x, least.y, most.x, most.y}) words.push_back(fmt::format("{}", bound));
  if (place)
    words.insert(words.end(),
                 {"-t_srs", fmt::format("+proj=aeqd +lat_0={} +lon_0={} +datum=WGS84", place->x, place->y)});
  return words;
}

// The first band, as plain floats. A virtual file between the two programs means that only the part wanted is read.
void read_band(const std::string& source, const GridFrame& frame, Words options, GreyImage& image) {
  const TemporaryFolder folder;
  const std::string band = folder.path() / "band.vrt";
  const std::string floats = folder.path() / "floats.raw";
  Words mending;
  if (frame.is_in_degrees && !frame.has_system) mending = {"-a_srs", "EPSG:4326"};
  if (!frame.is_placed)
    mending = {"-a_ullr", "0", fmt::format("{}", frame.most.y), fmt::format("{}", frame.most.x), "0"};
  run_gdal({"gdal_translate", "-q", "-of", "VRT", "-b", "1", "-unscale", "-ot", "Float32", source, band}, mending);
  options.insert(options.end(), {band, floats});
  run_gdal({"gdalwarp", "-q", "-novshift", "-of", "ENVI", "-r", "bilinear", "-et", "0", "-dstnodata", "nan"}, options);
  image.levels.resize(static_cast<std::size_t>(image.width) * image.height);
  const std::string bytes = read_file(floats, image.bytes());
  if (bytes.size() != image.bytes()) throw InputError("gdalwarp's result is cut short");
  std::memcpy(image.levels.data(), bytes.data(), bytes.size());
}

}  // namespace

ElevationGrid read_elevation_grid(const std::filesystem::path& path, const GridRequest& request, int longest_side) try {
  constexpr double kLargest = 1e6;  // m, as for seabed.size
  // GDAL would take some relative names for options or for addresses.
  std::string source = std::filesystem::absolute(path);
  Json info = grid_info(source);
  ElevationGrid grid{{}, request.size, info.value("files", std::vector<std::filesystem::path>())};
  if (info.value("bands", Json::array()).empty()) {
    info = grid_info(source = variable_of(info, request.layer));
  } else if (!request.layer.empty() &&
             metadata_in(info.at("bands").at(0), "").value("NETCDF_VARNAME", "") != request.layer) {
    throw InputError("it has one grid, which is not named \"{:.60}\"; remove seabed.layer", request.layer);
  }
  const GridFrame frame = frame_of(info, request);
  if (!grid.size && frame.is_placed) grid.size = frame.in_metres(frame.most - frame.least);
  const Vec2d size = grid.size.value_or(Vec2d{1, 1});
  if (!(std::max(size.x, size.y) <= kLargest && std::min(size.x, size.y) > 0))
    throw InputError("it is {:.0f} by {:.0f} km, and the limit is {:g}; cut a part with seabed.place and seabed.size",
                     size.x / 1e3, size.y / 1e3, kLargest / 1e3);

  read_band(source, frame, warp_options(frame, request.place, size, longest_side, grid.metres), grid.metres);
  const std::string vertical = vertical_system(info);
  const float gain = metres_up_per_value(info.at("bands").at(0), vertical);
  for (float& level : grid.metres.levels) level = is_missing_height(level) ? NAN : level * gain;
  if (request.place && std::ranges::all_of(grid.metres.levels, [](float level) { return std::isnan(level); }))
    throw InputError(
        "it has no heights at latitude {} and longitude {}; is seabed.place in that order, and within the map?",
        request.place->x, request.place->y);
  if (gain > 0 && looks_like_depths(grid.metres, vertical))
    grid.warnings.emplace_back(
        "declares depths, but is read as heights, and is mostly land; to negate it, run gdal_translate -ot Float32 "
        "-scale 0 1 0 -1");
  return grid;
} catch (const ProgramFailed& failure) {
  std::string_view message = failure.what();
  throw InputError("GDAL's {}", take_line(message));
} catch (const Json::exception& error) {
  throw InputError("gdalinfo's account of it can't be read: {:.200}", error.what());
}

}  // namespace spindrift
