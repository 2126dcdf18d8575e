#include "host/objects/seakeeping.h"

#include <algorithm>
#include <cmath>

#include "host/base/angles.h"
#include "host/objects/floating.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/objects/hull_response.h"

namespace spindrift {
namespace {

constexpr double kSpreadPerSize = 0.25;  // an ellipse's standard deviation, over its length

// In doubles, since poses are differenced twice.
double ramp(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

// Within 2% of `value` up to half the limit.
double softly_limited(double value, double limit) {
  return value / std::sqrt(std::sqrt(1 + square(square(value / limit))));
}

// The length and the beam of a level section, in metres. `height` is above the mesh's origin.
Vec2d section_of(const SceneObject& object, const RestPose& pose, double height) {
  const Vec2d size = object.model->waterplanes.size_at(height / pose.scale.y);
  const Vec2d forward = toward_bearing(object.bow);
  const Vec2d scaled{size.x * pose.scale.x, size.y * pose.scale.z};
  return {std::abs(forward.x) * scaled.x + std::abs(forward.y) * scaled.y,
          std::abs(forward.y) * scaled.x + std::abs(forward.x) * scaled.y};
}

}  // namespace

DynamicHull::DynamicHull(const SceneObject& object, const Instant& instant, double gravity)
    : rest_pose_(object.rest_pose(instant)),
      gravity_(gravity),
      keel_(object.model->low.y * rest_pose_.scale.y),
      velocity_(object.smooth_velocity(instant)) {
  constexpr double kTurnSpan = 2;  // s over which it leans into a turn; taste
  sideways_acceleration_ =
      dot(object.smooth_velocity(instant) - object.smooth_velocity(object.later(instant, -kTurnSpan)),
          toward_bearing(rest_pose_.heading + 90)) /
      kTurnSpan;

  // A raft with no height has no sections, and takes its outline.
  const Vec2d waterplane = section_of(object, rest_pose_, rest_pose_.waterline);
  const bool has_section = waterplane.x * waterplane.y > 0;
  length_ = has_section ? std::max(waterplane.x, 1e-3) : rest_pose_.length;
  beam_ = has_section ? std::max(waterplane.y, 1e-3) : rest_pose_.beam;
  const double top = std::min(rest_pose_.waterline, object.model->high.y * rest_pose_.scale.y);
  const double depth = std::max(top - keel_, 0.0);
  constexpr int kSections = 12;
  double volume_over_area = 0;
  for (int i = 0; i < kSections; ++i) {
    const Vec2d section = section_of(object, rest_pose_, top - depth * (i + 0.5) / kSections);
    volume_over_area += section.x * section.y / (length_ * beam_) * depth / kSections;
  }
  draft_ = std::min(volume_over_area, depth);

  // The water that heaves with a hull, as a further draft (Newman 1977). A hull that moves much of it
  // also radiates waves, which damp it; a spar does neither.
  constexpr double kAddedPerBeam = 0.3;                                // taste: a little under a strip's pi / 8
  constexpr double kLeastDamping = 0.05, kRadiation = 0.48;            // taste
  constexpr double kRollDamping = 0.1;                                 // taste
  constexpr double kGyrationPerBeam = 0.4, kMetacentrePerBeam = 0.07;  // measured: typical of ships
  const double added = kAddedPerBeam * std::min(length_, beam_);
  const double heave = kTurn * std::sqrt((volume_over_area + added) / gravity);
  const double heave_damping = kLeastDamping + kRadiation * added / (volume_over_area + added);
  // A long hull pitches as it heaves, and a round one as it rolls.
  const auto tilting = [&](double along, double across) {
    const double rolling =
        std::max(kTurn * kGyrationPerBeam * std::sqrt(along / (kMetacentrePerBeam * gravity)), heave);
    return mix(Vec2d{rolling, kRollDamping}, Vec2d{heave, heave_damping}, ramp(1, 2.5, along / across));
  };
  const Vec2d pitch = tilting(length_, beam_);
  const Vec2d roll = tilting(beam_, length_);
  const Inertia given = object.inertia.value_or(Inertia{});
  constexpr double kLongest = 300;  // s, which only a body with no waterplane would pass
  periods_ =
      given.periods.value_or(Vec3d{std::min(heave, kLongest), std::min(pitch.x, kLongest), std::min(roll.x, kLongest)});
  damping_ = given.damping.value_or(Vec3d{heave_damping, pitch.y, roll.y});
}

HullOscillators DynamicHull::oscillators() const {
  constexpr double kBow = 0.4;  // lengths ahead of the centre, where it slams; taste
  return {convert<float>(toward_bearing(rest_pose_.heading)),
          convert<float>(velocity_),
          convert<float>(Vec2d{length_, beam_} * kSpreadPerSize),
          static_cast<float>(draft_),
          static_cast<float>(kBow * length_),
          convert<float>(periods_ * (1 / kTurn)),
          convert<float>(damping_)};
}

double DynamicHull::highest_wave_number() const {
  constexpr double kExponent = 7;
  const double spread = kSpreadPerSize * std::min(length_, beam_);
  return 2 * kExponent / (draft_ + std::sqrt(square(draft_) + 2 * kExponent * square(spread)));
}

HullMotion DynamicHull::motion(const HullResponse<double>& waves) const {
  // The bow rises to a hump near a Froude number of 0.5, and settles as the hull planes from about 1 (Savitsky 1964).
  // The angles are taste, and are less for a slender hull.
  constexpr double kHumpTrim = 5, kPlaningTrim = 2.5, kRisePerDraft = 0.6, kMostLifted = 0.15, kFullTrimSlenderness = 3;
  const double froude =
      std::max(dot(velocity_, toward_bearing(rest_pose_.heading)), 0.0) / std::sqrt(gravity_ * length_);
  // A hull that is swamped or sinking does neither.
  const double lightness = 1 - ramp(0.35, 0.7, (rest_pose_.waterline - keel_) / rest_pose_.beam);
  const double planing = ramp(0.55, 1.1, froude);
  const double trim = lightness * mix(kHumpTrim * ramp(0.3, 0.55, froude), kPlaningTrim, planing) *
                      std::min(kFullTrimSlenderness * beam_ / length_, 1.0);
  // A displacement hull heels out of a turn, by its lever over its metacentric height. A planing one banks into it.
  constexpr double kOutward = -2, kInward = 0.8, kMostHeel = 25;  // taste
  const double heel = softly_limited(
      mix(kOutward, kInward, ramp(0.4, 0.9, froude)) * degrees(std::atan(sideways_acceleration_ / gravity_)),
      kMostHeel);
  constexpr double kMostTilt = 45;  // degrees; taste
  return {
      waves.shift + Vec3d{0, kRisePerDraft * std::min(draft_, kMostLifted * rest_pose_.beam) * planing * lightness, 0},
      pitch_and_roll(rest_pose_.heading, softly_limited(trim + degrees(waves.slope.x), kMostTilt),
                     softly_limited(heel - degrees(waves.slope.y), kMostTilt))};
}

double DynamicHull::slam(const HullResponse<double>& waves) const {
  constexpr double kThreshold = 0.093;  // times the root of g L; measured: Ochi 1964
  return std::max(waves.entry_speed - kThreshold * std::sqrt(gravity_ * length_), 0.0);
}

}  // namespace spindrift
