#include "host/scene/hull_warnings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
  constexpr auto kUnits = std::to_array<std::pair<double, const char*>>({{0.3048, "feet"},
                                                                         {0.0254, "inches"},
                                                                         {0.01, "centimetres"},
                                                                         {0.001, "millimetres"},
                                                                         {1, "metres"},
                                                                         {100, "hundreds of metres"},
                                                                         {1000, "kilometres"}});
  std::vector<std::string> offers;
  for (const auto& [factor, name] : kUnits) {
    const double length = factor * longest_of(unscaled);
    if (length >= kLeastLikely && length <= kMostLikely)
      offers.push_back(fmt::format("{:g} for {} ({:.3g} m)", factor, name, length));
  }
  return fmt::format("warning: objects.{} is {:.4g} m long; meshes are read in metres, so check its scale{}{}",
                     object.name, longest, offers.empty() ? "" : ": try ", fmt::join(offers, ", or "));
}

// The part of a mesh that could float it, without what hangs below it or stands on it. Heights are in its own units.
struct HullBody {
  double keel, deck;
  Vec2d size;  // along x and z
};

// Taste: the keel is where sections first have a fair area. The deck is where the side walls first fall short of that
// length again, once they have nearly reached the longest.
HullBody hull_body(const Waterplanes& planes) {
  constexpr double kKeelArea = 0.15, kDeckLength = 0.85;
  const auto area = [&](int slice) { return planes.walls_of(slice).x * planes.walls_of(slice).y; };
  int fullest = 0;
  for (int slice = 0; slice < Waterplanes::kCount; ++slice) fullest = area(slice) > area(fullest) ? slice : fullest;
  const Vec2d most = planes.walls_of(fullest);
  const auto length = most.x > most.y ? &Vec2d::x : &Vec2d::y;
  const auto is_long = [&](int slice) { return planes.walls_of(slice).*length >= kDeckLength * most.*length; };
  int keel = 0;
  while (area(keel) < kKeelArea * area(fullest)) ++keel;
  int deck = keel;
  while (deck < fullest && !is_long(deck)) ++deck;
  while (deck + 1 < Waterplanes::kCount && is_long(deck + 1)) ++deck;
  return {planes.height_of(keel), planes.height_of(deck), most};
}

std::optional<std::string> doubt_about_draft(const SceneObject& object, const RestPose& pose) {
  // Taste, in depths of the hull from keel to deck, and in beams.
  constexpr double kDeepest = 0.85, kShallowest = 0.08, kLikely = 0.5;
  constexpr double kDeepestPerBeam = 0.53, kLikelyPerBeam = 0.33, kLeastSlenderness = 1.8;
  if (!object.floats || object.draft || pose.position.y != 0) return std::nullopt;
  const HullBody body = hull_body(object.model->waterplanes);
  const double depth = (body.deck - body.keel) * pose.scale.y;
  const auto [beam, length] = std::minmax({body.size.x * pose.scale.x, body.size.y * pose.scale.z});
  // What is not longer than wide, such as a buoy, may float at any depth.
  if (!(depth > 0 && beam > 0 && length > kLeastSlenderness * beam)) return std::nullopt;
  const double immersed = pose.waterline - body.keel * pose.scale.y;
  // Cargo and rigging can pass for the hull's side, so the beam bounds the draft too.
  const bool is_deep = immersed > std::min(kDeepest * depth, kDeepestPerBeam * beam);
  if (!is_deep && immersed > kShallowest * std::min(depth, beam)) return std::nullopt;
  const double bottom = object.model->low.y * pose.scale.y;
  return fmt::format("warning: objects.{} floats very {} for its hull, at a draft of {:.3g} m; try draft = {:.3g}",
                     object.name, is_deep ? "deep" : "high", pose.waterline - bottom,
                     body.keel * pose.scale.y - bottom + std::min(kLikely * depth, kLikelyPerBeam * beam));
}

}  // namespace

void warn_about_hull(const SceneObject& object, bool has_bow, std::vector<std::string>& diagnostics) {
  const RestPose pose = object.rest_pose({});
  std::optional<std::string> doubt = doubt_about_units(object, pose);
  if (!doubt) doubt = doubt_about_draft(object, pose);
  if (doubt) diagnostics.push_back(*doubt);
  constexpr double kSideways = 2.5;  // beams over lengths; taste
  if (!has_bow && object.floats && object.may_throw_spray() && !object.heading && pose.beam > kSideways * pose.length)
    diagnostics.push_back(fmt::format(
        "warning: objects.{} moves broadside on, since its mesh is long in x; try bow = 90 or 270", object.name));
}

}  // namespace spindrift
