#include "host/frame/camera.h"

#include <ImathQuat.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <optional>

#include "host/base/angles.h"
#include "host/base/rotations.h"
#include "host/coast/coast.h"
#include "host/frame/earth.h"
#include "host/frame/pass.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/sea/sea.h"
#include "host/simulation/surface_query.h"
#include "host/world/ocean.h"
#include "host/world/water.h"
#include "kernels/film/circle_of_confusion.h"
#include "kernels/film/lens.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/classify_pixels.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/place_vertices.h"

namespace spindrift {
namespace {

struct CameraPose {
  Vec3d eye, right, down, ahead;
};

// In the frame of its mount. A tracked camera looks along its own -z, with +y up.
CameraPose pose_at(const CameraSettings& settings, const Instant& instant, const CameraMount& mount) {
  const Vec3d eye = settings.position.at(instant);
  if (settings.rotation) {
    const Imath::Quatd turn = settings.rotation->at(instant);
    return {eye, rotated(turn, {1, 0, 0}), rotated(turn, {0, -1, 0}), rotated(turn, {0, 0, -1})};
  }
  double heading = settings.heading.at(instant);
  double pitch = settings.pitch.at(instant);
  if (settings.look_at || mount.target) {
    const Vec3d aim = (mount.target ? rotated(mount.rotation.inverse(), *mount.target - mount.offset)
                                    : settings.look_at->at(instant)) -
                      eye;
    const double flat = std::hypot(aim.x, aim.z);
    heading = flat > 0 ? bearing_along(horizontal(aim)) : 0;
    pitch = degrees(std::atan2(aim.y, flat));
  }
  const Vec3d level_right = toward(heading + 90, 0);
  const Vec3d level_down = toward(heading, pitch - 90);
  const double roll = radians(settings.roll.at(instant));
  return {eye, level_right * std::cos(roll) + level_down * std::sin(roll),
          level_down * std::cos(roll) - level_right * std::sin(roll), toward(heading, pitch)};
}

// What the rasteriser is given: the camera itself, or one face of its lens.
struct Pinhole : CameraPose {
  double scale;
  Vec2d centre;
};

Pinhole pinhole_of(const Viewpoint& view, const SceneDescription& scene, const Pass& pass) {
  if (!pass.face) {
    const PixelRect window = scene.output.window();
    return {{view.eye, view.right, view.down, view.ahead},
            view.optics.scale.x,
            view.optics.centre + convert<double>(Vec2{window.x, window.y})};
  }
  const auto in_world = [&](const Vec3f& axis) {
    return view.right * double{axis.x} + view.down * double{axis.y} + view.ahead * double{axis.z};
  };
  const FaceMap& map = pass.face->map;
  return {
      {view.eye, in_world(map.right), in_world(map.down), in_world(map.ahead)}, pass.face->scale, pass.face->centre};
}

// Cells of one level are from 1 to 2 times distance / reach wide, so the wanted size is their geometric mean.
struct Detail {
  Vec3d focus;
  double lod_range;
  double near_distance = INFINITY;  // m: see LodRule
};

// With less reach than this, a patch could border one two levels away.
constexpr double kLeastReach = 56;

// Taste: the range of the size of the cells nearest the camera, in metres.
constexpr double kFinestCell = 1.0 / 512;
constexpr double kCoarsestFinestCell = 1.0 / 32;

// `tallest` is the greatest height of a wave or of land.
Detail perspective_detail(const Pinhole& pose, const SceneDescription& scene, double highest_wave, double tallest) {
  const double lod_range = std::max(std::numbers::sqrt2 * pose.scale / scene.render.triangle_size, kLeastReach);
  // All water that could be thrown into view is meshed, so the rougher the sea, the more the finest cells cost.
  constexpr double kCellsInHighestWave = 150;  // taste
  const double finest_cell = std::clamp(highest_wave / kCellsInHighestWave, kFinestCell, kCoarsestFinestCell);
  const double height = std::max(std::abs(pose.eye.y), finest_cell * lod_range);
  // The far sea is what lies within this fraction of the picture's width from the horizon.
  constexpr double kFarBand = 0.55;  // fitted: for the least error from a given number of triangles
  return {{pose.eye.x, height, pose.eye.z},
          lod_range,
          std::max(height, tallest) * std::max(pose.scale / (kFarBand * scene.output.width), 1.0)};
}

constexpr double kOrthographicDepth = 300e3;  // m each way

// As if seen from high above the middle of the picture: cells are even across it, and grow far outside it.
Detail orthographic_detail(const Pinhole& pose, double triangle_size, const SceneDescription::Output& output) {
  const double lod_range = std::max(4 * std::max(output.width, output.height) / triangle_size, kLeastReach);
  const double cell = std::max(triangle_size / (std::numbers::sqrt2 * pose.scale), kFinestCell);
  const double to_sea =
      pose.ahead.y < 0 ? std::clamp(pose.eye.y / -pose.ahead.y, -kOrthographicDepth, kOrthographicDepth) : 0;
  const Vec3d centre = pose.eye + pose.ahead * to_sea;
  return {{centre.x, cell * lod_range, centre.z}, lod_range};
}

LodRule lod_rule(const Detail& detail, const Vec3d& anchor) {
  // A finer neighbour lies within half the reach and a patch's diagonal, and the edge shared with it must not move.
  constexpr double kDiagonal = kPatchCells * std::numbers::sqrt2;
  constexpr double kEarliestMorph = 0.87;  // of the reach; taste
  constexpr double kJustOverHalf = 0.505;
  constexpr float kMorphEnd = 0.99f;
  constexpr double kMaxWeight = 4;          // taste
  constexpr double kSlopePerWeight = 1.25;  // of the weighted distance, at its steepest
  const double max_weight = std::isinf(detail.near_distance)
                                ? 1
                                : std::clamp(detail.lod_range / (kSlopePerWeight * kLeastReach), 1.0, kMaxWeight);
  const double reach = detail.lod_range / (max_weight > 1 ? kSlopePerWeight * max_weight : 1);
  const double morph_start = std::max(kEarliestMorph, kJustOverHalf + kDiagonal / reach);
  return {convert<float>(detail.focus - anchor),
          static_cast<float>(detail.lod_range),
          static_cast<float>(morph_start),
          kMorphEnd,
          static_cast<float>(1 / detail.near_distance),
          static_cast<float>(max_weight)};
}

constexpr double kPortDistance = 0.1;  // m from the eye to the port of its housing, where rays start near water; taste

// `eye` is a point of the lens, and `level` is at its centre.
Waterline waterline_of(const Pinhole& pose, const Vec3d& eye, const Extent& size, const Sea& sea,
                       const std::optional<WaterLevel>& level) {
  if (!level) return {};
  const double port = kPortDistance * std::hypot(1, std::max(pose.centre.x, size.width - pose.centre.x) / pose.scale,
                                                 std::max(pose.centre.y, size.height - pose.centre.y) / pose.scale);
  // Taste: how far the drawn surface may lie from the plane that the query found.
  constexpr double kLeastUncertainty = 0.03;  // m
  constexpr double kPerPortRadius = 0.3;
  constexpr double kPerHeightDeviation = 0.04;
  constexpr double kPortRadiiOfClearance = 1.5;
  const double uncertainty = kLeastUncertainty + kPerPortRadius * port + kPerHeightDeviation * sea.height_deviation;
  const double above_eye = level->height + dot(level->slope, horizontal(eye - pose.eye)) - eye.y;
  return {above_eye > -uncertainty - kPortRadiiOfClearance * port, static_cast<float>(above_eye),
          convert<float>(level->slope), static_cast<float>(uncertainty)};
}

struct ThinLens {
  double aperture_radius;  // m; 0 for a pinhole
  double inverse_focus;    // 1/m
};

ThinLens thin_lens(const SceneDescription& scene, const Pass& pass, const Viewpoint& pose, const CameraMount& mount) {
  const CameraSettings& camera = pass.camera_in(scene);
  if (!camera.f_stop) return {};
  const auto depth_of = [&](const Vec3d& point) { return dot(point - pose.eye, pose.ahead); };
  const double focus = camera.focus                    ? camera.focus->at(pass.instant)
                       : mount.subject                 ? depth_of(*mount.subject)
                       : mount.target                  ? depth_of(*mount.target)
                       : camera.look_at                ? depth_of(mount.to_world(camera.look_at->at(pass.instant)))
                       : pose.eye.y * pose.ahead.y < 0 ? -pose.eye.y / pose.ahead.y
                                                       : INFINITY;
  const double focal_length = focal_length_of(scene, pass);
  // No nearer than life size. A near focus moves a real lens out, which enlarges its blur; the view is left as it is.
  // A subject behind the camera leaves the focus at infinity.
  const double inverse_focus = focus > 0 ? 1 / std::max(focus, 2 * focal_length) : 0;
  return {focal_length / (2 * camera.f_stop->at(pass.instant) * (1 - focal_length * inverse_focus)), inverse_focus};
}

}  // namespace

double focal_length_of(const SceneDescription& scene, const Pass& pass) {
  const CameraSettings& camera = pass.camera_in(scene);
  return 1e-3 * camera.sensor_width * optics_of(camera, scene.output, pass.instant).scale.x / scene.output.width;
}

Viewpoint viewpoint_of(const SceneDescription& scene, const Pass& pass, const CameraMount& mount) {
  const CameraSettings& camera = pass.camera_in(scene);
  const CameraPose pose = pose_at(camera, pass.instant, mount);
  return {
      mount.to_world(pose.eye),
      rotated(mount.rotation, pose.right),
      rotated(mount.rotation, pose.down),
      rotated(mount.rotation, pose.ahead),
      camera.lens == CameraSettings::Lens::kOrthographic ? ProjectionType::kOrthographic : ProjectionType::kPerspective,
      optics_of(camera, scene.output, pass.instant),
      mount.rotation};
}

Camera place_camera(const SceneDescription& scene, const Ocean& ocean, const Pass& pass, const CameraMount& mount) {
  constexpr double kNearInAir = 0.05;  // m
  constexpr double kLeastSight = 100;  // m past the horizon that is meshed
  const Sea& sea = *ocean.sea;
  const DisplacementBounds bounds = ocean.displacement_bounds();
  const Viewpoint viewpoint = viewpoint_of(scene, pass, mount);
  const Pinhole pose = pinhole_of(viewpoint, scene, pass);
  const bool perspective = viewpoint.is_perspective();
  const double tallest = std::max(bounds.highest, ocean.coast ? ocean.coast->terrain.heights().highest : 0);
  const Detail detail = perspective ? perspective_detail(pose, scene, bounds.highest, tallest)
                                    : orthographic_detail(pose, scene.render.triangle_size, scene.output);
  const Vec3d anchor{std::round(detail.focus.x), 0, std::round(detail.focus.z)};

  // A sample looks from its own point of the lens, through a window that is shifted to keep the plane of focus still.
  const ThinLens lens = thin_lens(scene, pass, viewpoint, mount);
  const Vec2d on_lens = pass.lens_point * lens.aperture_radius;
  const Vec3d eye = pose.eye + pose.right * on_lens.x + pose.down * on_lens.y;
  const Vec2d centre = pose.centre - pass.jitter + on_lens * (pose.scale * lens.inverse_focus);
  const double sight = underwater_visibility(scene.water);
  Waterline waterline = perspective ? waterline_of(pose, eye, pass.whole_size(scene), sea, mount.level) : Waterline{};
  const std::optional<int> dry_object = waterline.is_wet ? mount.enclosing_object : std::nullopt;
  if (dry_object) waterline.sight = static_cast<float>(sight);
  const double near = perspective ? (waterline.is_wet ? kPortDistance : kNearInAir) : -kOrthographicDepth;
  const Projection projection{viewpoint.projection, static_cast<float>(pose.scale), convert<float>(centre),
                              static_cast<float>(near), pass.rect};
  const bool is_deep_under = waterline.is_wet && !dry_object && waterline.above_eye > 1 + sea.height_deviation;
  // A crest beyond the horizon can rise above it, and a trough can lower it.
  const double visible = is_deep_under ? sight
                                       : horizon_distance(pose.eye.y + bounds.highest) + horizon_distance(tallest) +
                                             bounds.max_horizontal_displacement + std::max(sight, kLeastSight);
  return {horizontal(anchor),
          {projection, convert<float>(pose.right), convert<float>(pose.down), convert<float>(pose.ahead),
           convert<float>(eye - anchor)},
          lod_rule(detail, anchor),
          perspective ? visible : std::max(visible, kOrthographicDepth),
          waterline,
          sight,
          bounds,
          {static_cast<float>(lens.aperture_radius * pass.lens_radius * pose.scale),
           static_cast<float>(lens.inverse_focus), max_blur_radius(scene.output.width)},
          dry_object,
          pass.whole_size(scene),
          convert<float>(viewpoint.ahead),
          pass.face};
}

}  // namespace spindrift
