#include "host/objects/wakes.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/objects/hull_spray.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/wakes/wake_maps.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {
namespace {

constexpr double kBowPosition = 0.42;  // of its pressure, in lengths ahead of the centre; taste

// Pressure heads in metres of water, under the hull and at its bow.
Vec2d pressure_heads(const RestPose& rest_pose, double gravity) {
  // Taste: each is limited by the hull's size, and by a fraction of the stagnation head.
  constexpr double kHullPerDraft = 0.9;
  constexpr double kHullPerStagnation = 0.3;
  constexpr double kBowPerBeam = 0.16;
  constexpr int kBowPerDraft = 2;
  constexpr double kBowPerStagnation = 0.6;
  const double stagnation = square(rest_pose.speed) / (2 * gravity);
  return {std::min(kHullPerDraft * std::min(rest_pose.draft, rest_pose.beam), kHullPerStagnation * stagnation),
          std::min({kBowPerBeam * rest_pose.beam, kBowPerDraft * rest_pose.draft, kBowPerStagnation * stagnation})};
}

void add_patch(const Vec2d& centre, double tile, const Vec2d& ranges, int source, WakeSources& wakes) {
  const Vec2d tiles = centre * (1 / tile);
  wakes.centres.push_back(centre);
  wakes.patches.push_back({{},
                           convert<float>(tiles - Vec2d{std::floor(tiles.x), std::floor(tiles.y)}),
                           static_cast<float>(tile),
                           static_cast<float>(ranges.x),
                           static_cast<float>(ranges.y),
                           source});
}

}  // namespace

Wakes::Wakes(const SceneDescription& scene)
    : ripples_(scene.ripples), first_frame_(scene.instant(1)), loop_(scene.time.loop), gravity_(scene.sea.gravity) {
  for (int i = 0; i < std::ssize(scene.objects); ++i) {
    if (scene.objects[i].has_wake) add_hull(scene.objects[i], i);
  }
  for (const Ripple& ripple : ripples_) highest_ = std::max(highest_, std::abs(ripple.height));
  constexpr int kMaxOverlapping = 3;  // wakes whose crests may add up; taste
  highest_ *= std::min(count(), kMaxOverlapping);
  // Taste: maps shrink as their number grows, which bounds the cost.
  constexpr int kMinMapSize = 64;
  constexpr int kMaxMapSize = 1024;
  constexpr int kMaxFullSizeMaps = 3;
  constexpr int kMaxHalfSizeMaps = 16;
  const int reduction = count() > kMaxHalfSizeMaps ? 4 : count() > kMaxFullSizeMaps ? 2 : 1;
  map_size_ = std::max(std::min(2 * scene.sea.resolution, kMaxMapSize) / reduction, kMinMapSize);
}

void Wakes::add_hull(const SceneObject& object, int number) {
  constexpr int kTileInBeams = 64;         // taste
  constexpr int kTileInLengths = 14;       // taste
  constexpr double kHistoryInTiles = 1.7;  // of path; taste: the longest waves fall behind at half the hull's speed
  const Track& path = object.position.axes[0];
  Hull hull{object, number, 0, 0, 0, 0, 0};
  for (std::size_t key = 1; key < path.keys().size(); ++key) {
    const double midpoint = 0.5 * (path.keys()[key - 1].at + path.keys()[key].at);
    const bool is_by_time = path.clock() == Track::Clock::kTime;
    if (!is_by_time && object.frames_per_second == 0) return;
    const RestPose rest_pose = object.rest_pose(object.later(
        first_frame_, is_by_time ? midpoint - first_frame_.time : (midpoint - 1) / object.frames_per_second));
    const Vec2d heads = pressure_heads(rest_pose, gravity_);
    hull.tile = std::max({hull.tile, kTileInBeams * rest_pose.beam, kTileInLengths * rest_pose.length});
    hull.speed = std::max(hull.speed, rest_pose.speed);
    constexpr double kWashPerHead = 0.65;  // taste
    wash_height_ = std::max(wash_height_, kWashPerHead * std::min(heads.y, 0.1 * square(rest_pose.speed) / gravity_));
    hull.height = std::max(hull.height, heads.x + heads.y);
  }
  if (hull.height < 1e-4) return;
  const RestPose first = object.rest_pose(first_frame_);
  if (const auto outline = waterline_outline(object, first))
    hull.setback =
        std::max(dot(first.centre, toward_bearing(first.heading)) + kBowPosition * first.length - outline->stem, 0.0);
  // The greatest speed so far would resample the wake at each step of a hull that gathers way.
  constexpr double kUsualFroude = 0.45;  // taste
  if (object.has_growing_path) hull.speed = std::max(hull.speed, kUsualFroude * std::sqrt(gravity_ * first.length));
  hull.duration = kHistoryInTiles * hull.tile / hull.speed;
  highest_ = std::max(highest_, 2 * hull.height);
  hulls_.push_back(std::move(hull));
}

