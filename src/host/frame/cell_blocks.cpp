#include "host/frame/cell_blocks.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/earth.h"
#include "host/frame/patches.h"
#include "host/frame/rectangles.h"
#include "host/noise/random.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/spray/spray_cells.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

double power_of_two_near(double size) { return std::exp2(std::round(std::log2(size))); }

Camera of_whole_picture(Camera camera) {
  camera.view.projection.rect = all_of(camera.whole_size);
  return camera;
}

class BlockSelector {
 public:
  BlockSelector(const CellQuery& query, const Camera& camera, const Extent& picture, std::uint64_t seed,
                std::vector<CellBlock>& blocks)
      : query_(query),
        view_(of_whole_picture(camera)),
        lod_(cell_lod(query, camera, picture)),
        seed_(seed),
        blocks_(blocks) {}

  void select() {
    const double radius = static_cast<double>(lod_.range) * lod_.coarsest;
    const double side =
        std::exp2(std::ceil(std::log2(std::max(2 * radius, static_cast<double>(kBlockSide * lod_.coarsest)))));
    const Vec2d centre = view_.anchor + horizontal(lod_.focus);
    visit_children(
        Vec2d{std::floor((centre.x - radius) / side), std::floor((centre.y - radius) / side)} * side - view_.anchor,
        2 * side);
  }

 private:
  [[nodiscard]] bool may_be_seen(const Vec2d& centre, double half) const {
    const Vec2d from_nadir = centre + query_.drift - horizontal(view_.eye);
    const double drop = earth_drop(dot(from_nadir, from_nadir));
    const Vec3d point{from_nadir.x, -view_.eye.y - drop, from_nadir.y};
    return std::ranges::all_of(view_.planes, [&](const PatchQuery::Plane& plane) {
      const Vec3d& normal = plane.normal;
      return dot(normal, point) + plane.offset + half * (std::abs(normal.x) + std::abs(normal.z)) +
                 query_.reach.x * std::sqrt(square(normal.x) + square(normal.z)) +
                 (query_.reach.y + drop) * std::abs(normal.y) >=
             0;
    });
  }

  // Froth that is drawn first saves the work of what it hides.
  void visit_children(const Vec2d& corner, double side) {
    const double half = side / 2;
    const int nearest = (lod_.focus.x > corner.x + half ? 1 : 0) | (lod_.focus.z > corner.y + half ? 2 : 0);
    for (int child = 0; child < 4; ++child)
      visit(corner + Vec2{(child ^ nearest) & 1, (child ^ nearest) >> 1} * half, half);
  }

  void visit(const Vec2d& corner, double side) {
    const double size = side / kBlockSide;
    const Vec2d centre = corner + Vec2d{side, side} * 0.5;
    const auto squared_distance = [&](double sign) {
      return square(std::max(std::abs(centre.x - lod_.focus.x) + sign * side / 2, 0.0)) +
             square(std::max(std::abs(centre.y - lod_.focus.z) + sign * side / 2, 0.0)) + square<double>(lod_.focus.y);
    };
    const double range = lod_.range * std::min<double>(size, lod_.coarsest);
    // A particle is about two cells in radius.
    if (squared_distance(-1) >= square(range) ||
        !may_be_seen(centre, side / 2 + 2 * std::min<double>(size, lod_.coarsest)))
      return;
    const bool reaches_focus = size <= std::max(lod_.finest, lod_.nested);
    if (size <= lod_.coarsest && (reaches_focus || squared_distance(1) > square(0.5 * CellLod::kFadeStart * range))) {
      const Vec2d place = view_.anchor + corner;
      std::uint64_t bits = seed_;
      for (const double part : {place.x + 0.0, place.y + 0.0, size})
        bits = hash_combine(bits, std::bit_cast<std::uint64_t>(part));
      blocks_.push_back({convert<float>(corner), static_cast<float>(size), static_cast<int>(bits)});
    }
    if (size > lod_.finest) visit_children(corner, side);
  }

  const CellQuery& query_;
  PatchQuery view_;
  CellLod lod_;
  std::uint64_t seed_;
  std::vector<CellBlock>& blocks_;
};

}  // namespace

CellLod cell_lod(const CellQuery& query, const Camera& camera, const Extent& picture) {
  constexpr double kFullWidth = 1280;  // pixels; taste
  // A long lens looks along more rows of cells. With the root of its zoom, it sees as many cells as any other.
  constexpr double kLeastZoom = 0.5, kMostZoom = 16;
  const View& view = camera.view;
  const Projection& projection = view.projection;
  const int longer_side = max(picture.width, picture.height);
  const double zoom = projection.is_perspective()
                          ? std::clamp<double>(projection.scale / to_float(longer_side), kLeastZoom, kMostZoom)
                          : 1;
  const Vec3f focus =
      projection.is_perspective()
          ? view.eye
          : Vec3f{camera.detail.focus.x, to_float(longer_side) / projection.scale, camera.detail.focus.z};
  const double finest = power_of_two_near(query.finest);
  return {focus - convert<float>(Vec3d{query.drift.x, 0, query.drift.y}),
          static_cast<float>(query.fineness * std::sqrt(zoom * std::min(longer_side / kFullWidth, 1.0))),
          static_cast<float>(finest), static_cast<float>(query.nested),
          static_cast<float>(std::max(power_of_two_near(query.coarsest), finest))};
}

void select_cell_blocks(const CellQuery& query, const Camera& camera, const Extent& picture, std::uint64_t seed,
                        std::vector<CellBlock>& blocks) {
  BlockSelector(query, camera, picture, seed, blocks).select();
}

}  // namespace spindrift
