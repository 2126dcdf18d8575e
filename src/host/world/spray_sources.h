// How much white water a scene's wind, surf and hulls throw.
#pragma once

#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"
#include "kernels/spray/breakers.h"
#include "kernels/spray/spray_light.h"

namespace spindrift {

struct SpraySources {
  Breakers breakers;
  float spume;        // see EmitSpray
  float surf_height;  // m, of the highest heap of white water in the surf
  float wash_height;  // m, of that astern of a hull
  Vec3f wind;         // m/s, just above the waves
  SprayHaze haze;

  explicit SpraySources(const World& world);

  // Of the three sources. The lowest leaves out any that is absent.
  [[nodiscard]] float highest_heap() const;
  [[nodiscard]] float lowest_heap() const;
};

// Whether the wind or the surf may throw spray clear of the water. It needs nothing prepared.
bool crests_may_throw_spray(const SceneDescription& scene);

}  // namespace spindrift
