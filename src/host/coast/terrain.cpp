#include "host/coast/terrain.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <utility>
#include <variant>
#include <vector>

#include "host/base/angles.h"
#include "host/coast/island.h"
#include "host/io/image.h"
#include "host/scene/scene.h"
#include "kernels/coast/ground.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

int pyramid_blocks(int cells, int level) { return ((cells - 1) >> (level + 1)) + 1; }

Vec2f range_union(const Vec2f& a, const Vec2f& b) { return {min(a.x, b.x), max(a.y, b.y)}; }

Vec2f corner_range(const Quad<float>& c) { return {std::min({c.x, c.y, c.z, c.w}), std::max({c.x, c.y, c.z, c.w})}; }

}  // namespace

Terrain::Terrain(const SeabedSettings& settings, double open_depth) : heights_{-open_depth, kBermHeight} {
  if (const auto* flat = std::get_if<FlatBed>(&settings.shape)) heights_ = {-flat->depth, -flat->depth};
  if (const auto* beach = std::get_if<Beach>(&settings.shape)) beach_ = *beach;
  if (const auto* island = std::get_if<Island>(&settings.shape))
    set_map(island_height_map(*island, settings.growth > 0));
  if (const auto* map = std::get_if<HeightMap>(&settings.shape)) set_map(*map);
}

void Terrain::set_map(const HeightMap& map) {
  // Taste: the margin past the map's edge, over which the bottom falls to open water.
  constexpr double kMarginPerHalfSize = 0.6;
  constexpr double kMinMargin = 150.0;  // m
  const GreyImage& metres = *map.metres;
  counts_ = metres.cell_counts();
  centre_ = map.centre;
  half_size_ = {0.5 * map.size.x * counts_.x / (counts_.x + 1), 0.5 * map.size.y * counts_.y / (counts_.y + 1)};
  margin_ = std::max(kMarginPerHalfSize * std::max(half_size_.x, half_size_.y), kMinMargin);
  cells_ = metres.cells();
  for (int level = 0; level == 0 || bounds_.back().size() > 1; ++level) {
    const int width = pyramid_blocks(counts_.x, level);
    std::vector<Vec2f> blocks(static_cast<std::size_t>(width) * pyramid_blocks(counts_.y, level),
                              {INFINITY, -INFINITY});
    const int finer_width = level == 0 ? counts_.x : pyramid_blocks(counts_.x, level - 1);
    for (int i = 0; i < (level == 0 ? std::ssize(cells_) : std::ssize(bounds_.back())); ++i) {
      Vec2f& block = blocks[i / finer_width / 2 * width + i % finer_width / 2];
      block = range_union(block, level == 0 ? corner_range(cells_[i]) : bounds_.back()[i]);
    }
    bounds_.push_back(std::move(blocks));
  }
  heights_ = {std::min<double>(heights_.lowest, bounds_.back()[0].x), bounds_.back()[0].y};
  find_land();
}

void Terrain::find_land() {
  Vec2f x{INFINITY, -INFINITY};
  Vec2f z = x;
  for (int i = 0; i < std::ssize(cells_); ++i) {
    if (corner_range(cells_[i]).y <= 0) continue;
    const Vec2f cell = convert<float>(Vec2{i % counts_.x, i / counts_.x});
    x = range_union(x, {cell.x, cell.x + 1});
    z = range_union(z, {cell.y, cell.y + 1});
  }
  if (x.x > x.y) return;
  const Vec2d cell{2 * half_size_.x / counts_.x, 2 * half_size_.y / counts_.y};
  const bool meets_edge = x.x == 0 || z.x == 0 || x.y == to_float(counts_.x) || z.y == to_float(counts_.y);
  land_ = {centre_ - half_size_ + Vec2d{cell.x * (x.x + x.y), cell.y * (z.x + z.y)} * 0.5,
           0.5 * std::hypot(cell.x * (x.y - x.x), cell.y * (z.y - z.x)) + (meets_edge ? 0.5 * margin_ : 0)};
}

Ground Terrain::around(const Vec2d& anchor, const Quad<float>* cells) const {
  const Vec2d tilt = beach_ ? toward_bearing(beach_->facing) * -beach_->slope : Vec2d{};
  return {cells_.empty() ? nullptr : cells,
          counts_.x,
          counts_.y,
          convert<float>(centre_ - anchor),
          convert<float>(half_size_),
          static_cast<float>(1 / margin_),
          convert<float>(tilt),
          static_cast<float>(beach_ ? dot(anchor - beach_->shore, tilt) : heights_.lowest),
          static_cast<float>(heights_.lowest)};
}

HeightRange Terrain::height_bounds(const Vec2d& centre, double half) const {
  if (cells_.empty()) {
    const Ground plane = around(centre, nullptr);
    const Vec2f uphill =
        Vec2f{std::copysign(1.0f, plane.tilt.x), std::copysign(1.0f, plane.tilt.y)} * static_cast<float>(half);
    return {plane.height(uphill * -1.0f), plane.height(uphill)};
  }
  const Vec2d offset = centre - centre_;
  const auto cell = [](double coordinate, double half_size, int count) {
    return static_cast<int>(std::clamp((0.5 + 0.5 * coordinate / half_size) * count, 0.0, count - 1.0));
  };
  const Vec2<int> first{cell(offset.x - half, half_size_.x, counts_.x), cell(offset.y - half, half_size_.y, counts_.y)};
  const Vec2<int> last{cell(offset.x + half, half_size_.x, counts_.x), cell(offset.y + half, half_size_.y, counts_.y)};
  const auto span = static_cast<unsigned>(std::max(last.x - first.x, last.y - first.y));
  const int level = std::clamp(static_cast<int>(std::bit_width(span)) - 2, 0, static_cast<int>(bounds_.size()) - 1);
  Vec2f range{INFINITY, -INFINITY};
  for (int z = first.y >> (level + 1); z <= last.y >> (level + 1); ++z) {
    for (int x = first.x >> (level + 1); x <= last.x >> (level + 1); ++x)
      range = range_union(range, bounds_[level][z * pyramid_blocks(counts_.x, level) + x]);
  }
  const auto with_falloff = [&](double mapped, double side) {
    const double outside = std::hypot(std::max(std::abs(offset.x) + side * half - half_size_.x, 0.0),
                                      std::max(std::abs(offset.y) + side * half - half_size_.y, 0.0));
    return mix(mapped, heights_.lowest, smoothstep(0.0f, 1.0f, static_cast<float>(outside / margin_)));
  };
  return {with_falloff(range.x, 1), with_falloff(range.y, -1)};
}

}  // namespace spindrift
