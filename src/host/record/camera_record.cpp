#include "host/record/camera_record.h"

#include <ImathMatrix.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <tuple>

#include "host/base/angles.h"
#include "host/frame/camera.h"
#include "host/frame/earth.h"
#include "host/io/exr.h"
#include "host/io/json.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "kernels/film/lens.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// Both for row vectors, with x right, y down and z ahead.
Imath::M44d world_to_view(const Viewpoint& view) {
  const auto& [r, d, a] = std::tie(view.right, view.down, view.ahead);
  return {r.x, d.x, a.x, 0, r.y, d.y, a.y, 0, r.z, d.z, a.z, 0, -dot(r, view.eye), -dot(d, view.eye), -dot(a, view.eye),
          1};
}

// After the division by w, x and y are in pixels, before any distortion. No matrix stands for a panoramic lens.
std::optional<Imath::M44d> world_to_pixels(const Viewpoint& view) {
  if (view.optics.model().is_panoramic()) return std::nullopt;
  const auto [x, y] = view.optics.centre;
  const auto [fx, fy] = view.optics.scale;
  return world_to_view(view) * (view.is_perspective() ? Imath::M44d(fx, 0, 0, 0, 0, fy, 0, 0, x, y, 1, 1, 0, 0, -1, 0)
                                                      : Imath::M44d(fx, 0, 0, 0, 0, fy, 0, 0, 0, 0, 1, 0, x, y, 0, 1));
}

// Where the horizon crosses some columns of the picture, or rows if the camera is on its side.
struct HorizonLines {
  static constexpr int kCount = 9;
  const Viewpoint& view;
  double dip;  // rad

  [[nodiscard]] Vec2d turned(const Vec2d& v) const {
    return std::abs(view.down.y) >= std::abs(view.right.y) ? v : Vec2d{v.y, v.x};
  }

  // The rays that graze a calm sea form a cone about the vertical, which meets a line where a quadratic is zero.
  [[nodiscard]] std::optional<double> through_pinhole(double across) const {
    const Vec2d up = turned({view.right.y, view.down.y});
    const Vec2d centre = turned(view.optics.centre);
    const double sine = std::sin(dip);
    const double leading = square(up.y) - square(sine);
    if (leading <= 1e-12) return std::nullopt;  // the camera looks along the cone's axis, or nearly so
    const double u = (across - centre.x) / view.optics.scale.x;
    const double rise = up.x * u + view.ahead.y;
    const double v =
        -(rise * up.y + std::copysign(sine * std::sqrt(square(rise) + (1 + square(u)) * leading), up.y)) / leading;
    return centre.y + view.optics.scale.x * v;
  }

  // The first crossing within the picture, by a search and then by bisection.
  [[nodiscard]] std::optional<double> through_lens(double across, double length) const {
    constexpr int kSteps = 64, kHalvings = 20;
    const LensModel lens = view.optics.model();
    const auto ray_at = [&](double along) { return lens.ray_through(convert<float>(turned({across, along}))); };
    const auto is_sky = [&](double along) {
      const Vec3d ray = convert<double>(normalized(ray_at(along).direction));
      return dot(ray, Vec3d{view.right.y, view.down.y, view.ahead.y}) > -std::sin(dip);
    };
    for (int step = 0; step < kSteps; ++step) {
      double before = length * step / kSteps;
      double after = length * (step + 1) / kSteps;
      if (is_sky(before) == is_sky(after)) continue;
      for (int i = 0; i < kHalvings; ++i)
        (is_sky((before + after) / 2) == is_sky(before) ? before : after) = (before + after) / 2;
      if (ray_at(before).cover > 0) return before;
    }
    return std::nullopt;
  }
};

}  // namespace

Json matrix_json(const Imath::M44d& m) {
  Json rows = Json::array();
  for (int i = 0; i < 4; ++i) rows.push_back({m[0][i] + 0.0, m[1][i] + 0.0, m[2][i] + 0.0, m[3][i] + 0.0});
  return rows;
}

Json camera_json(const Viewpoint& view) {
  const Optics& optics = view.optics;
  const auto intrinsics = [&](double offset) {
    return Json{{optics.scale.x, 0.0, optics.centre.x + offset},
                {0.0, optics.scale.y, optics.centre.y + offset},
                {0.0, 0.0, 1.0}};
  };
  const auto [k1, k2, p1, p2, k3] = optics.distortion;
  const Imath::M44d to_view = world_to_view(view);
  const std::optional<Imath::M44d> to_pixels = world_to_pixels(view);
  return {{"projection", optics.type == LensType::kFisheye           ? "fisheye"
                         : optics.type == LensType::kEquirectangular ? "equirectangular"
                         : view.is_perspective()                     ? "perspective"
                                                                     : "orthographic"},
          {"position", {view.eye.x, view.eye.y, view.eye.z}},
          {"intrinsics", intrinsics(0)},
          {"opencv_intrinsics", intrinsics(-0.5)},
          {"distortion", {k1, k2, p1, p2, k3}},
          {"world_to_camera", matrix_json(to_view)},
          {"camera_to_world", matrix_json(to_view.inverse())},
          {"world_to_pixel", to_pixels ? matrix_json(*to_pixels) : Json()}};
}

Json horizon_json(const Viewpoint& view, const SceneDescription::Output& output) {
  if (!view.is_perspective()) return nullptr;
  const HorizonLines lines{view, std::atan(horizon_dip(view.eye.y))};
  const Vec2d size = lines.turned(convert<double>(Vec2{output.width, output.height}));
  Json points = Json::array();
  Vec2d range{INFINITY, -INFINITY};
  for (int line = 0; line < HorizonLines::kCount; ++line) {
    const double across = size.x * line / (HorizonLines::kCount - 1);
    const std::optional<double> along =
        view.optics.type == LensType::kPinhole ? lines.through_pinhole(across) : lines.through_lens(across, size.y);
    if (!along) continue;
    range = {std::min(range.x, *along), std::max(range.y, *along)};
    const Vec2d point = lines.turned({across, *along});
    points.push_back({point.x, point.y});
  }
  return {{"dip", degrees(lines.dip)},
          {"distance", horizon_distance(view.eye.y)},
          {"in_view", range.x <= size.y && range.y >= 0},
          {"points", points}};
}

ExrCamera exr_camera(const SceneDescription& scene, const Viewpoint& view) {
  const auto scaled = [](double x, double y) { return Imath::M44d().setScale(Imath::V3d(x, y, 1)); };
  ExrCamera camera{Imath::M44f(world_to_view(view) * scaled(1, -1)), {}, scene.output.fps};
  if (const auto to_pixels = world_to_pixels(view))
    camera.world_to_ndc = Imath::M44f(*to_pixels * scaled(1.0 / scene.output.width, 1.0 / scene.output.height));
  return camera;
}

}  // namespace spindrift
