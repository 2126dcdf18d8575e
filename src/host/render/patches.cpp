#include "host/render/patches.h"

#include <algorithm>
#include <array>

#include "host/errors.h"

namespace spindrift {
namespace {

using Plane = PatchQuery::Plane;

std::array<Plane, 5> view_planes(const View& view) {
  const Projection& projection = view.projection;
  const Vec3d ahead = convert<double>(view.ahead);
  // The side of the view at a pixel coordinate, with a pixel to spare.
  const auto side = [&](const Vec3f& axis, int pixel, float centre, double inward) {
    const double film = (pixel - inward - centre) / projection.scale;
    return projection.perspective ? Plane{(convert<double>(axis) - ahead * film) * inward, 0}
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
  PatchSelector(const PatchQuery& query, const Sea& sea, bool is_ground, std::vector<Patch>& patches)
      : query_(query), sea_(sea), is_ground_(is_ground), patches_(patches) {}

  void select() {
    const double radius = query_.sea_radius;
    const int level = static_cast<int>(std::ceil(std::log2(std::max(2 * radius, query_.focus.y) / kPatchCells)));
    const double size = std::ldexp(kPatchCells, level);
    const Vec2d nadir = query_.anchor + horizontal(query_.eye);
    const Vec2d first{std::floor((nadir.x - radius) / size) * size, std::floor((nadir.y - radius) / size) * size};
    visit_quarters({first - query_.anchor + Vec2d{size, size}, size}, level);
  }

 private:
  // What the surface over a square may fill.
  struct Box {
    HeightRange heights;
    double margin;
  };

  [[nodiscard]] std::optional<Box> box_of(const Square& rest) const {
    WaterReach water{sea_.highest, sea_.farthest};
    if (!sea_.coast) return Box{{-water.highest, water.highest}, water.farthest};
    const Coast& coast = *sea_.coast;
    const HeightRange ground = coast.terrain.heights_in(query_.anchor + rest.centre, rest.half);
    if (is_ground_) {
      // From the air the bottom is seen through the water, not drawn, unless a trough may lay it bare.
      const bool is_in_sight = query_.is_wet && rest.nearest_squared(horizontal(query_.eye)) < square(query_.sight);
      const bool may_be_bare = !coast.terrain.is_flat() && ground.highest > -0.3 - 2 * coast.constants.swash;
      return is_in_sight || may_be_bare ? std::optional(Box{ground, 0}) : std::nullopt;
    }
    water = coast.reach_at(-ground.lowest, water);
    const bool is_buried =
        coast.terrain.heights_in(query_.anchor + rest.centre, rest.half + water.farthest).lowest > water.highest;
    return is_buried ? std::nullopt : std::optional(Box{{-water.highest, water.highest}, water.farthest});
  }

  [[nodiscard]] bool may_be_seen(const Square& rest) const {
    const std::optional<Box> box = box_of(rest);
    if (!box) return false;
    const Square displaced{rest.centre, rest.half + box->margin};
    const double nearest = displaced.nearest_squared(horizontal(query_.eye));
    if (nearest > square(query_.sea_radius)) return false;
    const double top = box->heights.highest - nearest / (2 * kEarthRadius);
    const double bottom = box->heights.lowest - displaced.farthest_squared(horizontal(query_.eye)) / (2 * kEarthRadius);
    const Vec3d centre = Vec3d{rest.centre.x, 0.5 * (top + bottom), rest.centre.y} - query_.eye;
    return std::ranges::all_of(query_.planes, [&](const Plane& plane) {
      const double spread = displaced.half * (std::abs(plane.normal.x) + std::abs(plane.normal.z)) +
                            0.5 * (top - bottom) * std::abs(plane.normal.y);
      return dot(plane.normal, centre) + plane.offset + spread >= 0;
    });
  }

  void visit_quarters(const Square& parent, int level) {
    const double half = parent.half / 2;
    for (const Vec2d& offset : {Vec2d{-half, -half}, Vec2d{half, -half}, Vec2d{-half, half}, Vec2d{half, half}})
      visit({parent.centre + offset, half}, level);
  }

  void visit(const Square& node, int level) {
    if (!may_be_seen(node)) return;
    const double cell = 2 * node.half / kPatchCells;
    const double finer_reach = query_.reach * cell / 2;
    if (node.nearest_squared(horizontal(query_.focus)) + square(query_.focus.y) < square(finer_reach)) {
      visit_quarters(node, level - 1);
      return;
    }
    if (patches_.size() == kMostPatches) {
      throw InputError(
          "the sea needs more than the limit of {} triangles; raise render.triangle_size or widen the lens",
          1 << kTriangleBits);
    }
    const Vec2f corner = convert<float>(node.centre - Vec2d{node.half, node.half});
    patches_.push_back({corner.x, corner.y, static_cast<float>(cell), to_float(level)});
  }

  const PatchQuery& query_;
  const Sea& sea_;
  bool is_ground_;
  std::vector<Patch>& patches_;
};

}  // namespace

PatchQuery::PatchQuery(const Camera& camera)
    : planes(view_planes(camera.view)),
      anchor(camera.anchor),
      eye(convert<double>(camera.view.eye)),
      focus(convert<double>(camera.detail.focus)),
      reach(camera.detail.reach),
      sea_radius(camera.sea_radius),
      sight(camera.sight),
      is_wet(camera.waterline.is_wet) {}

int select_patches(const PatchQuery& query, const Sea& sea, std::vector<Patch>& patches) {
  patches.clear();
  PatchSelector(query, sea, false, patches).select();
  const int sea_count = static_cast<int>(patches.size());
  if (sea.coast) PatchSelector(query, sea, true, patches).select();
  return sea_count;
}

}  // namespace spindrift
