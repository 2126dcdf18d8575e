#include "host/scene/hull_warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/io/waterplanes.h"
#include "host/scene/scene_objects.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

std::optional<std::string> doubt_about_units(const SceneObject& object, const RestPose& pose) {
  constexpr double kLeastPlausible = 0.02, kMostPlausible = 600;  // m; taste
  constexpr double kLeastLikely = 0.3, kMostLikely = 450;         // m; taste
  const auto longest_of = [](const Vec3d& size) { return std::max({size.x, size.y, size.z}); };
  const Vec3d unscaled = convert<double>(object.model->high - object.model->low);
  const double longest = longest_of(unscaled * pose.scale);
  if (longest >= kLeastPlausible && longest <= kMostPlausible) return std::nullopt;
  constexpr auto kUnits = std::to_array<std::pair<double, const char*>>(
      {{0.3048, "feet"}, {0.0254, "inches"}, {0.01, "centimetres"}, {0.001, "millimetres"}, {1, "metres"},
       {100, "hundreds of metres"}, {1000, "kilometres"}});
  std::vector<std::string> offers;
  for (const auto& [factor, name] : kUnits) {
    const double length = factor * longest_of(unscaled);
    if (length >= kLeastLikely && length <= kMostLikely)
      offers.push_back(fmt::format("{:g} for {} ({:.3g} m)", factor, name, length));
  }
  return fmt::format("warning: objects.{} is {:.4g} m long; meshes are read in metres, so check its scale{}{}", object.name,
                     longest, offers.empty() ? "" : ": try ", fmt::join(offers, ", or "));
}

// The part of a mesh that could float it, without what hangs below it or stands on it. Heights are in its own units.
struct HullBody {
  double keel, deck;
  Vec2d size;  // along x and z
};

// Taste: the keel is where sections first have a fair area, and the deck where they cease to be nearly the longest.
HullBody hull_body(const Waterplanes& planes) {
  constexpr double kKeelArea = 0.15, kDeckLength = 0.9;
  Vec2d most{};
  for (int slice = 0; slice < Waterplanes::kCount; ++slice) {
    const Vec2d size = planes.size_of(slice);
    if (size.x * size.y > most.x * most.y) most = size;
  }
  const auto length = most.x > most.y ? &Vec2d::x : &Vec2d::y;
  int keel = 0;
  int deck = Waterplanes::kCount - 1;
  while (planes.size_of(keel).x * planes.size_of(keel).y < kKeelArea * most.x * most.y) ++keel;
  while (planes.size_of(deck).*length < kDeckLength * most.*length) --deck;
  return {planes.height_of(keel), planes.height_of(deck), most};
}

std::optional<std::string> doubt_about_draft(const SceneObject& object, const RestPose& pose) {
  // Taste, in depths of the hull from keel to deck, and in beams.
  constexpr double kDeepest = 0.85, kShallowest = 0.08, kLikely = 0.5, kMostPerBeam = 0.36, kLeastSlenderness = 1.8;
  if (!object.floats || object.draft || pose.position.y != 0) return std::nullopt;
  const HullBody body = hull_body(object.model->waterplanes);
  const double depth = (body.deck - body.keel) * pose.scale.y;
  const auto [beam, length] = std::minmax({body.size.x * pose.scale.x, body.size.y * pose.scale.z});
  // What is not longer than wide, such as a buoy, may float at any depth.
  if (!(depth > 0 && beam > 0 && length > kLeastSlenderness * beam)) return std::nullopt;
  const double immersed = pose.waterline - body.keel * pose.scale.y;
  if (immersed > kShallowest * std::min(depth, beam) && immersed < kDeepest * depth) return std::nullopt;
  const double bottom = object.model->low.y * pose.scale.y;
  return fmt::format("warning: objects.{} floats very {}, with a draft of {:.3g} m and its deck {:.3g} m above its bottom; try draft = {:.3g}",
                     object.name, immersed > kLikely * depth ? "deep" : "high", pose.waterline - bottom,
                     body.deck * pose.scale.y - bottom,
                     body.keel * pose.scale.y - bottom + std::min(kLikely * depth, kMostPerBeam * beam));
}

}  // namespace

std::optional<std::string> doubt_about_size_or_draft(const SceneObject& object) {
  const RestPose pose = object.rest_pose({});
  const std::optional<std::string> units = doubt_about_units(object, pose);
  return units ? units : doubt_about_draft(object, pose);
}

}  // namespace spindrift
