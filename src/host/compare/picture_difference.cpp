#include "host/compare/picture_difference.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/io/image.h"
#include "kernels/film/display.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/shading/diagnostic_views.h"

namespace spindrift {
namespace {

struct PixelDifference {
  int largest = 0;
  int sum_of_squares = 0;
};

PixelDifference difference_at(const Image& a, const Image& b, std::size_t pixel) {
  PixelDifference result;
  for (int c = 0; c < std::max(a.channels, b.channels); ++c) {
    const auto level = [&](const Image& p) { return c < p.channels ? p.pixels[p.channels * pixel + c] : 255; };
    result = {std::max(result.largest, std::abs(level(a) - level(b))),
              result.sum_of_squares + square(level(a) - level(b))};
  }
  return result;
}

}  // namespace

double psnr_of(double rms) { return rms > 0 ? std::min(20 * std::log10(255 / rms), 100.0) : 100; }

PictureDifference measure_difference(const Image& a, const Image& b) {
  const std::size_t pixel_count = a.pixels.size() / a.channels;
  PictureDifference result;
  double sum_of_squares = 0;
  double within_two = 0;
  for (std::size_t pixel = 0; pixel < pixel_count; ++pixel) {
    const PixelDifference difference = difference_at(a, b, pixel);
    sum_of_squares += difference.sum_of_squares;
    within_two += difference.largest <= 2 ? 1 : 0;
    result.largest = std::max(result.largest, difference.largest);
  }
  result.rms = std::sqrt(sum_of_squares / static_cast<double>(std::max(a.pixels.size(), b.pixels.size())));
  result.psnr = psnr_of(result.rms);
  result.share_within_two = within_two / static_cast<double>(pixel_count);
  return result;
}

Image heat_map(int width, int height, std::span<const std::uint8_t> levels) {
  Image map(width, height);
  for (std::size_t pixel = 0; pixel < levels.size(); ++pixel) {
    if (levels[pixel] > 0)
      store_rgb({0, 0, 1}, &map.pixels[3 * pixel],
                quantise(heat_color(0.125f + 0.15f * log2(to_float(min(int{levels[pixel]}, 32)))), 0.5f));
  }
  return map;
}

Image heat_map(const Image& a, const Image& b) {
  std::vector<std::uint8_t> levels(a.pixels.size() / a.channels);
  for (std::size_t pixel = 0; pixel < levels.size(); ++pixel) levels[pixel] = difference_at(a, b, pixel).largest;
  return heat_map(a.width, a.height, levels);
}

}  // namespace spindrift
