#include "host/frame/object_labels.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "host/io/image.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/sight_rays.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {
namespace {

bool is_on_edge(const PixelRun& run, const Extent& picture) {
  return run.y == 0 || run.y == picture.height - 1 || run.left == 0 || run.end == picture.width;
}

// Regions cut runs in two.
void join_runs(std::vector<PixelRun>& runs) {
  std::ranges::sort(runs);
  std::vector<PixelRun> joined;
  for (const PixelRun& run : runs) {
    if (!joined.empty() && joined.back().y == run.y && joined.back().end == run.left) {
      joined.back().end = run.end;
    } else {
      joined.push_back(run);
    }
  }
  runs = std::move(joined);
}

ContrastSums operator+(const ContrastSums& a, const ContrastSums& b) {
  return {a.pixels + b.pixels, a.difference + b.difference, a.of_object + b.of_object,
          a.of_background + b.of_background};
}

ContrastSums more_striking(const ContrastSums& a, const ContrastSums& b) {
  return b.pixels > 0 && b.of_object >= a.of_object ? b : a;
}

// Compares runs with the pixels beside them. Those are in the same row, so a level horizon or a sky's gradient adds no
// contrast.
class Backgrounds {
 public:
  Backgrounds(const ImageView& pixels, int left, int top)
      : pixels_(pixels), left_(left), top_(top), is_object_(static_cast<std::size_t>(pixels.width) * pixels.height) {
    for (std::size_t level = 0; level < linear_.size(); ++level) linear_[level] = srgb_to_linear(level / 255.0f);
  }

  void exclude(const PixelRun& run) { std::fill_n(&is_object_[index_of(run.left, run.y)], run.end - run.left, 1); }

  [[nodiscard]] ContrastSums compare(const PixelRun& run) const {
    constexpr int kGap = 1, kWidth = 4;  // pixels on each side; the gap holds the object's smoothed edge; taste
    constexpr double kFlare = 0.01;      // of white, which a display adds to black; taste
    std::vector<Vec3d> beside;
    Vec3d sum{};
    for (int step = kGap; step < kGap + kWidth; ++step) {
      for (const int x : {run.left - 1 - step, run.end + step}) {
        if (is_background(x, run.y)) sum = sum + beside.emplace_back(colour_at(x, run.y));
      }
    }
    if (beside.empty()) return {};
    const Vec3d mean = sum * (1.0 / beside.size());
    const double scale = 1 / (3 * square((mean.x + mean.y + mean.z) / 3 + kFlare));
    const auto difference = [&](const Vec3d& colour) { return dot(colour - mean, colour - mean) * scale; };
    ContrastSums sums{run.end - run.left};
    for (int x = run.left; x < run.end; ++x) {
      sums.difference = sums.difference + (colour_at(x, run.y) - mean) * std::sqrt(scale);
      sums.of_object += difference(colour_at(x, run.y));
    }
    for (const Vec3d& colour : beside) sums.of_background += difference(colour) * sums.pixels / beside.size();
    return sums;
  }

 private:
  [[nodiscard]] std::size_t index_of(int x, int y) const {
    return static_cast<std::size_t>(y - top_) * pixels_.width + (x - left_);
  }
  [[nodiscard]] const std::uint8_t* bytes_at(int x, int y) const {
    return pixels_.pixels + index_of(x, y) * pixels_.channels;
  }
  // A transparent sky has no colour.
  [[nodiscard]] bool is_background(int x, int y) const {
    return x >= left_ && x < left_ + pixels_.width && is_object_[index_of(x, y)] == 0 &&
           (pixels_.channels == 3 || bytes_at(x, y)[3] > 0);
  }
  [[nodiscard]] Vec3d colour_at(int x, int y) const {
    const std::uint8_t* rgb = bytes_at(x, y);
    return {linear_[rgb[0]], linear_[rgb[1]], linear_[rgb[2]]};
  }

  ImageView pixels_;
  int left_, top_;
  std::vector<std::uint8_t> is_object_;
  std::array<double, 256> linear_{};
};

}  // namespace

std::vector<PixelRun> ObjectLabel::mask() const {
  if (is_speck()) return {std::ranges::max_element(partly_covered, {}, &std::pair<const PixelRun, int>::second)->first};
  std::vector<PixelRun> joined = runs;
  join_runs(joined);
  return joined;
}

double ObjectLabel::share(Sight sight) const {
  if (is_submerged()) return sight == kSightBehindWater ? 1 : 0;
  // What shows may lie between the rays.
  const long clear = std::max<long>(rays[kSightClear], runs.empty() ? 0 : 1);
  return static_cast<double>(sight == kSightClear ? clear : rays[sight]) /
         static_cast<double>(clear + rays[kSightBehindWater] + rays[kSightBehindObject]);
}

std::optional<double> ObjectLabel::weber_contrast() const {
  const ContrastSums& sums = is_speck() ? speck_contrast : contrast;
  return sums.pixels > 0 ? std::optional(std::sqrt(sums.of_object / sums.pixels)) : std::nullopt;
}

