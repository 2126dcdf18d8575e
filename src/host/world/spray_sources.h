// How much white water a scene's wind, surf and hulls throw.
#pragma once

#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"
#include "kernels/spray/breakers.h"
#include "kernels/spray/spray_light.h"

namespace spindrift {

struct SpraySources {
  Breakers breakers;
  float spume;                            // see EmitSpray
  float surf_height;                      // m, of the highest heap of white water in the surf
  float wash_height;                      // m, of that astern of a hull
  float hero_height = 0, hero_crest = 0;  // m, of the heap on a hero wave that breaks, and of that wave
  float hero_speed = 0;                   // m/s
  SprayHaze haze;

  explicit SpraySources(const World& world);

  // Of all the sources. The lowest leaves out any that is absent.
  [[nodiscard]] float highest_heap() const;
  [[nodiscard]] float lowest_heap() const;
};

// In m/s, just above the waves: the mean between two times.
Vec3f wind_on_spray(const Sea& sea, double start, double end);

// Whether the wind, the surf or a hero wave may throw spray clear of the water. It needs nothing prepared.
bool crests_may_throw_spray(const SceneDescription& scene);

}  // namespace spindrift
