#include "host/record/frame_record.h"

#include <cmath>
#include <optional>
#include <vector>

#include "host/frame/kinematics.h"
#include "host/frame/pass_report.h"
#include "host/io/json.h"
#include "host/objects/floating.h"
#include "host/record/camera_record.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/sea/sea_state.h"
#include "host/world/solar_position.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"
#include "kernels/shading/data_passes.h"

namespace spindrift {
namespace {

Json with_kinematics(Json record, const Kinematics& motion) {
  const auto triple = [](const Vec3d& v) { return Json{v.x + 0.0, v.y + 0.0, v.z + 0.0}; };
  record.update({{"velocity", triple(motion.velocity)},
                 {"angular_velocity", triple(motion.angular_velocity)},
                 {"acceleration", triple(motion.acceleration)}});
  return record;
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
      {"display_gain", report.display_gain},
      {"sun", {{"elevation", sun.elevation}, {"azimuth", sun.azimuth}}}};
}

}  // namespace spindrift
