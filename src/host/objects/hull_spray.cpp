#include "host/objects/hull_spray.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "host/base/angles.h"
#include "host/io/model.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/spray/emit_hull_spray.h"

namespace spindrift {
namespace {

// Each has two ends, as metres to starboard and ahead.
std::vector<Pair<Vec2d>> cut_at_waterline(const SceneObject& object, const RestPose& rest_pose) {
  const Model& model = *object.model;
  const double level = rest_pose.waterline - rest_pose.position.y;
  const Vec2d starboard = toward_bearing(object.bow + 90);
  const Vec2d forward = toward_bearing(object.bow);
  std::vector<Pair<Vec2d>> segments;
  for (const ModelTriangle& triangle : model.triangles) {
    Pair<Vec2d> ends{};
    int found = 0;
    for (int edge = 0; edge < 3; ++edge) {
      const Vec3d from = model.vertices[triangle.corners[edge]].position * rest_pose.scale;
      const Vec3d to = model.vertices[triangle.corners[(edge + 1) % 3]].position * rest_pose.scale;
      if ((from.y < level) == (to.y < level)) continue;
      const Vec2d point = horizontal(mix(from, to, (level - from.y) / (to.y - from.y)));
      (found++ == 0 ? ends.x : ends.y) = {dot(point, starboard), dot(point, forward)};
    }
    if (found == 2) segments.push_back(ends);
  }
  return segments;
}

}  // namespace

std::optional<WaterlineOutline> waterline_outline(const SceneObject& object, const RestPose& rest_pose) {
  const std::vector<Pair<Vec2d>> segments = cut_at_waterline(object, rest_pose);
  Vec2d least{INFINITY, INFINITY};
  Vec2d most{-INFINITY, -INFINITY};
  for (const auto& [from, to] : segments) {
    least = {std::min({least.x, from.x, to.x}), std::min({least.y, from.y, to.y})};
    most = {std::max({most.x, from.x, to.x}), std::max({most.y, from.y, to.y})};
  }
  constexpr double kLeastSize = 1e-3;  // m
  if (!(most.x - least.x > kLeastSize && most.y - least.y > kLeastSize)) return std::nullopt;

  WaterlineOutline outline{most.y, least.y, 0.5 * (least.x + most.x), {}};
  for (int station = 0; station < kHullStations; ++station) {
    // The last is ahead of any rudder or motor, and the first just behind a blunt bow.
    const double ahead = mix(most.y, least.y, std::clamp(station / (kHullStations - 1.0), 1e-3, 0.9));
    for (const auto& [from, to] : segments) {
      if ((from.y < ahead) == (to.y < ahead)) continue;
      const double across = mix(from.x, to.x, (ahead - from.y) / (to.y - from.y));
      outline.half_beams[station] =
          max(outline.half_beams[station], static_cast<float>(std::abs(across - outline.centreline)));
    }
  }
  return outline;
}

std::optional<HullStep> hull_step(const SceneObject& object, const WaterlineOutline& outline, const Instant& instant,
                                  const Vec2d& anchor) {
  const auto stem_of = [&](const RestPose& pose) {
    return horizontal(pose.position) + toward_bearing(pose.heading) * outline.stem +
           toward_bearing(pose.heading + 90) * outline.centreline;
  };
  const RestPose pose = object.rest_pose(instant);
  if (pose.speed < kLeastSpraySpeed) return std::nullopt;
  constexpr double kHalfSpan = 0.05;  // s
  const Vec2d velocity = (stem_of(object.rest_pose(object.later(instant, kHalfSpan))) -
                          stem_of(object.rest_pose(object.later(instant, -kHalfSpan)))) *
                         (0.5 / kHalfSpan);
  HullStep step{convert<float>(stem_of(pose) - anchor),
                convert<float>(velocity),
                convert<float>(toward_bearing(pose.heading)),
                static_cast<float>(outline.stem - outline.stern),
                max(2 * std::ranges::max(outline.half_beams), 1e-3f),
                outline.half_beams,
                0,
                0};
  // Going astern, the stern parts the water.
  if (dot(step.velocity, step.forward) < 0) {
    step.stem = step.stem - step.forward * step.length;
    step.forward = step.forward * -1.0f;
    std::ranges::reverse(step.half_beams);
  }
  return step;
}

}  // namespace spindrift