bool ObjectLabel::is_visible() const {
  constexpr double kLeastContrast = 0.02;  // measured: the eye's threshold, which defines visibility (Koschmieder 1924)
  constexpr double kLeastCover = 0.02;     // pixels; taste
  // A small object must also stand out from the waves, by a ratio that falls with the root of its area (Rose 1948).
  constexpr double kLeastSignalToNoise = 2;  // fitted: to pictures of specks and of the same sea without them
  if (bounds.are_out_of_sight || (is_speck() && rays[kSightClear] * ray_area < kLeastCover)) return false;
  const ContrastSums& sums = is_speck() ? speck_contrast : contrast;
  // A large shape that contrasts so much shows even in its own wake, whose white would pass for clutter.
  constexpr double kLarge = 100, kPlainContrast = 0.3;  // the first in pixels; taste
  if (sums.pixels == 0 || (sums.pixels >= kLarge && weber_contrast() >= kPlainContrast)) return true;
  // It shows by its mean colour, or by parts that vary more than the waves do. Each of these is a mean square.
  const double of_whole = dot(sums.difference, sums.difference) / square(static_cast<double>(sums.pixels));
  const double clutter = sums.of_background / sums.pixels;
  const double signal = std::max(of_whole, sums.of_object / sums.pixels - 2 * clutter);
  return signal >= square(kLeastContrast) && signal * sums.pixels >= square(kLeastSignalToNoise) * clutter;
}

void ObjectLabels::add_ids(std::span<const int> ids, const PixelRect& rect, const Extent& picture) {
  const auto object_of = [](int id) {
    const PixelRay<float> ray{id, {}, {}};
    return ray.shows_object() ? ray.object() : -1;
  };
  for (int y = rect.y; y < rect.y + rect.height; ++y) {
    const int* row = row_of(ids.data(), y - rect.y, rect.width);
    for (int x = rect.x; x < rect.x + rect.width;) {
      const int left = x;
      const int object = object_of(row[x - rect.x]);
      while (x < rect.x + rect.width && object_of(row[x - rect.x]) == object) ++x;
      if (object < 0) continue;
      ObjectLabel& label = labels_[object];
      label.reaches_edge |= is_on_edge(label.runs.emplace_back(PixelRun{y, left, x}), picture);
    }
  }
}

void ObjectLabels::add_rays(const SightGrid& grid, const ObjectBounds& bounds, std::span<const int> sights,
                            const PixelRect& rect, const Extent& picture) {
  ObjectLabel& label = labels_[grid.leaf.x];
  label.bounds = bounds;
  label.ray_area = grid.step.x * grid.step.y;
  for (const int word : sights.subspan(grid.first_ray, grid.ray_count())) {
    const int sight = word & ((1 << kSightBits) - 1);
    if (sight == kSightMissed) continue;
    const int x = rect.x + (word >> kSightBits) % rect.width;
    const PixelRun pixel{rect.y + (word >> kSightBits) / rect.width, x, x + 1};
    ++label.rays[sight];
    label.reaches_edge |= sight != kSightSubmerged && is_on_edge(pixel, picture);
    if (sight == kSightClear && label.runs.empty()) ++label.partly_covered[pixel];
  }
  if (label.runs.empty() && std::ranges::max(label.rays) == 0) labels_.erase(grid.leaf.x);
}

PixelRect ObjectLabels::rows() const {
  int top = INT_MAX;
  int bottom = -1;
  const auto add = [&](const PixelRun& run) {
    top = min(top, run.y);
    bottom = max(bottom, run.y);
  };
  for (const auto& [object, label] : labels_) {
    std::ranges::for_each(label.runs, add);
    for (const auto& [pixel, rays] : label.partly_covered) add(pixel);
  }
  return bottom < 0 ? PixelRect{} : PixelRect{0, top, 0, bottom + 1 - top};
}

void ObjectLabels::measure_contrast(const ImageView& pixels, int left) {
  Backgrounds backgrounds(pixels, left, rows().y);
  for (auto& [object, label] : labels_) {
    join_runs(label.runs);
    for (const PixelRun& run : label.runs) backgrounds.exclude(run);
  }
  for (auto& [object, label] : labels_) {
    for (const PixelRun& run : label.runs) label.contrast = label.contrast + backgrounds.compare(run);
    // The picture's own samples may have met a speck in any of its pixels.
    for (const auto& [pixel, rays] : label.partly_covered)
      label.speck_contrast = more_striking(label.speck_contrast, backgrounds.compare(pixel));
  }
}

void ObjectLabels::append(const ObjectLabels& band) {
  for (const auto& [object, part] : band.labels_) {
    ObjectLabel& label = labels_[object];
    label.runs.insert(label.runs.end(), part.runs.begin(), part.runs.end());
    label.contrast = label.contrast + part.contrast;
    for (std::size_t sight = 0; sight < label.rays.size(); ++sight) label.rays[sight] += part.rays[sight];
    label.ray_area = part.ray_area;
    label.bounds = part.bounds;
    label.reaches_edge |= part.reaches_edge;
    label.partly_covered.insert(part.partly_covered.begin(), part.partly_covered.end());
    label.speck_contrast = more_striking(label.speck_contrast, part.speck_contrast);
  }
}

}  // namespace spindrift
