#include "host/batch/frame_record.h"

#include <optional>
#include <string>
#include <tuple>
#include <vector>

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
#include "host/world/world.h"
#include "kernels/math/vector.h"
#include "kernels/shading/data_passes.h"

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

std::vector<std::string> id_names(const SceneDescription& scene) {
  std::vector<std::string> names{"sky", "sea", "ground"};
  for (const SceneObject& object : scene.objects) names.push_back(object.name);
  return names;
}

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

Json frame_metadata(const World& world, const SeaState& state, int frame, const PassReport& report) {
  const SceneDescription& scene = world.scene;
  const Instant instant = scene.instant(frame);
  const SunPosition sun = world.sun(instant);
  return {{"scene", scene.name},
          {"frame", frame},
          {"time", instant.time},
          {"width", scene.output.width},
          {"height", scene.output.height},
          {"camera", with_kinematics(camera_json(report.viewpoint), report.kinematics.camera)},
          {"sea", to_json(state, scene)},
          {"objects", objects_json(scene, report)},
          {"sun", {{"elevation", sun.elevation}, {"azimuth", sun.azimuth}}}};
}

}  // namespace spindrift