void Wakes::add_wake(const Hull& hull, double time, WakeSources& wakes) const {
  // Taste: the sampling of the path, and the placing of the tile astern of the hull.
  constexpr int kTexelsPerSegment = 12;
  constexpr int kMinSegments = 20;
  constexpr int kMaxSegments = 48;
  constexpr double kCentringStep = 0.06;     // of the duration
  constexpr double kMaxCentreOffset = 0.25;  // tiles
  // The path is sampled at fixed times, so that the wake astern does not shift between frames.
  const int count = std::clamp(map_size_ / kTexelsPerSegment, kMinSegments, kMaxSegments);
  const double step = hull.duration / (count - 1);
  std::vector<std::pair<double, RestPose>> history;
  Vec2d astern{};
  for (int i = 0; i <= count; ++i) {
    const double sample_time = i == 0 ? time : (std::floor(time / step) - (i - 1)) * step;
    history.emplace_back(time - sample_time,
                         hull.object.rest_pose(hull.object.later(first_frame_, sample_time - first_frame_.time)));
  }
  const auto hull_centre = [](const RestPose& rest_pose) { return horizontal(rest_pose.position) + rest_pose.centre; };
  const Vec2d now = hull_centre(history[0].second);
  for (int i = 1; i <= 4; ++i)
    astern = astern + (hull_centre(hull.object.rest_pose(hull.object.later(
                           first_frame_, time - first_frame_.time - kCentringStep * i * hull.duration))) -
                       now) *
                          0.25;
  const Vec2d centre =
      now + astern * std::min(kMaxCentreOffset * hull.tile / (std::sqrt(dot(astern, astern)) + 1e-9), 1.0);

  // Taste: the Gaussian pressure distributions of the hull and of the bow.
  constexpr double kMinSigma = 0.8;  // texels
  constexpr int kLengthOverSigma = 5;
  constexpr double kBeamOverSigma = 3.4;
  constexpr double kBowSigma = 0.17;       // beams
  constexpr double kBowFroude = 2.5;       // on the bow's sigma, past which its pressure grows with speed
  constexpr float kFadeStart = 0.65f;      // of the duration
  constexpr float kFoamOnsetSpeed = 0.4f;  // m/s
  constexpr float kFullFoamSpeed = 4.5f;   // m/s
  const double min_sigma = kMinSigma * hull.tile / map_size_;
  wakes.sources.push_back({static_cast<int>(wakes.segments.size()), count, static_cast<float>(history[0].second.beam),
                           static_cast<float>(hull.speed), static_cast<float>(hull.setback)});
  for (const bool is_bow : {false, true}) {
    PathSegment segment{};
    for (int i = count; i >= 0; --i) {
      const auto& [age, rest_pose] = history[i];
      const Vec2d forward = toward_bearing(rest_pose.heading);
      const Vec2d sigma = is_bow ? Vec2d{rest_pose.beam, rest_pose.beam} * kBowSigma
                                 : Vec2d{rest_pose.length / kLengthOverSigma, rest_pose.beam / kBeamOverSigma};
      // A bow lifts the water. At speed it passes before the water responds in full, so its pressure is raised.
      const Vec2d heads = pressure_heads(rest_pose, gravity_);
      const double head =
          is_bow ? -heads.y * std::hypot(1, rest_pose.speed / (kBowFroude * std::sqrt(gravity_ * sigma.x))) : heads.x;
      const double fade = smoothstep(1.0f, kFadeStart, static_cast<float>(age / hull.duration));
      segment.old = segment.young;
      segment.young = {
          convert<float>(hull_centre(rest_pose) + forward * (is_bow ? kBowPosition * rest_pose.length : 0) - centre),
          static_cast<float>(age), static_cast<float>(fade * head * kTurn * sigma.x * sigma.y),
          rest_pose.draft > 0 ? static_cast<float>(fade) *
                                    smoothstep(kFoamOnsetSpeed, kFullFoamSpeed, static_cast<float>(rest_pose.speed))
                              : 0};
      const auto variance = [&](double deviation) {
        return static_cast<float>(square(std::max(deviation, min_sigma)));
      };
      segment.spread = outer_product(convert<float>(forward), variance(sigma.x)) +
                       outer_product(convert<float>(Vec2d{-forward.y, forward.x}), variance(sigma.y));
      if (i < count) wakes.segments.push_back(segment);
    }
  }
  add_patch(centre, hull.tile, {2 * hull.height, 1}, hull.number, wakes);
}

// The initial shape is height (1 - r^2 / radius^2) exp(-r^2 / radius^2), whose net volume is zero.
void Wakes::add_ripple(const Ripple& ripple, double time, WakeSources& wakes) const {
  // Taste: a ripple lives until its shortest visible rings, at their group speed, have left the tile.
  constexpr double kTexelsPerRadius = 3.2;
  constexpr int kMaxVisibleWaveNumber = 6;  // 1/radius
  constexpr double kTravel = 0.57;          // tiles
  constexpr float kFadeStart = 0.8f;        // of its life
  // Taste: the map's range, with headroom.
  constexpr double kHeightRange = 1.05;  // heights
  constexpr double kSlopeRange = 2.2;    // height / radius
  const double tile = map_size_ * ripple.radius / kTexelsPerRadius;
  const double lifetime = kTravel * tile / (0.5 * std::sqrt(gravity_ * ripple.radius / kMaxVisibleWaveNumber));
  double age = time - ripple.time;
  if (loop_) age -= *loop_ * std::floor(age / *loop_);
  if (age < 0 || age > lifetime || std::abs(ripple.height) < 1e-9) return;
  const float fade =
      smoothstep(1.0f, kFadeStart, static_cast<float>(age / std::min(lifetime, loop_.value_or(lifetime))));
  const auto variance = static_cast<float>(0.5 * square(ripple.radius));
  wakes.sources.push_back({static_cast<int>(wakes.segments.size()), 1, 0, 0, 0});
  wakes.segments.push_back(
      {{{}, static_cast<float>(age), fade * static_cast<float>(ripple.height * kTurn * variance), 0},
       {},
       {variance, variance, 0}});
  add_patch(ripple.position, tile, Vec2d{kHeightRange, kSlopeRange / ripple.radius} * std::abs(ripple.height),
            kMaxObjects, wakes);
}

WakeSources Wakes::at(double time) const {
  WakeSources wakes;
  for (const Hull& hull : hulls_) add_wake(hull, time, wakes);
  for (const Ripple& ripple : ripples_) add_ripple(ripple, time, wakes);
  return wakes;
}

}  // namespace spindrift
