#include "host/frame/patches.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <vector>

#include "host/base/errors.h"
#include "host/coast/coast.h"
#include "host/coast/terrain.h"
#include "host/frame/camera.h"
#include "host/frame/earth.h"
#include "kernels/coast/ground_material.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

using Plane = PatchQuery::Plane;

std::array<Plane, 5> frustum_planes(const View& view) {
  const Projection& projection = view.projection;
  const Vec3d ahead = convert<double>(view.ahead);
  // The frustum plane through a pixel coordinate, with a margin of one pixel.
  const auto side = [&](const Vec3f& axis, int pixel, float centre, double inward) {
    const double film = (pixel - inward - centre) / projection.scale;
    return projection.is_perspective() ? Plane{(convert<double>(axis) - ahead * film) * inward, 0}
                                       : Plane{convert<double>(axis) * inward, -film * inward};
  };
  const PixelRect& rect = projection.rect;
  return {side(view.right, rect.x, projection.centre.x, 1),
          side(view.right, rect.x + rect.width, projection.centre.x, -1),
          side(view.down, rect.y, projection.centre.y, 1),
          side(view.down, rect.y + rect.height, projection.centre.y, -1), Plane{ahead, -projection.near}};
}

// A square on the sea, in metres from the anchor.
struct Square {
  Vec2d centre;
  double half;

  [[nodiscard]] double squared_distance(const Vec2d& point, double side) const {
    return square(std::max(std::abs(point.x - centre.x) + side * half, 0.0)) +
           square(std::max(std::abs(point.y - centre.y) + side * half, 0.0));
  }
  [[nodiscard]] double nearest_squared(const Vec2d& point) const { return squared_distance(point, -1); }
  [[nodiscard]] double farthest_squared(const Vec2d& point) const { return squared_distance(point, 1); }
};

class PatchSelector {
 public:
  PatchSelector(const PatchQuery& query, const Coast* coast, bool is_ground, std::vector<Patch>& patches)
      : query_(query), coast_(coast), is_ground_(is_ground), patches_(patches) {}

  void select() {
    const double radius = query_.sea_radius;
    const int level =
        static_cast<int>(std::ceil(std::log2(std::max<double>(2 * radius, query_.detail.focus.y) / kPatchCells)));
    const double size = std::ldexp(kPatchCells, level);
    const Vec2d nadir = query_.anchor + horizontal(query_.eye);
    const Vec2d first{std::floor((nadir.x - radius) / size) * size, std::floor((nadir.y - radius) / size) * size};
    visit_children({first - query_.anchor + Vec2d{size, size}, size}, level);
  }

 private:
  // Bounds on the displaced surface over a square.
  struct Bounds {
    HeightRange heights;
    double margin;
  };

  [[nodiscard]] std::optional<Bounds> displaced_bounds(const Square& rest) const {
    DisplacementBounds water = query_.water_bounds;
    if (coast_ == nullptr) return Bounds{{-water.highest, water.highest}, water.max_horizontal_displacement};
    const Coast& coast = *coast_;
    const HeightRange ground = coast.terrain.height_bounds(query_.anchor + rest.centre, rest.half);
    if (is_ground_) {
      constexpr double kTroughMargin = 0.3;  // m; taste
      constexpr int kTroughInSwashes = 2;    // taste
      // From above, the bottom is shaded through the water and not rasterised, unless a trough may expose it.
      const bool is_within_visibility =
          query_.is_wet && rest.nearest_squared(horizontal(query_.eye)) < square(query_.sight);
      const bool may_be_exposed =
          !coast.terrain.is_flat() && ground.highest > -kTroughMargin - kTroughInSwashes * coast.constants.swash;
      const double relief = query_.is_wet ? kMaxRelief : 0;
      const Bounds with_relief{{ground.lowest - relief, ground.highest + relief}, 0};
      return is_within_visibility || may_be_exposed ? std::optional(with_relief) : std::nullopt;
    }
    water = coast.displacement_bounds_at(-ground.lowest, water);
    const bool is_buried =
        coast.terrain.height_bounds(query_.anchor + rest.centre, rest.half + water.max_horizontal_displacement).lowest >
        water.highest;
    return is_buried ? std::nullopt
                     : std::optional(Bounds{{-water.highest, water.highest}, water.max_horizontal_displacement});
  }

  [[nodiscard]] bool may_be_visible(const Square& rest) const {
    const std::optional<Bounds> bounds = displaced_bounds(rest);
    if (!bounds) return false;
    const Square displaced{rest.centre, rest.half + bounds->margin};
    const double nearest = displaced.nearest_squared(horizontal(query_.eye));
    if (nearest > square(query_.sea_radius)) return false;
    const double top = bounds->heights.highest - earth_drop(nearest);
    const double bottom = bounds->heights.lowest - earth_drop(displaced.farthest_squared(horizontal(query_.eye)));
    const Vec3d centre = Vec3d{rest.centre.x, 0.5 * (top + bottom), rest.centre.y} - query_.eye;
    return std::ranges::all_of(query_.planes, [&](const Plane& plane) {
      const double projected_radius = displaced.half * (std::abs(plane.normal.x) + std::abs(plane.normal.z)) +
                                      0.5 * (top - bottom) * std::abs(plane.normal.y);
      return dot(plane.normal, centre) + plane.offset + projected_radius >= 0;
    });
  }

  void visit_children(const Square& parent, int level) {
    const double half = parent.half / 2;
    for (const Vec2d& offset : {Vec2d{-half, -half}, Vec2d{half, -half}, Vec2d{-half, half}, Vec2d{half, half}})
      visit({parent.centre + offset, half}, level);
  }

  void visit(const Square& node, int level) {
    if (!may_be_visible(node)) return;
    const double cell = 2 * node.half / kPatchCells;
    const Vec3d focus = convert<double>(query_.detail.focus);
    const auto squared_distance = static_cast<float>(node.nearest_squared(horizontal(focus)) + square(focus.y));
    if (query_.detail.weighted(squared_distance) < query_.detail.lod_range * cell / 2) {
      visit_children(node, level - 1);
      return;
    }
    if (patches_.size() == kMaxPatches) {
      throw InputError(
          "the sea needs more than the limit of {} triangles; raise render.triangle_size or widen the lens",
          1 << kTriangleBits);
    }
    const Vec2f corner = convert<float>(node.centre - Vec2d{node.half, node.half});
    patches_.push_back({corner.x, corner.y, static_cast<float>(cell), to_float(level)});
  }

  const PatchQuery& query_;
  const Coast* coast_;
  bool is_ground_;
  std::vector<Patch>& patches_;
};

}  // namespace

PatchQuery::PatchQuery(const Camera& camera)
    : planes(frustum_planes(camera.view)),
      anchor(camera.anchor),
      eye(convert<double>(camera.view.eye)),
      detail(camera.detail),
      sea_radius(camera.sea_radius),
      sight(camera.sight),
      is_wet(camera.waterline.is_wet),
      water_bounds(camera.water_bounds) {}

int select_patches(const PatchQuery& query, const Coast* coast, std::vector<Patch>& patches) {
  patches.clear();
  PatchSelector(query, coast, false, patches).select();
  const int sea_count = static_cast<int>(patches.size());
  if (coast != nullptr) PatchSelector(query, coast, true, patches).select();
  return sea_count;
}

}  // namespace spindrift
