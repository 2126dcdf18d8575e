#include "host/io/height_image.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/format.h>
#include <stb_image.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/elevation_grid.h"
#include "host/io/files.h"
#include "host/io/image.h"

namespace spindrift {
namespace {

constexpr int kMaxHeightMapSide = 2048;

// Surveys mark missing data with NaN, or with -9999 or less.
bool is_valid_height(float value) { return value > -9999 && value < 1e5f; }

std::string height_channel(const Imf::ChannelList& channels) {
  for (const char* name : {"Y", "R", "Z"}) {
    if (channels.findChannel(name) != nullptr) return name;
  }
  if (channels.begin() == channels.end()) throw InputError("it has no channel");
  return channels.begin().name();
}

// Each pixel is the mean of the file's heights within it, or NaN.
GreyImage read_exr_heights(const std::filesystem::path& path) try {
  Imf::InputFile file(path.c_str());
  const Imath::Box2i window = file.header().dataWindow();
  const Imath::V2i size = window.size() + Imath::V2i(1);
  if (std::max(size.x, size.y) > kMaxImageSide)
    throw InputError("it is past the limit of {} pixels a side", kMaxImageSide);
  GreyImage map{std::min(size.x, kMaxHeightMapSide), std::min(size.y, kMaxHeightMapSide), {}};
  map.levels.resize(static_cast<std::size_t>(map.width) * map.height);
  std::vector<float> counts(map.levels.size());
  std::vector<float> row(size.x);
  for (int y = 0; y < size.y; ++y) {
    Imf::FrameBuffer pixels;
    pixels.insert(height_channel(file.header().channels()),
                  Imf::Slice::Make(Imf::FLOAT, row.data(), window.min + Imath::V2i(0, y), size.x, 1));
    file.setFrameBuffer(pixels);
    file.readPixels(window.min.y + y);
    for (int x = 0; x < size.x; ++x) {
      if (!is_valid_height(row[x])) continue;
      const int pixel = y * map.height / size.y * map.width + x * map.width / size.x;
      map.levels[pixel] += row[x];
      ++counts[pixel];
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) map.levels[i] = counts[i] > 0 ? map.levels[i] / counts[i] : NAN;
  return map;
} catch (const Iex::BaseExc& error) {
  throw InputError("{}", error.what());
}

// Fills NaNs among `count` values `stride` apart: linearly within the line, and with the nearest value at its ends.
void interpolate_gaps(float* values, int count, int stride) {
  const auto at = [&](int i) -> float& { return values[static_cast<std::ptrdiff_t>(i) * stride]; };
  for (int last = -1, next = 0; next <= count; ++next) {
    if (next < count && std::isnan(at(next))) continue;
    if (last < 0 && next == count) return;
    const float before = at(last < 0 ? next : last);
    const float after = at(next == count ? last : next);
    for (int i = last + 1; i < next; ++i)
      at(i) = before + (after - before) * static_cast<float>(i - last) / static_cast<float>(next - last);
    last = next;
  }
}

// One that is named as a picture gets a picture's errors.
bool is_height_picture(const std::filesystem::path& path) {
  int width = 0, height = 0, channels = 0;
  return std::ranges::count(std::array{".png", ".jpg", ".jpeg", ".tga", ".bmp"}, format_of(path)) > 0 ||
         stbi_info(path.c_str(), &width, &height, &channels) != 0;
}

HeightImage read_grid_heights(const std::filesystem::path& path, const GridRequest& request) {
  ElevationGrid grid = read_elevation_grid(path, request, kMaxHeightMapSide);
  return {std::move(grid.metres), true, std::move(grid.warnings), grid.size, std::move(grid.files)};
}

}  // namespace

HeightImage read_height_image(const std::filesystem::path& path, const GridRequest& request) {
  const bool is_exr = format_of(path) == ".exr" && !request.place;
  const bool is_picture = !is_exr && (!is_plain_file(path) || (!request.place && is_height_picture(path)));
  if ((is_exr || is_picture) && !request.layer.empty())
    throw InputError("only a grid has variables; remove seabed.layer");
  if (is_picture) {
    HeightImage map{read_grey_image(path, kMaxHeightMapSide), false, {}};
    if (!map.image.has_16_bits)
      map.warnings.emplace_back("has only 8 bits, so its 256 heights may show as steps; use 16 bits or EXR");
    return map;
  }
  try {
    HeightImage map = is_exr ? HeightImage{read_exr_heights(path), true, {}} : read_grid_heights(path, request);
    GreyImage& image = map.image;
    const auto gaps = std::ranges::count_if(image.levels, [](float value) { return std::isnan(value); });
    if (gaps == std::ssize(image.levels)) throw InputError("all of its values are missing");
    if (gaps > 0)
      map.warnings.push_back(fmt::format("lacks {} of its heights, which are filled from those beside them", gaps));
    for (int y = 0; y < image.height; ++y)
      interpolate_gaps(&image.levels[static_cast<std::size_t>(y) * image.width], image.width, 1);
    for (int x = 0; x < image.width; ++x) interpolate_gaps(&image.levels[x], image.height, image.width);
    return map;
  } catch (const InputError& error) {
    throw InputError("can't use \"{}\" as a height map: {}", path.string(), error.what());
  }
}

}  // namespace spindrift
