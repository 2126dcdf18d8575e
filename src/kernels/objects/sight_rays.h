// What hides an object from the camera, by a grid of rays over its bounds in the picture. The grid is as fine for a
// speck as for a ship, so it also finds objects that fall between the pixels' centres.
#pragma once

#include "kernels/film/lens.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/object_layer.h"
#include "kernels/objects/trace.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/picture_rays.h"
#include "kernels/surface/sea_point.h"
#include "kernels/surface/view.h"

namespace spindrift {

// A part is submerged if a flat calm would hide it too.
enum Sight : int { kSightMissed, kSightClear, kSightBehindWater, kSightBehindObject, kSightSubmerged };
inline constexpr int kSightBits = 3;
inline constexpr int kMostSightRaysLog2 = 6;  // along a side

struct alignas(16) SightGrid {
  Quad<float> waterplane;  // in object space: its dot product with (x, y, z, 1) is the height above calm water
  Vec2f corner, step;      // in pixels of the whole image
  Pair<int> leaf;          // see Instances
  int side_log2;
  int first_ray;

  [[nodiscard]] KERNEL_FN int ray_count() const { return 1 << 2 * side_log2; }
};

struct TraceSightRays {
  VisibleSea sea;  // with no objects in its visibility buffer
  ObjectLayer layer;
  FaceMap map;
  const SightGrid* grids;
  int grid_count;
  PixelRect rect;     // of the canvas; rays through other pixels miss
  float start_depth;  // m, before all the objects
  int* sights;        // for each ray: its pixel's number in `rect`, and below that kSightBits of its Sight

  [[nodiscard]] KERNEL_FN Extent extent() const { return {1 << 2 * kMostSightRaysLog2, grid_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    using I = IntOf<F>;
    const SightGrid grid = grids[at.y];
    at.count = min(at.count, grid.ray_count() - at.x);
    if (at.count <= 0) return;
    Vec2<F> place{grid.corner.x + grid.step.x * to_float(columns(at) & ((1 << grid.side_log2) - 1)),
                  grid.corner.y + grid.step.y * to_float(columns(at) >> grid.side_log2)};
    // A grid may run past the edge of a panorama.
    if (map.lens.type == LensType::kEquirectangular)
      place = map.lens.offset(convert<F>(map.lens.centre), place) + map.lens.centre;
    const I x = floor_to_int(place.x) - rect.x;
    const I y = floor_to_int(place.y) - rect.y;
    const MaskOf<F> is_inside = x >= 0 && x < rect.width && y >= 0 && y < rect.height;
    const Vec2<I> pixel{clamp(x, 0, rect.width - 1), clamp(y, 0, rect.height - 1)};
    const I sight = any(is_inside) ? sight_through(grid, place, pixel, is_inside) : I(0);
    store(at, sights + grid.first_ray, (pixel.y * rect.width + pixel.x) << kSightBits | sight);
  }

 private:
  // `pixel` is within `rect`.
  template <class F>
  [[nodiscard]] KERNEL_FN IntOf<F> sight_through(const SightGrid& grid, const Vec2<F>& place,
                                                 const Vec2<IntOf<F>>& pixel, MaskOf<F> is_wanted) const {
    const auto code = [](Sight sight) { return IntOf<F>(static_cast<int>(sight)); };
    const View& view = sea.view;
    Vec2<F> film = view.film_position(place - Vec2f{0.5f, 0.5f});
    if (map.is_on()) {
      const LensRay<F> through_lens = map.lens.ray_through(place);
      film = map.film_of(through_lens.direction);
      is_wanted = is_wanted && through_lens.cover > 0.5f;
    }
    const F spread = view.projection.divisor(start_depth);
    // Its length is such that distances along it are depths.
    const Ray<F> ray{
        view.to_world(Vec3<F>{film.x * spread, film.y * spread, start_depth}) + view.eye,
        view.projection.is_perspective() ? view.to_world(Vec3<F>{film.x, film.y, 1.0f}) : convert<F>(view.ahead)};
    const Ray<F> own_ray = ray.in_object_space(pose_of(layer.instances.poses, grid.leaf.x));
    RayHit<F> own{select(is_wanted, F(kInfiniteDistance), F(-1.0f)), 0.0f, {}};
    trace_mesh<RayKind::kMirrored>(layer.instances, grid.leaf, own_ray, own);
    const MaskOf<F> is_met = own.found > 0.0f;
    if (!any(is_met)) return code(kSightMissed);

    // As in the picture, the water's depth is that at the pixel's centre.
    const PixelRay<F> centre = picture_ray<F>(sea, map, {pixel.x + rect.x, pixel.y + rect.y});
    const F to_water = layer.depth_of_sea(sea, centre) - start_depth;
    const RayHit<F> nearest =
        trace<RayKind::kMirrored>(layer.instances, ray, select(is_met, min(own.t_max, to_water), F(-1.0f)));
    const MaskOf<F> is_behind_object = nearest.found > 0.0f && nearest.point.object != grid.leaf.x;
    const MaskOf<F> is_before_water = own.t_max < to_water;
    const F height = dot(own_ray.origin + own_ray.direction * own.t_max, xyz(grid.waterplane)) + grid.waterplane.w;
    const F toward_camera = grid.leaf.x == layer.dry_object ? height : select(centre.is_submerged(), -height, height);
    return select(is_met && (is_before_water || toward_camera > 0.0f),
                  select(is_behind_object, code(kSightBehindObject),
                         select(is_before_water, code(kSightClear), code(kSightBehindWater))),
                  select(is_met, code(kSightSubmerged), code(kSightMissed)));
  }
};

}  // namespace spindrift
