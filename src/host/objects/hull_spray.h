// Where hulls meet the water, and how fast, for the spray that they throw.
#pragma once

#include <array>
#include <optional>

#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"
#include "kernels/spray/emit_hull_spray.h"

namespace spindrift {

// A mesh's section at the water, in metres from its origin.
struct WaterlineOutline {
  double stem, stern;  // ahead
  double centreline;   // to starboard
  std::array<float, kHullStations> half_beams;
};

// Empty if the water does not cut it.
std::optional<WaterlineOutline> waterline_outline(const SceneObject& object, const RestPose& rest_pose);

// It has no count or seed. Empty if the hull is too slow to throw spray.
std::optional<HullStep> hull_step(const SceneObject& object, const WaterlineOutline& outline, const Instant& instant,
                                  const Vec2d& anchor);

}  // namespace spindrift
