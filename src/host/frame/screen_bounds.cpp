#include "host/frame/screen_bounds.h"

#include <array>
#include <cmath>

#include "kernels/film/lens.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/surface/view.h"

namespace spindrift {

ScreenBounds screen_bounds(const std::array<Vec3f, 8>& box, const View& view) {
  ScreenBounds bounds;
  for (const Vec3f& corner : box) {
    const Vec3f seen = view.to_view(corner - view.eye);
    bounds.add(view.pixel_of(seen), seen.z);
  }
  // A box that passes the near plane may reach anywhere.
  if (bounds.least.z < view.projection.near)
    return {{-INFINITY, -INFINITY, view.projection.near}, {INFINITY, INFINITY, bounds.most.z}};
  return bounds;
}

ScreenBounds screen_bounds(const std::array<Vec3f, 8>& box, const View& view, const FaceMap& map) {
  constexpr int kSteps = 8;  // along each edge, since a lens bends it
  const LensModel& lens = map.lens;
  const auto in_camera = [&](const Vec3f& point) { return map.to_camera(view.to_view(point - view.eye)); };
  const Vec3f centre = in_camera((box.front() + box.back()) * 0.5f);
  const Vec2f middle = lens.pixel_of(centre);
  ScreenBounds bounds;
  for (int corner = 0; corner < 8; ++corner) {
    for (const int axis : {1, 2, 4}) {
      for (int step = 0; step <= kSteps && (corner & axis) == 0; ++step) {
        const Vec3f seen = in_camera(mix(box[corner], box[corner | axis], to_float(step) / kSteps));
        bounds.add(middle + lens.offset(middle, lens.pixel_of(seen)), lens.depth_of(seen));
      }
    }
  }
  // A box that may hold the eye, or a panorama's pole, reaches further than its edges do.
  const Vec3f half = (box.back() - box.front()) * 0.5f;
  const bool is_panorama = lens.type == LensType::kEquirectangular;
  if (dot(centre, centre) > dot(half, half) && !(is_panorama && bounds.most.x - bounds.least.x > kPi * lens.scale.x))
    return bounds;
  return {{is_panorama ? 0 : -INFINITY, -INFINITY, 0},
          {is_panorama ? 2 * kPi * lens.scale.x : INFINITY, INFINITY, bounds.most.z}};
}

}  // namespace spindrift
