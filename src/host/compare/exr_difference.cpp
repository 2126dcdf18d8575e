#include "host/compare/exr_difference.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/io/exr.h"

namespace spindrift {
namespace {

// The median magnitude of the values that are finite and not zero; 0 if there are none.
double typical_magnitude(std::span<const float> a, std::span<const float> b) {
  std::vector<float> magnitudes;
  for (const std::span<const float> values : {a, b}) {
    for (const float value : values) {
      if (std::isfinite(value) && value != 0) magnitudes.push_back(std::abs(value));
    }
  }
  if (magnitudes.empty()) return 0;
  const auto middle = magnitudes.begin() + std::ssize(magnitudes) / 2;
  std::ranges::nth_element(magnitudes, middle);
  return *middle;
}

// A relative error, so that neither the picture's units nor a few glints decide the score. `typical` keeps noise in
// values near zero from counting for more than it shows.
double levels_apart(double a, double b, double typical, bool is_label) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  if (is_label || !std::isfinite(a) || !std::isfinite(b)) return 255;
  return 255 * std::min(std::abs(a - b) / (std::max(std::abs(a), std::abs(b)) + typical), 1.0);
}

}  // namespace

ExrDifference measure_difference(const ExrImage& a, const ExrImage& b) {
  const std::size_t pixel_count = static_cast<std::size_t>(a.width) * a.height;
  ExrDifference result{{}, {}, std::vector<std::uint8_t>(pixel_count)};
  PictureDifference& summary = result.summary;
  for (const auto& [name, ours] : a.channels) {
    const std::vector<float>& theirs = b.channels.at(name);
    const double typical = typical_magnitude(ours, theirs);
    const bool is_label = name == "id.Y";
    double sum_of_squares = 0;
    for (std::size_t pixel = 0; pixel < pixel_count; ++pixel) {
      const double levels = levels_apart(ours[pixel], theirs[pixel], typical, is_label);
      sum_of_squares += levels * levels;
      result.levels[pixel] = std::max(result.levels[pixel], static_cast<std::uint8_t>(std::lround(levels)));
    }
    if (const double rms = std::sqrt(sum_of_squares / static_cast<double>(pixel_count)); rms > summary.rms) {
      summary.rms = rms;
      result.worst_channel = name;
    }
  }
  summary.largest = std::ranges::max(result.levels);
  summary.psnr = psnr_of(summary.rms);
  const auto within_two = std::ranges::count_if(result.levels, [](int levels) { return levels <= 2; });
  summary.share_within_two = static_cast<double>(within_two) / static_cast<double>(pixel_count);
  return result;
}

}  // namespace spindrift
