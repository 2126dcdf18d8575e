#include "host/record/frame_record.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

#include "host/base/angles.h"
#include "host/frame/camera.h"
#include "host/frame/kinematics.h"
#include "host/frame/pass_report.h"
#include "host/io/exr.h"
#include "host/io/json.h"
#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/sea/sea_state.h"
#include "host/world/solar_position.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/shading/data_passes.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

// Both for row vectors, with x right, y down and z ahead.
Imath::M44d world_to_view(const Viewpoint& view) {
  const auto& [r, d, a] = std::tie(view.right, view.down, view.ahead);
  return {r.x, d.x, a.x, 0, r.y, d.y, a.y, 0, r.z, d.z, a.z, 0, -dot(r, view.eye), -dot(d, view.eye), -dot(a, view.eye),
          1};
}

// After the division by w, x and y are in pixels.
Imath::M44d view_to_pixels(const Viewpoint& view) {
  const auto [x, y] = view.centre;
  if (view.is_perspective()) return {view.scale, 0, 0, 0, 0, view.scale, 0, 0, x, y, 1, 1, 0, 0, -1, 0};
  return {view.scale, 0, 0, 0, 0, view.scale, 0, 0, 0, 0, 1, 0, x, y, 0, 1};
}

// As rows, for column vectors.
Json matrix_json(const Imath::M44d& m) {
  Json rows = Json::array();
  for (int i = 0; i < 4; ++i) rows.push_back({m[0][i] + 0.0, m[1][i] + 0.0, m[2][i] + 0.0, m[3][i] + 0.0});
  return rows;
}

Json with_kinematics(Json record, const Kinematics& motion) {
  const auto triple = [](const Vec3d& v) { return Json{v.x + 0.0, v.y + 0.0, v.z + 0.0}; };
  record.update({{"velocity", triple(motion.velocity)},
                 {"angular_velocity", triple(motion.angular_velocity)},
                 {"acceleration", triple(motion.acceleration)}});
  return record;
}

Json camera_json(const Viewpoint& view) {
  const Imath::M44d to_view = world_to_view(view);
  return {{"projection", view.is_perspective() ? "perspective" : "orthographic"},
          {"position", {view.eye.x, view.eye.y, view.eye.z}},
          {"intrinsics", {{view.scale, 0.0, view.centre.x}, {0.0, view.scale, view.centre.y}, {0.0, 0.0, 1.0}}},
          {"world_to_camera", matrix_json(to_view)},
          {"camera_to_world", matrix_json(to_view.inverse())},
          {"world_to_pixel", matrix_json(to_view * view_to_pixels(view))}};
}

// The rays that graze a calm sea form a cone about the vertical, which meets a line of the picture where a quadratic is
// zero. The lines are columns, or rows if the camera is on its side.
Json horizon_json(const Viewpoint& view, const SceneDescription::Output& output) {
  constexpr int kLines = 9;
  if (!view.is_perspective()) return nullptr;
  const double height = std::max(view.eye.y, 0.0);
  const double dip = std::atan(std::sqrt(2 * height / kEarthRadius));
  const bool is_upright = std::abs(view.down.y) >= std::abs(view.right.y);
  const auto turned = [&](const Vec2d& v) { return is_upright ? v : Vec2d{v.y, v.x}; };
  const Vec2d up = turned({view.right.y, view.down.y});
  const Vec2d centre = turned(view.centre);
  const Vec2d size = turned(convert<double>(Vec2{output.width, output.height}));
  const double sine = std::sin(dip);
  const double leading = square(up.y) - square(sine);
  Json points = Json::array();
  Vec2d range{INFINITY, -INFINITY};
  // Otherwise the camera looks along the cone's axis, or nearly so.
  for (int line = 0; line < kLines && leading > 1e-12; ++line) {
    const double across = size.x * line / (kLines - 1);
    const double u = (across - centre.x) / view.scale;
    const double rise = up.x * u + view.ahead.y;
    const double v =
        -(rise * up.y + std::copysign(sine * std::sqrt(square(rise) + (1 + square(u)) * leading), up.y)) / leading;
    const double along = centre.y + view.scale * v;
    range = {std::min(range.x, along), std::max(range.y, along)};
    const Vec2d point = turned({across, along});
    points.push_back({point.x, point.y});
  }
  return {{"dip", degrees(dip)},
          {"distance", std::sqrt(2 * height * kEarthRadius)},
          {"in_view", range.x <= size.y && range.y >= 0},
          {"points", points}};
}

Json objects_json(const SceneDescription& scene, const PassReport& report) {
  Json objects = Json::array();
  for (const ObjectPose& pose : report.poses) {
    const SceneObject& object = scene.objects[objects.size()];
    objects.push_back(with_kinematics({{"name", object.name},
                                       {"id", kFirstObjectNumber + objects.size()},
                                       {"category", object.category},
                                       {"position", {pose.origin.x, pose.origin.y, pose.origin.z}},
                                       {"heading", pose.heading},
                                       {"object_to_world", matrix_json(pose.to_world())}},
                                      report.kinematics.objects.at(objects.size())));
  }
  return objects;
}

}  // namespace

ExrCamera exr_camera(const SceneDescription& scene, const Viewpoint& view) {
  const auto scaled = [](double x, double y) { return Imath::M44d().setScale(Imath::V3d(x, y, 1)); };
  return {Imath::M44f(world_to_view(view) * scaled(1, -1)),
          Imath::M44f(world_to_view(view) * view_to_pixels(view) *
                      scaled(1.0 / scene.output.width, 1.0 / scene.output.height)),
          scene.output.fps};
}

Json to_json(const WaveState& waves) {
  const auto or_null = [](const std::optional<double>& value) { return value ? Json(*value) : Json(); };
  return {{"significant_height", waves.significant_height},
          {"peak_period", or_null(waves.peak_period)},
          {"peak_from", or_null(waves.peak_from)},
          {"mean_from", or_null(waves.mean_from)}};
}

Json to_json(const SeaState& state, const SceneDescription& scene) {
  Json sea = to_json(state.total);
  sea.update({{"mean_square_slope", state.mean_square_slope},
              {"wind_speed", scene.wind.speed},
              {"wind_from", scene.wind.from},
              {"beaufort", state.beaufort},
              {"seed", scene.sea.seed}});
  return sea;
}

Json frame_metadata(const World& world, const SeaState& state, const Instant& instant, const PassReport& report) {
  std::optional<SceneDescription> present;
  if (world.scene.has_keyed_weather()) present = world.scene.at(instant.time);
  const SceneDescription& scene = present ? *present : world.scene;
  const SunPosition sun = world.sun(instant);
  return {
      {"scene", scene.name},
      {"frame", instant.frame == std::round(instant.frame) ? Json(std::lround(instant.frame)) : Json(instant.frame)},
      {"time", instant.time},
      {"width", scene.output.width},
      {"height", scene.output.height},
      {"camera", with_kinematics(camera_json(report.viewpoint), report.kinematics.camera)},
      {"horizon", horizon_json(report.viewpoint, scene.output)},
      {"sea", to_json(scene.sea_tracks ? sea_state(scene) : state, scene)},
      {"weather", {{"clouds", scene.sky.clouds}, {"visibility", scene.sky.visibility}, {"rain", scene.sky.rain}}},
      {"objects", objects_json(scene, report)},
      {"sun", {{"elevation", sun.elevation}, {"azimuth", sun.azimuth}}}};
}

}  // namespace spindrift
